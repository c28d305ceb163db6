// Generated from the server's records by `make types`.

export interface Api {}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Aspect".
 */
export interface Aspect {
  aspect: "tone" | "sources" | "balance" | "framing" | "examples";
  text: string;
  quotes: string[];
  evidence: Excerpt[];
  written_by: "llm" | "rule";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Excerpt".
 */
export interface Excerpt {
  start: number;
  end: number;
  text: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Change".
 */
export interface Change {
  kind: "kept" | "removed" | "added";
  text: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Check".
 */
export interface Check {
  label: "biased" | "neutral";
  score: number;
  borderline: boolean;
  method: "text";
  model: string;
  unit: "sentence" | "article";
  sentences: SentenceVerdict[];
  headline: SentenceVerdict | null;
  drivers: number[];
  explanation: Explanation | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SentenceVerdict".
 */
export interface SentenceVerdict {
  start: number;
  end: number;
  text: string;
  label: "biased" | "neutral";
  score: number;
  borderline: boolean;
  quoted: boolean;
  kind: ("wording" | "informational") | null;
  words: Word[];
  quotations: Excerpt[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Word".
 */
export interface Word {
  start: number;
  end: number;
  text: string;
  score: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Explanation".
 */
export interface Explanation {
  aspects: Aspect[];
  overall: string;
  read: Excerpt[];
  speakers: string[];
  model: string;
}
/**
 * One row of a table that `make train` reads.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Correction".
 */
export interface Correction {
  text: string;
  label: "biased" | "neutral";
  unit?: "sentence" | "article";
}
/**
 * The whole explanation so far. It replaces the one before.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Explained".
 */
export interface Explained {
  type: "explanation";
  explanation: Explanation;
  done: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Failed".
 */
export interface Failed {
  error: string;
  code: string;
  type: "error";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Judged".
 */
export interface Judged {
  type: "verdict";
  check: Check;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LlmStatus".
 */
export interface LlmStatus {
  state: "missing" | "preparing" | "asleep" | "loading" | "ready" | "failed";
  model: string;
  device: string;
  message: string;
  licence: string | null;
  fetched: number;
  size: number;
  advice: string | null;
  remote: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Pairing".
 */
export interface Pairing {
  id: string;
  token: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Proof".
 */
export interface Proof {
  proof: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Request".
 */
export interface Request {
  text: string;
  title?: string | null;
  before?: string | null;
  after?: string | null;
  selection?: Selection | null;
  unit?: ("sentence" | "article") | null;
  date?: string | null;
  method?: "text";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Selection".
 */
export interface Selection {
  start: number;
  end: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Reworded".
 */
export interface Reworded {
  type: "rewrite";
  rewrite: Rewrite;
}
/**
 * `text` is null when no candidate passed the checks.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Rewrite".
 */
export interface Rewrite {
  text: string | null;
  score_before: number;
  score_after: number | null;
  changes: Change[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Status".
 */
export interface Status {
  version: string;
  encoder: string;
  encoder_device: string;
  methods: "text"[];
  llm: LlmStatus;
  tokens_written: number;
  seconds_writing: number;
  fingerprint: {
    [k: string]: string;
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Waiting".
 */
export interface Waiting {
  type: "waiting";
  llm: LlmStatus;
}
