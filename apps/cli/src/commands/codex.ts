import type { Command } from "commander";

export function addCodexCommand(_program: Command): void {}
