// The local server. It must prove that it knows our token before any text or the token is sent.
import type { Failed, Pairing, Proof } from "../shared/api";
import { prefer, preferences, serverAddress } from "../shared/preferences";
import { Trouble } from "../shared/protocol";

const NOT_PAIRED = new Trouble("not_paired", "Pair this browser with the Plumbline server. It takes one click.");
const BROKE_OFF = new Trouble("interrupted", "The server stopped before it had finished. Start it, then try again.");
const APPROVAL_POLL_MS = 300;
const APPROVAL_PATIENCE_MS = 600_000;

export async function ask(method: string, path: string, body: unknown, signal: AbortSignal): Promise<Response> {
  const { port, key } = await preferences();
  if (!key) {
    await recognise(port);
    throw NOT_PAIRED;
  }
  await verify(port, key);
  return send(port, path, body, { method, signal, headers: { Authorization: `Bearer ${key.token}` } });
}

/** The last event of a stream is a rewrite, or says that it is done. */
export async function* events<Event extends { type: string; done?: unknown }>(
  response: Response,
): AsyncGenerator<Event> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.type === "error") throw new Trouble(event.code, event.error);
      yield event;
      if (event.type === "rewrite" || event.done === true) return;
    }
  }
  throw BROKE_OFF;
}

/** Opens the server's page, and ends when the user has approved the request there. */
export async function pair(opener: number | undefined): Promise<void> {
  const { port } = await preferences();
  await recognise(port);
  const key: Pairing = await (await send(port, "/v1/pair", { browser: FIREFOX ? "Firefox" : "Chrome" })).json();
  const url = `${serverAddress(port)}/pair/${encodeURIComponent(key.id)}`;
  const { id = -1 } = await chrome.tabs.create({ url, openerTabId: opener });
  for (let waiting = true, waited = 0; waiting; waited += APPROVAL_POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, APPROVAL_POLL_MS));
    const tab = await chrome.tabs.get(id).catch(() => null);
    waiting = waited < APPROVAL_PATIENCE_MS && tab !== null && tab.url !== `${serverAddress(port)}/`;
    if (await verify(port, key).catch(() => false)) {
      await prefer({ key });
      if (tab?.url === url) await chrome.tabs.remove(id).catch(() => {});
      return;
    }
  }
  throw NOT_PAIRED;
}

async function recognise(port: number): Promise<void> {
  const health = await (await send(port, "/health", null, { method: "GET" })).json().catch(() => null);
  if (health?.name !== "plumbline") throw stranger(port);
}

async function verify(port: number, key: Pairing): Promise<true> {
  const nonce = crypto.randomUUID();
  const response = await send(port, "/v1/hello", { id: key.id, nonce });
  const answer: Partial<Proof> | null = await response.json().catch(() => null);
  const bytes = (text: string) => new TextEncoder().encode(text);
  const secret = await crypto.subtle.importKey("raw", bytes(key.token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", secret, bytes(`${nonce}:${port}`)));
  if (answer?.proof !== Array.from(signed, (byte) => byte.toString(16).padStart(2, "0")).join("")) throw stranger(port);
  return true;
}

async function send(port: number, path: string, body: unknown, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(serverAddress(port) + path, {
    method: "POST",
    // Half of a surrogate pair is not valid JSON to the server.
    body: body ? JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)) : null,
    credentials: "omit",
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
    ...options,
  }).catch(() => {
    const how = "Start it with “make run” or “plumbline serve”, then try again.";
    throw new Trouble("offline", `The Plumbline server is not running on port ${port}. ${how}`);
  });
  if (response.ok) return response;
  const failure: Partial<Failed> | null = await response.json().catch(() => null);
  if (failure?.code === NOT_PAIRED.code) throw NOT_PAIRED;
  throw failure?.code && failure.error ? new Trouble(failure.code, failure.error) : stranger(port);
}

function stranger(port: number): Trouble {
  const how = "Start Plumbline on another port, and set that in the options.";
  return new Trouble("stranger", `Another program is using port ${port}, so no text was sent. ${how}`);
}
