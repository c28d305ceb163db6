// Finding the article among a page's blocks.
import { call } from "../shared/calls";
import { Trouble } from "../shared/protocol";
import { type Block, walk } from "./blocks";
import { paced } from "./pacing";
import { refine } from "./refine";
import { TextMap } from "./textmap";

export interface Article {
  body: TextMap;
  headline: TextMap | null;
}

const FEWEST_WORDS = 40;
// Readability knows what to make of these. Any other element is a div to it.
const MEANINGFUL =
  /^(p|div|section|article|main|aside|nav|header|footer|h[1-6]|[oud]l|li|d[dt]|blockquote|pre|figure|figcaption|table|tbody|t[rdh]|form|address)$/;

export async function findArticle(signal: AbortSignal): Promise<Article> {
  const blocks: Block[] = [];
  let outline = "";
  const tag = ({ localName }: Element) => (MEANINGFUL.test(localName) ? localName : "div");
  await paced(document.body ? walk(document.body) : [], (step) => {
    if ("block" in step) {
      const { text, linked } = step.block;
      const [link, rest] = [text.slice(0, linked), text.slice(linked)].map(escaped);
      outline += `<b n="${blocks.push(step.block) - 1}">${link && `<a href="/">${link}</a>`}${rest} </b>`;
    } else {
      const element = "open" in step ? step.open : step.close;
      if (element.localName === "br") outline += "open" in step ? "<br/>" : "";
      else outline += "open" in step ? `<${tag(element)}${attributes(element)}>` : `</${tag(element)}>`;
    }
  });
  const page = `<html><head><title>${escaped(document.title)}</title></head><body>${outline}</body></html>`;
  const kept = refine(blocks, new Set(await call("extract", page, signal)));
  const headline = findHeadline(blocks, kept);
  const body = new TextMap(kept.filter((block) => block !== headline));
  if (body.text.split(/\s/, FEWEST_WORDS).length < FEWEST_WORDS && body.text.length < 5 * FEWEST_WORDS) {
    throw new Trouble("no_article", "No article was found on this page. Select some text and check that instead.");
  }
  return { body, headline: headline ? new TextMap([headline]) : null };
}

/** The heading that the page's title repeats, or else the last main heading before the text. */
function findHeadline(blocks: Block[], kept: Block[]): Block | undefined {
  const before = blocks.slice(0, kept[0] ? blocks.indexOf(kept[0]) + 1 : 0).reverse();
  const headings = (level: RegExp) =>
    before.filter(({ path, text }) => text.includes(" ") && path.some(({ localName }) => level.test(localName)));
  return (
    headings(/^h[12]$/).find(({ text }) => text.length > 20 && document.title.includes(text)) ?? headings(/^h1$/)[0]
  );
}

function attributes(element: Element): string {
  const given = ["id", "class", "role"].filter((name) => element.hasAttribute(name));
  return given.map((name) => ` ${name}="${escaped(element.getAttribute(name) ?? "")}"`).join("");
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
