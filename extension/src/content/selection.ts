// The reader's selection, with the text around it.
import type { Request } from "../shared/api";
import { type Block, layoutOf, shadowOf, walk } from "./blocks";
import { TextMap } from "./textmap";

export interface Selected {
  request: Request;
  map: TextMap;
  range: Range;
}

// Neighbours are looked for this many elements up. Further out they are not the same text.
const LEVELS = 3;

export function readSelection(): Selected | null {
  const range = selectedRange(document);
  if (!range) return null;
  const blocks = [...walk(surroundings(range))].flatMap((step) => ("block" in step ? [step.block] : []));
  const touched = (block: Block) => block.pieces.some(({ node }) => range.intersectsNode(node));
  const [first, last] = [blocks.findIndex(touched), blocks.findLastIndex(touched)];
  // A caption or a link between two paragraphs is not the neighbouring sentence.
  const prose = (block: Block) => /[.!?…]["”’')]*$/.test(block.text.trim()) && !block.path.some(isAside);
  const before = blocks.slice(0, first).findLast(prose);
  const after = blocks.slice(last + 1).find(prose);
  const map = new TextMap([before, ...blocks.slice(first, last + 1), after].filter((block) => !!block));
  const selection = map.spanOf(range);
  return selection && { request: { text: map.text, selection }, map, range };
}

function isAside({ localName }: Element): boolean {
  return ["figure", "aside", "nav", "footer"].includes(localName);
}

function selectedRange(page: Document): Range | null {
  let focused = page.activeElement;
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused)?.activeElement ?? null;
  if (focused?.localName === "iframe") {
    const inner = (focused as HTMLIFrameElement).contentDocument;
    return inner && selectedRange(inner);
  }
  // A selection inside a shadow root is reported as its host, until that root is named.
  const shadowRoots: ShadowRoot[] = [];
  for (;;) {
    const [chosen] = page.getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
    if (!chosen || chosen.collapsed) return null;
    const { startContainer, startOffset, endContainer, endOffset } = chosen;
    const only = startContainer === endContainer && endOffset === startOffset + 1;
    const host = only ? startContainer.childNodes[startOffset] : undefined;
    const root = host?.nodeType === Node.ELEMENT_NODE && shadowOf(host as Element);
    if (root && !shadowRoots.includes(root)) {
      shadowRoots.push(root);
      continue;
    }
    const range = page.createRange();
    range.setStart(startContainer, startOffset);
    range.setEnd(endContainer, endOffset);
    return range;
  }
}

function surroundings(range: Range): Element {
  const parent = (node: Node) => node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
  const common = range.commonAncestorContainer;
  let element =
    common.nodeType === Node.ELEMENT_NODE ? (common as Element) : ((common as ShadowRoot).host ?? parent(common));
  for (let levels = 0, outer = parent(element); outer && levels < LEVELS; outer = parent(element)) {
    if (["article", "main", "body"].includes(element.localName) || isAside(element)) break;
    if (layoutOf(element) === "block") levels++;
    element = outer;
  }
  return element;
}
