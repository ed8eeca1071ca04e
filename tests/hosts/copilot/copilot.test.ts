import { testSuccessor } from "../pass/successor.js";
import * as rig from "./rig/index.js";

testSuccessor({ name: "copilot", rig, setUp: rig.setUpCopilot, headlessEnding: "usage-limit" });
