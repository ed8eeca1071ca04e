// A launch is prepared and never started: the checks look at everything that it would give the host.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Host, Launch, Launcher, LaunchRequest, Place, Saver, StartRequest } from "@baton-handoff/core";
import { markHandoff, markPrompt, splitMarks } from "@baton-handoff/core/internal/model";
import { messageOf } from "@baton-handoff/core/internal/system";
import { parseObject } from "@baton-handoff/core/kit";
import { type Check, demand, handoffWith, isRefusal, redacted, Skip } from "./check.js";
import { filesBelow, inNewHome } from "./home.js";
import { quote } from "./loss.js";

const id = "2026-01-31-fix-the-cart-total";
const userArgs = ["--model", "a model's name"];
const sessionToResume = "7c9e6679-7425-40de-944b-e07fc1f90ae7";

/** Text that hosts expand, or that a careless launcher quotes wrongly. */
const hardText = [
  "# Fix the cart total",
  'Ask dev@example.com about @notes.txt, "$HOME" and `npm test`.',
  "/clear and !ls are no commands here. Größe: 寸法.",
  `One long line: ${"cart total ".repeat(250)}ends here.`,
].join("\n");
const longText = Array.from({ length: 1500 }, (_, index) => `- Move table ${index} to the new schema`).join(
  "\n",
);

/** A program that only notes that it was run, and fails. */
function writeStandIn(directory: string): string {
  const isWindows = process.platform === "win32";
  const path = join(directory, isWindows ? "stand-in.cmd" : "stand-in");
  const script = isWindows ? '@type nul > "%~f0.ran"\r\n@exit /b 1\r\n' : '#!/bin/sh\n: > "$0.ran"\nexit 1\n';
  writeFileSync(path, script, { mode: 0o755 });
  return path;
}

function startRequest(home: Place, changes: Partial<StartRequest>): StartRequest {
  return { ...home, program: writeStandIn(home.cwd), args: [...userArgs], headless: false, ...changes };
}

function launchRequest(home: Place, body: string, changes: Partial<StartRequest>): LaunchRequest {
  const text = markHandoff(id, body);
  const file = join(home.cwd, "handoff-to-deliver.md");
  writeFileSync(file, text);
  const handoff = redacted(handoffWith());
  return { ...startRequest(home, changes), id, handoff, text, file, prompt: markPrompt(id, "Carry on.") };
}

/** Waits for a launch, and checks what holds for every one. */
async function prepared(request: StartRequest, prepare: () => Promise<Launch>): Promise<Launch> {
  let launch: Launch;
  try {
    launch = await prepare();
  } catch (error) {
    if (existsSync(`${request.program}.ran`))
      throw new Skip("The launcher needs its real program to prepare.");
    if (request.resumeSession && isRefusal(error))
      throw new Skip(`It refuses to resume: ${messageOf(error)}`);
    throw error;
  }
  const { command, args, warnings } = launch ?? {};
  const areStrings = (list: unknown): boolean =>
    Array.isArray(list) && list.every((one) => typeof one === "string");
  demand(
    typeof command === "string" && areStrings(args) && areStrings(warnings),
    "A launch needs a command, and args and warnings as lists of strings.",
  );
  const keepsArgs = args.some((_, at) => isDeepStrictEqual(args.slice(at, at + userArgs.length), userArgs));
  demand(keepsArgs, `The user's arguments ${quote(userArgs)} must be passed on as they are.`);
  return launch;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Each argument, variable and stdin, the files that they name, and the strings of any JSON among them. */
function textsGiven(launch: Launch, home: Place): string[] {
  const direct = stringsIn([launch.args, launch.stdin, launch.env]);
  const placeOf = (file: string): number => direct.join("\n").indexOf(basename(file));
  const files = filesBelow(home.cwd)
    .filter((file) => placeOf(file) >= 0)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((file) => readFileSync(join(home.cwd, file), "utf8"));
  // A host that cuts a long file may be given the text in several.
  return [...direct, ...files, files.join("\n")].flatMap((text) => {
    // A script may hold the text as a JSON string too.
    const literals = text.match(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g) ?? [];
    return [text, ...literals.flatMap((literal) => stringsIn(parseObject(`{"text":${literal}}`)))];
  });
}

/** A launcher may escape or replace the signs that its host expands, and wrap lines, so only words count. */
function holdsWords(text: string, wanted: string): boolean {
  const lettersOf = (one: string): string => one.replace(/[^\p{L}\p{N}]/gu, "");
  return text.length >= wanted.length / 2 && lettersOf(text).includes(lettersOf(wanted));
}

async function checkLaunch(launcher: Launcher, request: LaunchRequest): Promise<Launch> {
  const launch = await prepared(request, () => launcher.prepare(request));
  const whole = textsGiven(launch, request).filter((text) => holdsWords(text, request.text));
  demand(
    whole.length > 0,
    "The handoff is not whole in an argument, stdin, a variable or a file that they name.",
  );
  demand(
    whole.some((text) => splitMarks(text.replace(/^\[Baton handoff .*/gm, "")).ids.includes(id)),
    "The handoff lost its marks, so the next capture would take it for the user's words.",
  );
  return launch;
}

async function checkResume(launcher: Launcher, home: Place): Promise<void> {
  const resumePath = join(home.cwd, `${sessionToResume}.jsonl`);
  writeFileSync(resumePath, "");
  const request = launchRequest(home, hardText, {
    headless: true,
    resumeSession: sessionToResume,
    resumePath,
  });
  const launch = await checkLaunch(launcher, request);
  if (textsGiven(launch, home).some((text) => text.includes(sessionToResume))) return;
  const fresh = await checkLaunch(launcher, launchRequest(home, hardText, { headless: true }));
  const isNewSession = launch.warnings.length > 0 || isDeepStrictEqual(launch.args, fresh.args);
  demand(isNewSession, "The launch does not name the session to resume.");
  throw new Skip("The launcher does not resume, so `pass --back` starts a new session.");
}

async function checkStart(start: NonNullable<Launcher["start"]>, home: Place): Promise<void> {
  const prompt = "Make the cart test pass";
  const request = startRequest(home, { headless: true, prompt });
  const launch = await prepared(request, () => start(request));
  demand(
    textsGiven(launch, home).some((text) => holdsWords(text, prompt)),
    "A start without a handoff does not give the host its prompt.",
  );
}

function launchChecks(launcher: Launcher): Check[] {
  const withText = (body: string, headless: boolean) => (home: Place) =>
    checkLaunch(launcher, launchRequest(home, body, { headless }));
  const start = launcher.start?.bind(launcher);
  const runs = {
    "in a terminal": withText(hardText, false),
    headless: withText(hardText, true),
    "1,500 lines": withText(longText, false),
    resume: (home: Place) => checkResume(launcher, home),
    ...(start && { "no handoff": (home: Place) => checkStart(start, home) }),
  };
  return Object.entries(runs).map(([name, run]) => ({
    name: "launch",
    case: name,
    run: () => inNewHome(run),
  }));
}

/** The home is empty, so a host that needs a project of its own may refuse. */
async function checkSave(saver: Saver, home: Place): Promise<void> {
  const handoff = redacted(handoffWith());
  const request = { ...home, id, handoff, options: {}, confirm: async () => false };
  try {
    const { message, warnings, path } = (await saver.save(request)) ?? {};
    demand(
      typeof message === "string" && Array.isArray(warnings),
      "save must return a message and warnings.",
    );
    const next = handoff.sections.at(-1)?.text ?? "";
    demand(
      !path || readFileSync(path, "utf8").includes(next),
      "The saved file lacks the handoff's next action.",
    );
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
}

export function deliveryChecks({ deliver }: Host): Check[] {
  if (!deliver) return [];
  if (deliver.kind === "launch") return launchChecks(deliver);
  return [
    { name: "save", case: "in an empty home", run: () => inNewHome((home) => checkSave(deliver, home)) },
  ];
}
