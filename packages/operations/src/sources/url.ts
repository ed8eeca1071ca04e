import querystring from "node:querystring";
import {
  BatonError,
  maxDocumentBytes,
  readStreamText,
  systemCode,
} from "@baton-handoff/core/internal/system";
import { pageToMarkdown } from "./page.js";

export interface FetchLimits {
  /** For the whole exchange, redirects and body included. */
  seconds?: number;
}

const maxRedirects = 5;
/** A page is mostly markup. Its text must still fit a document's limit. */
const maxPageBytes = 2 * maxDocumentBytes;

const networkProblems: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  UND_ERR_SOCKET: "the connection was cut",
  ENOTFOUND: "the host name is not known",
  EAI_AGAIN: "the host name could not be looked up",
};

/** Credentials, the query and even the path may be what grants access, so messages name only the host. */
function refusal(
  url: URL,
  cause: string,
  fix = "Save the document to a file and give Baton that.",
): BatonError {
  return new BatonError("network", `Cannot fetch the document from ${url.host}: ${cause}. ${fix}`);
}

function parseUrl(address: string, base?: URL): URL | undefined {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/** `fetch` refuses credentials in an address, so they go in a header, and to their own origin only. */
function request(url: URL, typed: URL, signal: AbortSignal): Promise<Response> {
  const headers = new Headers({ accept: "text/markdown, text/plain;q=0.9, text/html;q=0.8, */*;q=0.5" });
  if (url.origin === typed.origin && (typed.username || typed.password)) {
    const credentials = querystring.unescape(`${typed.username}:${typed.password}`);
    headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
  }
  return fetch(url.origin + url.pathname + url.search, { headers, redirect: "manual", signal });
}

async function follow(typed: URL, signal: AbortSignal): Promise<Response> {
  let url = typed;
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const response = await request(url, typed, signal);
    if (response.ok) return response;
    const location = response.status < 400 ? response.headers.get("location") : null;
    if (location === null) {
      const needsLogin = response.status === 401 || response.status === 403;
      const cause = `the server answered ${response.status}${needsLogin ? ", so it may need a login" : ""}`;
      throw refusal(url, cause, response.status === 404 ? "Check the address." : undefined);
    }
    await response.body?.cancel();
    const next = parseUrl(location, url);
    if (!next) throw refusal(url, "it redirects to an address that is not http or https");
    if (url.protocol === "https:" && next.protocol === "http:")
      throw refusal(url, "it redirects from https to http");
    url = next;
  }
  throw refusal(typed, `it redirects more than ${maxRedirects} times`);
}

async function readResponse(response: Response, url: URL): Promise<string> {
  const name = `The document from ${url.host}`;
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  if (/^(?:image|audio|video|font)\/|^application\/(?:pdf|zip)/.test(type))
    throw refusal(url, "it is not text");
  const isPage = /^(?:text\/html|application\/xhtml)/.test(type);
  const body = response.body
    ? await readStreamText(response.body, name, isPage ? maxPageBytes : maxDocumentBytes)
    : "";
  // Some servers call every file HTML.
  const text = isPage && /^\s*</.test(body) ? await pageToMarkdown(body, name) : body;
  if (Buffer.byteLength(text) > maxDocumentBytes) {
    throw new BatonError(
      "too-large",
      `${name} holds more text than the limit of ${maxDocumentBytes / 2 ** 20} MiB.`,
    );
  }
  if (text.trim() !== "") return text;
  throw new BatonError(
    "empty",
    `${name} holds no text. If the page needs a browser, save its text to a file.`,
  );
}

/** The text at an http(s) address. An HTML page becomes Markdown; nothing that it links to is fetched. */
export async function fetchDocument(address: string, { seconds = 15 }: FetchLimits = {}): Promise<string> {
  const url = parseUrl(address);
  if (!url)
    throw new BatonError("usage", "The address is not a valid http or https URL. Check its spelling.");
  const finished = new AbortController();
  const timer = setTimeout(() => finished.abort(), seconds * 1000);
  try {
    return await readResponse(await follow(url, finished.signal), url);
  } catch (error) {
    if (error instanceof BatonError) throw error;
    if (finished.signal.aborted) throw refusal(url, `it took longer than the limit of ${seconds} s`);
    // The error's own message may hold the whole address.
    const code = systemCode(error instanceof Error ? error.cause : undefined);
    throw refusal(url, networkProblems[code ?? ""] ?? `the request failed${code ? ` (${code})` : ""}`);
  } finally {
    clearTimeout(timer);
    // Closes a connection whose body was refused, which would keep the process alive.
    finished.abort();
  }
}
