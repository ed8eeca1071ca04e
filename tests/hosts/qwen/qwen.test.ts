import { testSuccessor } from "../pass/successor.js";
import * as rig from "./rig/index.js";

testSuccessor({ name: "qwen", rig, setUp: rig.setUpQwen, headlessEnding: "usage-limit" });
