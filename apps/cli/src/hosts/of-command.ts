import type { Host } from "@baton-handoff/core";
import type { Command } from "commander";
import { ownFormats } from "./registry.js";

const hostsByProgram = new WeakMap<Command, readonly Host[]>();

export function setHosts(program: Command, hosts: readonly Host[]): void {
  hostsByProgram.set(program, hosts);
}

/** The hosts of the program that a command belongs to. Help and advice follow from them. */
export function hostsOf(command: Command): readonly Host[] {
  return command.parent ? hostsOf(command.parent) : (hostsByProgram.get(command) ?? []);
}

/** `ce, json, …`: what `--to` takes. */
export function describeFormats(command: Command): string {
  return [...ownFormats, ...hostsOf(command).flatMap(({ name, format }) => (format ? name : []))].join(", ");
}
