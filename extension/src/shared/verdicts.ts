import type { Check, Opinion, SentenceVerdict } from "./api";

export type Strength = "mild" | "clear" | "strong";

export function strength(score: number): Strength {
  return score >= 0.85 ? "strong" : score >= 0.65 ? "clear" : "mild";
}

export function flagged(check: Check, threshold: number): SentenceVerdict[] {
  return check.sentences.filter((sentence) => sentence.score >= threshold);
}

export function verdictName({ label, borderline }: Pick<Check, "label" | "borderline">): string {
  return borderline ? `Borderline ${label}` : label === "biased" ? "Biased" : "Neutral";
}

export function kindName({ kind, quoted }: SentenceVerdict): string {
  const names = [kind === "wording" && "Wording", kind === "informational" && "Choice of facts or quotes"];
  return [...names, quoted && "Quoted"].filter(Boolean).join(" · ");
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const SOURCES: Record<Opinion["method"], string> = {
  "zero-shot": "the language model’s own label",
  vote: "the vote",
  descriptor: "the language model’s description",
};

export function opinionText({ method, opinion }: Check): string {
  if (!opinion) return "";
  const source = SOURCES[opinion.method];
  const said = (verdict: Opinion["text_verdict"]) =>
    `${verdictName(verdict).toLowerCase()} (${verdict.score.toFixed(2)})`;
  if (opinion.agrees) return `The wording reads as ${said(opinion.text_verdict)}, and ${source} agrees.`;
  const split = `Two readings disagree. The wording reads as ${said(opinion.text_verdict)}, ${source} as ${said(opinion)}.`;
  if (method !== "combined") return `${split} Your options choose the second.`;
  if (opinion.weight === null) return `${split} That is a second opinion until “plumbline calibrate” has run.`;
  return `${split} ${opinion.weight ? "The verdict weighs both." : "The wording decides: it has proved more reliable."}`;
}
