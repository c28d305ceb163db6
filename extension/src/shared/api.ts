// Generated from the server's records by `make types`.

export interface Api {}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Added".
 */
export interface Added {
  added: number;
  known: number;
  problems: string[];
}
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
  method: "text" | "zero-shot" | "vote" | "descriptor" | "combined";
  model: string;
  unit: "sentence" | "article";
  sentences: SentenceVerdict[];
  headline: SentenceVerdict | null;
  drivers: number[];
  opinion: Opinion | null;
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
 * A verdict that rests on the LLM, beside the encoder's.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Opinion".
 */
export interface Opinion {
  label: "biased" | "neutral";
  score: number;
  borderline: boolean;
  method: "zero-shot" | "vote" | "descriptor";
  text_verdict: Verdict;
  agrees: boolean;
  descriptor: string | null;
  neighbours: Neighbour[];
  weight: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Verdict".
 */
export interface Verdict {
  label: "biased" | "neutral";
  score: number;
  borderline: boolean;
}
/**
 * One of the indicators that voted.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Neighbour".
 */
export interface Neighbour {
  label: "biased" | "neutral";
  similarity: number;
  text: string | null;
  indicator: string | null;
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
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Clash".
 */
export interface Clash {
  subject: string;
  ours: Excerpt;
  theirs: string;
  their_side: "for" | "against";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Clashes".
 */
export interface Clashes {
  clashes: Clash[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Comparison".
 */
export interface Comparison {
  text: string;
  title?: string | null;
  url?: string | null;
  id: number;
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
 * The last event of a stream that went wrong.
 *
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
 * via the `definition` "Headline".
 */
export interface Headline {
  text: string;
  bias: number;
  score: number;
  evidence: string;
  start: number;
  end: number;
  generated: true;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "HeadlineRequest".
 */
export interface HeadlineRequest {
  text: string;
  title?: string | null;
  about?: string | null;
  ranker?: "sbert-max" | "sbert-mean" | "bertscore-max" | "bertscore-mean" | "none";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Headlines".
 */
export interface Headlines {
  subjects: string[];
  about: string | null;
  original: Original | null;
  headlines: Headline[];
  neutral: Headline | null;
  message: string | null;
  model: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Original".
 */
export interface Original {
  text: string;
  bias: number;
}
/**
 * The text's verdict comes first. With any other method, the final one follows.
 *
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
 * The article that the reader has open.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Page".
 */
export interface Page {
  text: string;
  title?: string | null;
  url?: string | null;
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
 * via the `definition` "Progress".
 */
export interface Progress {
  type: "progress";
  step: string;
  done: number;
  total: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Proof".
 */
export interface Proof {
  proof: string;
}
/**
 * The articles come at once. The event is repeated as their verdicts are added.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Related".
 */
export interface Related {
  type: "related";
  library_size: number;
  articles: Relative[];
  done: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Relative".
 */
export interface Relative {
  id: number;
  title: string | null;
  outlet: string;
  url: string | null;
  date: string | null;
  similarity: number;
  verdict: Verdict | null;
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
  method?: ("text" | "zero-shot" | "vote" | "descriptor" | "combined") | null;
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
 * via the `definition` "SentenceStance".
 */
export interface SentenceStance {
  start: number;
  end: number;
  text: string;
  relevant: boolean | null;
  checkable: boolean;
  opinion: ("for" | "against") | "none";
  verdict: ("for" | "against") | "other";
  checkable_score: number;
  opinion_score: number | null;
  side: ("for" | "against") | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StanceRequest".
 */
export interface StanceRequest {
  text: string;
  topic?: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Stances".
 */
export interface Stances {
  topic: string | null;
  model: string;
  tally: Tally;
  sentences: SentenceStance[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Tally".
 */
export interface Tally {
  for_with_evidence: number;
  against_with_evidence: number;
  for_without_evidence: number;
  against_without_evidence: number;
  checkable: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Status".
 */
export interface Status {
  version: string;
  encoder: string;
  encoder_device: string;
  methods: ("text" | "zero-shot" | "vote" | "descriptor" | "combined")[];
  llm: LlmStatus;
  tokens_written: number;
  seconds_writing: number;
  fingerprint: {
    [k: string]: string;
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Subjects".
 */
export interface Subjects {
  subjects: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Waiting".
 */
export interface Waiting {
  type: "waiting";
  llm: LlmStatus;
}
