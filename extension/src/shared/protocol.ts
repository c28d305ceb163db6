// Every message between the extension's contexts.
import type {
  Added,
  Check,
  Clashes,
  Comparison,
  Correction,
  Explained,
  HeadlineRequest,
  Headlines,
  Judged,
  Page,
  Progress,
  Related,
  Request,
  Reworded,
  StanceRequest,
  Stances,
  Status,
  Subjects,
  Waiting,
} from "./api";

export type Event = Judged | Waiting | Explained | Reworded;

/** What the background does for the others: each call's input, and the values that it streams back. */
export interface Calls {
  check: [Request, Check];
  explain: [Request, Event];
  rewrite: [Request, Event];
  stance: [StanceRequest, Stances];
  subjects: [Page, Subjects];
  headlines: [HeadlineRequest, Headlines];
  save: [Page, Added];
  related: [Page, Progress | Related];
  clashes: [Comparison, Clashes];
  correct: [Correction, null];
  corrections: [null, string];
  status: [null, Status];
  pair: [null, null];
  unpair: [null, null];
  /** From a page's outline to the numbers of the blocks that Readability keeps. */
  extract: [string, number[]];
  /** Analyses the tab with this id. */
  analyze: [number, null];
}
export type CallName = keyof Calls;
export type Input<Name extends CallName> = Calls[Name][0];
export type Output<Name extends CallName> = Calls[Name][1];
export type Reply = { type: "value"; value: unknown } | { type: "end" } | { type: "problem"; problem: Problem };

export interface Problem {
  code: string;
  message: string;
}

/** What a tab knows of its article. It lives in the tab alone, and ends with it. */
export type PageState =
  | { phase: "idle" }
  | { phase: "working" }
  | { phase: "failed"; problem: Problem; url?: string; request?: Request }
  | { phase: "judged"; url: string; request: Request; check: Check; hidden: boolean; threshold: number };
export type JudgedPage = Extract<PageState, { phase: "judged" }>;

export type ToPage =
  | { type: "analyze"; threshold: number }
  // `text` is the browser's own copy of the selection, for frames that the page's script may not enter.
  | { type: "selection"; text?: string }
  | { type: "next" | "previous" | "toggle" | "report" }
  | { type: "threshold"; threshold: number }
  | { type: "reveal" | "point"; start: number; end: number };

/** While the panel keeps a port of this name open, the page shows the marks sent on it in place of its own. */
export const SIDES_PORT = "sides";
export interface SideMark {
  start: number;
  end: number;
  layer: "for" | "against" | "claim";
}

export type FromPage = { type: "state"; state: PageState };

export class Trouble extends Error implements Problem {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Trouble) return { code: error.code, message: error.message };
  return { code: "internal", message: `Something went wrong (${error}). Reload the page and try again.` };
}

/** The key in `storage.session` of why a tab could not be reached. */
export const noticeKey = (tabId: number): string => `notice-${tabId}`;
