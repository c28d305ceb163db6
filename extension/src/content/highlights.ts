// Painting with CSS Custom Highlights, which leaves the page's DOM as it is.
import type { SentenceVerdict } from "../shared/api";
import { strength } from "../shared/verdicts";
import type { Span, TextMap } from "./textmap";

export interface Mark {
  sentence: SentenceVerdict;
  map: TextMap;
  ranges: Range[];
}

// Later ones are painted over earlier ones.
const LAYERS = ["mild", "clear", "strong", "quotation", "word", "for", "against", "claim", "active"] as const;
type Layer = (typeof LAYERS)[number];

/** What one owner has painted, so that the page's marks and the card's come and go apart. */
export class Paint {
  private painted: [Highlight, Range][] = [];

  add(layer: Layer, ranges: Range[]): void {
    for (const range of ranges) {
      // Each frame has its own registry.
      const view = range.startContainer.ownerDocument?.defaultView;
      if (!view) continue;
      const highlight = view.CSS.highlights.get(`plumbline-${layer}`) ?? new view.Highlight();
      highlight.priority = LAYERS.indexOf(layer);
      view.CSS.highlights.set(`plumbline-${layer}`, highlight);
      highlight.add(range);
      this.painted.push([highlight, range]);
    }
  }

  addMark({ sentence, map }: Mark): void {
    // The writer's words and the quotations get one colour each, never a blend.
    const own: Span[] = [];
    let start = sentence.start;
    for (const quotation of [...sentence.quotations, { start: sentence.end, end: sentence.end }]) {
      if (start < quotation.start) own.push({ start, end: quotation.start });
      start = quotation.end;
    }
    const ranges = (spans: Span[]) => spans.flatMap((span) => map.ranges(span));
    this.add(strength(sentence.score), ranges(own));
    this.add("quotation", ranges(sentence.quotations));
    this.add("word", ranges(sentence.words));
  }

  clear(): void {
    for (const [highlight, range] of this.painted.splice(0)) highlight.delete(range);
  }
}

/** The lines of the ranges, in the top window's coordinates. */
export function boxes(ranges: Range[]): DOMRect[] {
  return ranges.flatMap((range) => {
    const { x, y } = frameOffset(range.startContainer.ownerDocument?.defaultView);
    return Array.from(range.getClientRects(), (box) => new DOMRect(box.x + x, box.y + y, box.width, box.height));
  });
}

export function frameOffset(view: Window | null | undefined): { x: number; y: number } {
  const frame = view && view !== window ? view.frameElement : null;
  if (!frame) return { x: 0, y: 0 };
  const [outer, box] = [frameOffset(frame.ownerDocument.defaultView), frame.getBoundingClientRect()];
  return { x: outer.x + box.x + frame.clientLeft, y: outer.y + box.y + frame.clientTop };
}

export function scrollTo(ranges: Range[]): void {
  ranges[0]?.startContainer.parentElement?.scrollIntoView({ block: "center", behavior: "instant" });
  // The sentence may lie far into a long paragraph. A quarter of the way down leaves room for its card.
  const [first] = boxes(ranges);
  if (first) window.scrollBy({ top: first.top - innerHeight / 4, behavior: "instant" });
}
