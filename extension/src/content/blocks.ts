// Reading the page as it is rendered, through shadow roots and same-origin frames, into blocks of text.

/** A stretch of a text node without runs of white space. */
export interface Piece {
  node: Text;
  /** Where it starts in the node, and in the block. In UTF-16 units. */
  from: number;
  at: number;
  length: number;
}

/** The text between two line breaks of the layout. */
export interface Block {
  text: string;
  pieces: Piece[];
  /** Characters inside links. */
  linked: number;
  /** The elements around it, outermost first. */
  path: Element[];
}

export type Step = { open: Element } | { close: Element } | { block: Block };

const SKIPPED = new Set(
  "script style noscript template svg canvas video audio select textarea button head object rt".split(" "),
);
export const HOST = "plumbline-card";
const RUN = /[^ \t\n\r\f]+(?: [^ \t\n\r\f]+)*/g;

/** The block-level elements and the blocks under `root`, in reading order. */
export function* walk(root: Element): Generator<Step> {
  const path: Element[] = [];
  const todo: (Node | (() => Step[]))[] = [root];
  let block: Block = { text: "", pieces: [], linked: 0, path: [] };
  let space = false;
  let links = 0;

  function endBlock(): Step[] {
    const ended = block;
    block = { text: "", pieces: [], linked: 0, path: [] };
    return ended.text.trim() ? [{ block: { ...ended, path: [...path] } }] : [];
  }

  function addText(node: Text): void {
    let end = 0;
    for (const { 0: run, index } of node.data.matchAll(RUN)) {
      if (block.text && (space || index > 0)) block.text += " ";
      block.pieces.push({ node, from: index, at: block.text.length, length: run.length });
      block.text += run;
      if (links) block.linked += run.length;
      [space, end] = [false, index + run.length];
    }
    space ||= end < node.data.length;
  }

  for (let next = todo.pop(); next; next = todo.pop()) {
    if (typeof next === "function") yield* next();
    else if (next.nodeType === Node.TEXT_NODE) addText(next as Text);
    else if (next.nodeType === Node.ELEMENT_NODE) {
      const element = next as Element;
      const layout = layoutOf(element);
      if (layout === "none") continue;
      if (layout === "block" || element === root) {
        yield* endBlock();
        yield { open: element };
        path.push(element);
        todo.push(() => {
          const steps = endBlock();
          path.pop();
          return [...steps, { close: element }];
        });
      }
      if (element.localName === "a" && element.hasAttribute("href")) {
        links++;
        todo.push(() => {
          links--;
          return [];
        });
      }
      const inside = children(element);
      for (let index = inside.length - 1; index >= 0; index--) todo.push(inside[index] as Node);
    }
  }
}

export function layoutOf(element: Element): "none" | "inline" | "block" {
  if (SKIPPED.has(element.localName) || element.localName === HOST) return "none";
  const { display, float } = getComputedStyle(element);
  if (display === "none") return "none";
  if (element.localName === "br" || element.localName === "iframe") return "block";
  // A floated first letter belongs to its word.
  const dropCap = float !== "none" && (element.textContent?.trim().length ?? 0) <= 2;
  return dropCap || /^(inline|contents|ruby)/.test(display) ? "inline" : "block";
}

export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !element.localName.includes("-")) return element.shadowRoot;
  if (FIREFOX) return (element as { openOrClosedShadowRoot?: ShadowRoot }).openOrClosedShadowRoot ?? null;
  return chrome.dom.openOrClosedShadowRoot(element as HTMLElement);
}

function children(element: Element): ArrayLike<Node> {
  if (element.localName === "iframe") return [(element as HTMLIFrameElement).contentDocument?.body].filter((b) => !!b);
  const slotted = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes() : [];
  return slotted.length ? slotted : (shadowOf(element) ?? element).childNodes;
}
