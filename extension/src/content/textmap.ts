// A text made of blocks, and the way between its offsets and the DOM. The server counts code points, the DOM UTF-16.
import type { Block, Piece } from "./blocks";

export interface Span {
  start: number;
  end: number;
}

export class TextMap {
  readonly text: string;
  private readonly pieces: Piece[] = [];
  /** The code-point offsets of the characters that take two units. */
  private readonly wide: number[];

  constructor(blocks: Block[]) {
    let start = 0;
    for (const { text, pieces } of blocks) {
      for (const piece of pieces) this.pieces.push({ ...piece, at: start + piece.at });
      start += text.length + 2;
    }
    this.text = blocks.map((block) => block.text).join("\n\n");
    this.wide = Array.from(this.text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match, before) => match.index - before);
  }

  /** One range, or several where the text crosses into a shadow root, a frame or another element's slot. */
  ranges(span: Span): Range[] {
    const [start, end] = [this.units(span.start), this.units(span.end)];
    const ranges: Range[] = [];
    let index = countWhile(this.pieces, (piece) => piece.at + piece.length <= start);
    for (let piece = this.pieces[index]; piece && piece.at < end; piece = this.pieces[++index]) {
      const { node, from, at, length } = piece;
      if (!this.holds(piece)) continue;
      let range = ranges.at(-1);
      if (range?.endContainer.getRootNode() !== node.getRootNode() || range.comparePoint(node, from) < 0) {
        range = node.ownerDocument.createRange();
        range.setStart(node, from + Math.max(0, start - at));
        ranges.push(range);
      }
      range.setEnd(node, from + Math.min(length, end - at));
    }
    return ranges;
  }

  /** The part of the text that the range covers. */
  spanOf(range: Range): Span | null {
    let [start, end] = [Number.POSITIVE_INFINITY, 0];
    for (const { node, from, at, length } of this.pieces.filter((piece) => range.intersectsNode(piece.node))) {
      const first = Math.max(from, node === range.startContainer ? range.startOffset : 0);
      const last = Math.min(from + length, node === range.endContainer ? range.endOffset : node.length);
      if (first < last) [start, end] = [Math.min(start, at + first - from), at + last - from];
    }
    return start < end ? { start: this.codePoints(start), end: this.codePoints(end) } : null;
  }

  slice({ start, end }: Span): string {
    return this.text.slice(this.units(start), this.units(end));
  }

  /** Whether every piece is still in the page, unchanged. */
  get intact(): boolean {
    return this.pieces.every((piece) => this.holds(piece));
  }

  get roots(): Set<Node> {
    return new Set(this.pieces.map(({ node }) => node.getRootNode()));
  }

  private holds({ node, from, at, length }: Piece): boolean {
    return node.isConnected && node.data.startsWith(this.text.slice(at, at + length), from);
  }

  private units(codePoints: number): number {
    return codePoints + countWhile(this.wide, (offset) => offset < codePoints);
  }

  private codePoints(units: number): number {
    return units - countWhile(this.wide, (offset, before) => offset + before < units);
  }
}

/** How many items at the start of a sorted list pass the test. */
function countWhile<Item>(items: Item[], test: (item: Item, index: number) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as Item, middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
