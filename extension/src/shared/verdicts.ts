import type { Check, SentenceVerdict } from "./api";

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
