/** Stable codes: programs may match on them. */
export type ErrorCode =
  | "usage"
  | "not-found"
  | "nothing-found"
  | "conflict"
  | "ambiguous"
  | "exists"
  | "unreadable"
  | "unwritable"
  | "empty"
  | "not-utf8"
  | "too-large"
  | "invalid-yaml"
  | "invalid-json"
  | "invalid-document"
  | "executable-frontmatter"
  | "unsupported-version"
  | "not-a-transcript"
  | "no-turns"
  | "secret"
  | "network"
  | "git"
  | "host"
  | "declined";

const brand = Symbol.for("baton.error");

/** Every failure that Baton expects. The message names the cause and the fix, and never quotes input. */
export class BatonError extends Error {
  override readonly name = "BatonError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, brand, { value: true });
  }

  /** The command bundles its own copy of this class, and a user's adapter brings another. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass, which keeps the usual test.
    if (this !== BatonError) return Object.prototype.isPrototypeOf.call(this.prototype, Object(value));
    return value instanceof Error && brand in value;
  }
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const fileProblems: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or directory",
  ENOTDIR: "a part of the path is not a directory",
  EEXIST: "a part of the path is not a directory",
  EISDIR: "it is a directory",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  ENAMETOOLONG: "the name is too long",
};

/** Turns a file system error into one that a user can act on. */
export function fileError(action: "read" | "write", path: string, cause: unknown): BatonError {
  if (cause instanceof BatonError) return cause;
  const system = systemCode(cause) ?? "";
  const readCode = system === "ENOENT" ? "not-found" : "unreadable";
  const message = `Cannot ${action} ${path}: ${fileProblems[system] ?? messageOf(cause)}.`;
  return new BatonError(action === "read" ? readCode : "unwritable", message, { cause });
}
