// Answering the calls of the other contexts, one port a call.
import { prefer, preferences } from "../shared/preferences";
import { type CallName, type Input, type Output, problemOf, type Reply } from "../shared/protocol";
import { keptBlocks } from "./readability";
import { ask, events, pair } from "./server";
import { analyze } from "./tabs";

// Chromium ends a service worker after 30 seconds without an extension call, even while a response streams in.
const KEEP_ALIVE_MS = 20_000;
const FOR_WEB_PAGES: string[] = ["check", "explain", "rewrite", "correct", "extract", "pair"] satisfies CallName[];

type Handler<Name extends CallName> = (
  input: Input<Name>,
  signal: AbortSignal,
  port: chrome.runtime.Port,
) => Promise<Output<Name> | AsyncGenerator<Output<Name>>>;

const post = (path: string, body: unknown, signal: AbortSignal) => ask("POST", path, body, signal);

const nothing = () => null;
const handlers: { [Name in CallName]: Handler<Name> } = {
  check: async (request, signal) => (await post("/v1/check", request, signal)).json(),
  explain: async (request, signal) =>
    events(await post("/v1/explain", { ...request, method: (await preferences()).method }, signal)),
  rewrite: async (request, signal) => events(await post("/v1/rewrite", request, signal)),
  stance: async (request, signal) => (await post("/v1/stance", request, signal)).json(),
  subjects: async (page, signal) => (await post("/v1/subjects", page, signal)).json(),
  headlines: async (request, signal) => (await post("/v1/headlines", request, signal)).json(),
  save: async (page) => (await post("/v1/library/add", { articles: [page] }, AbortSignal.timeout(90_000))).json(),
  related: async (page, signal) => events(await post("/v1/library/related", page, signal)),
  clashes: async (comparison, signal) => (await post("/v1/library/clashes", comparison, signal)).json(),
  correct: (correction) => ask("POST", "/v1/corrections", correction, AbortSignal.timeout(10_000)).then(nothing),
  corrections: async (_, signal) => (await ask("GET", "/v1/corrections", null, signal)).text(),
  status: async (_, signal) => (await ask("GET", "/v1/status", null, signal)).json(),
  pair: (_, __, port) => pair(port.sender?.tab?.id).then(nothing),
  unpair: async (_, signal) => {
    await ask("DELETE", "/v1/pair", null, signal);
    return prefer({ key: null }).then(nothing);
  },
  extract: async (outline) => keptBlocks(outline),
  analyze: (tabId) => analyze(tabId, false).then(nothing),
};

export function relay(port: chrome.runtime.Port): void {
  const trusted = port.sender?.url?.startsWith(chrome.runtime.getURL(""));
  if (!trusted && !FOR_WEB_PAGES.includes(port.name)) {
    port.disconnect();
    return;
  }
  const gone = new AbortController();
  const reply = (message: Reply) => gone.signal.aborted || port.postMessage(message);
  port.onDisconnect.addListener(() => gone.abort());
  port.onMessage.addListener(async ({ input }) => {
    const keepAlive = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
    try {
      const result = await (handlers[port.name as CallName] as Handler<CallName>)(input, gone.signal, port);
      const streamed = typeof result === "object" && result && Symbol.asyncIterator in result;
      for await (const value of streamed ? result : [result]) reply({ type: "value", value });
      reply({ type: "end" });
    } catch (error) {
      reply({ type: "problem", problem: problemOf(error) });
    } finally {
      clearInterval(keepAlive);
    }
  });
}
