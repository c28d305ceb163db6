import type { Explanation } from "../shared/api";
import type { JudgedPage } from "../shared/protocol";
import { capitalised, flagged, kindName, opinionText, verdictName } from "../shared/verdicts";

export function asJson({ url, request, check }: JudgedPage, explanation: Explanation | null): string {
  return JSON.stringify({ format: 1, url, title: request.title, text: request.text, ...check, explanation }, null, 2);
}

export function asMarkdown({ url, request, check, threshold }: JudgedPage, explanation: Explanation | null): string {
  const marked = flagged(check, threshold);
  const aspects = explanation?.aspects.map(({ aspect, text }) => `- **${capitalised(aspect)}:** ${literal(text)}`);
  const sentences = marked.map((s) => `- ${s.score.toFixed(2)} (${kindName(s) || "Neutral"}): ${literal(s.text)}`);
  const count = `${marked.length} of ${check.sentences.length} sentences flagged`;
  const parts = [
    `# ${literal(request.title ?? "Plumbline report")}`,
    `<${url.replace(/[<>\s]/g, encodeURIComponent)}>`,
    `**${verdictName(check)}** (score ${check.score.toFixed(2)}), ${count}.`,
    opinionText(check),
    explanation && ["## Why", aspects?.join("\n"), literal(explanation.overall)].join("\n\n"),
    sentences.length > 0 && `## Flagged sentences\n\n${sentences.join("\n")}`,
    `Judged by ${literal(check.model)}${explanation ? `, explained by ${literal(explanation.model)}` : ""}. Models err.`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** A page's text stays text when the report is rendered. */
function literal(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~&]/g, "\\$&");
}
