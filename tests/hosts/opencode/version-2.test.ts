import { testOpencode } from "./successor.js";

testOpencode(2);
