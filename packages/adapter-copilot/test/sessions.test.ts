import { testRecordedCases } from "@baton-handoff/test-support/recorded-cases";

testRecordedCases("copilot");
