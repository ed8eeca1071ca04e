import { testSuccessor } from "../pass/successor.js";
import * as rig from "./rig/index.js";

testSuccessor({
  name: "pi",
  rig: { ...rig, allowAll: [] },
  setUp: rig.setUpPi,
  headlessEnding: "usage-limit",
  editsUnasked: true,
  quitLine: "/quit",
  recordsReset: false,
});
