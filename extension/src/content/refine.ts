// Readability keeps captions and promotions, which are not the writer's voice, and drops the odd paragraph.
import type { Block } from "./blocks";

const FURNITURE_TAG = /^(figcaption|nav|aside|form|header|footer|h1|label|dialog)$/;
const FURNITURE_NAME = new RegExp(
  "(^|[^a-z])(caption|credits?|related|similar|recommended|recirc|newsletter|news-letter|promo|subscri\\w+|sign-?up|" +
    "byline|author(profile)?|bio(graphy)?|breadcrumbs?|share|sharing|\\w*gallery\\w*|slideshow|carousel|video|comments?|tags|" +
    "advert\\w*|ad|ads|timestamp|dateline|date|meta|read-?more|cta|donat\\w+|disclaimer|copyright|sr-only|" +
    "visually-?hidden|screen-reader)([^a-z]|$)",
);
const POINTER =
  /^\W*(related|read (more|also|next)|also( read)?|see (also|more)|more|watch|listen|recommended)\b[^.]{0,20}[:|]/i;
const APPEAL =
  /^\W*(advertisement\W*$|click here|(sign up|subscribe) (for|to|now|here|today)|follow .{0,60}\b(twitter|facebook|instagram|on x)\b|(write to|contact|e-?mail|reach) .{0,80}@|(copyright|©).{0,12}\d{4}|.{0,150} contributed (to this|reporting)|(story|article) continues|(photo|image)( credit)?s?:)/i;
const SENTENCE_END = /[.!?…:。]["”’')\]]*\s*$/;
const MOSTLY_LINKS = 0.75;
// An element that holds this share of the text wraps the article, whatever its name says.
const WRAPPER_SHARE = 0.45;
const SHORT = 100; // characters

export function refine(blocks: Block[], kept: Set<number>): Block[] {
  const chosen = blocks.filter((_, index) => kept.has(index));
  const held = weigh(chosen, (block) => block.path);
  const total = chosen.reduce((sum, { text }) => sum + text.length, 0);
  const furniture = memoised(
    (element) =>
      (held.get(element) ?? 0) < WRAPPER_SHARE * total &&
      (FURNITURE_TAG.test(element.localName) || FURNITURE_NAME.test(nameOf(element))),
  );
  const clean = ({ text, linked, path }: Block) =>
    linked < MOSTLY_LINKS * text.length &&
    !(text.length < 3 * SHORT && (POINTER.test(text) || APPEAL.test(text))) &&
    !path.some(furniture);
  const [usual] = [...weigh(chosen.filter(clean), (block) => [styleOf(block)])].sort((a, b) => b[1] - a[1])[0] ?? [];
  const body = (block: Block) => styleOf(block) === usual;
  // Bare tags say too little: the comments may be "div div p" as well.
  const distinctive = /\.|article|main/.test(usual ?? "");
  const dropped = (block: Block) => body(block) && SENTENCE_END.test(block.text) && distinctive;
  const article = blocks.filter((block, index) => (kept.has(index) || dropped(block)) && clean(block));
  // Bylines, summaries and tags gather before the first paragraph and after the last, outside the text's container.
  const containers = new Set(article.filter(body).map(({ path }) => path.at(-2)));
  const inside = (block: Block) => block.path.some((element) => containers.has(element));
  const listed = (block: Block) => block.path.some(({ localName }) => /^(li|td|blockquote)$/.test(localName));
  const sentence = ({ text }: Block) => SENTENCE_END.test(text);
  const belongs = (block: Block) => body(block) || listed(block) || (inside(block) && sentence(block));
  const long = (block: Block) => block.text.length > SHORT && (sentence(block) || block.path.at(-1)?.localName === "p");
  const first = article.findIndex((block) => belongs(block) || long(block));
  const last = article.findLastIndex((block) => belongs(block) || long(block));
  return article.slice(first, last + 1);
}

/** Characters of text under each key. */
function weigh<Key>(blocks: Block[], keysOf: (block: Block) => Key[]): Map<Key, number> {
  const weights = new Map<Key, number>();
  for (const block of blocks) {
    for (const key of keysOf(block)) weights.set(key, (weights.get(key) ?? 0) + block.text.length);
  }
  return weights;
}

/** Paragraphs of one article have the same tag, and the same classes around them. */
function styleOf({ path }: Block): string {
  const describe = (element: Element) => [element.localName, element.classList[0]].filter(Boolean).join(".");
  return [path.length, ...path.slice(-3, -1).map(describe), path.at(-1)?.localName].join(" ");
}

function nameOf(element: Element): string {
  const names = `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
  return names.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
}

function memoised(test: (element: Element) => boolean): (element: Element) => boolean {
  const known = new Map<Element, boolean>();
  return (element) => {
    if (!known.has(element)) known.set(element, test(element));
    return known.get(element) === true;
  };
}
