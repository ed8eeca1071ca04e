import { spawnSync } from "node:child_process";
import { writeSync } from "node:fs";
import { isatty } from "node:tty";

/** Turns off what a host that is ended by a signal leaves on. */
const resetModes = [
  // Leaving the alternate screen moves the cursor to where it was last saved, even from the main one.
  "\x1b7",
  // The main and the alternate screen each have their own stack of keyboard modes.
  "\x1b[<u\x1b[?1049l\x1b[<u\x1b[>4;0m",
  // Bracketed paste, focus reports and scrolling by arrow keys.
  "\x1b[?2004l\x1b[?1004l\x1b[?1007l",
  // Mouse reports.
  "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l",
  // Colours, and a hidden cursor.
  "\x1b[0m\x1b[?25h",
].join("");

function stty(argument: string): string | undefined {
  if (process.platform === "win32" || !isatty(0)) return undefined;
  const { status, stdout } = spawnSync("stty", [argument], {
    stdio: [0, "pipe", "ignore"],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    encoding: "utf8",
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** Notes the state of this process's terminal, and returns the function that puts it back. */
export function saveTerminal(): () => void {
  const settings = stty("-g");
  return () => {
    if (settings) stty(settings);
    const screen = [1, 2].find((descriptor) => isatty(descriptor));
    try {
      if (screen) writeSync(screen, resetModes);
    } catch {
      // The terminal has been closed.
    }
  };
}
