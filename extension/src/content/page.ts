// One tab's analysis: find the article, have it judged, and keep the highlights true to the page.
import type { Request, SentenceVerdict } from "../shared/api";
import { call } from "../shared/calls";
import { type FromPage, type PageState, problemOf, type SideMark } from "../shared/protocol";
import { flagged } from "../shared/verdicts";
import { type Article, findArticle } from "./article";
import { type Mark, Paint, scrollTo } from "./highlights";
import { Overlay } from "./overlay";
import { paced } from "./pacing";
import { Pointer } from "./pointer";
import { readSelection } from "./selection";
import type { Span, TextMap } from "./textmap";
import { Watcher } from "./watcher";

const POINTING_MS = 4000;
const NO_SELECTION = {
  code: "no_selection",
  message: "Select some text first. For text in an embedded frame or a form, use the right-click menu.",
};

export class Page {
  state: PageState = { phase: "idle" };
  private article: Article | null = null;
  private marks: Mark[] = [];
  private sides: SideMark[] | null = null;
  private current = -1;
  private threshold = 0.5;
  private hidden = false;
  private work = new AbortController();
  private readonly paint = new Paint();
  private readonly pointed = new Paint();
  private pointing = 0;
  private readonly overlay = new Overlay((by) => this.step(by));
  private readonly watcher = new Watcher(() => this.refresh());
  private readonly pointer = new Pointer({
    marks: () => (this.hidden || this.sides ? [] : this.marks),
    rest: (mark) => this.overlay.subject?.pinned || this.open(mark, false),
    click: (mark) => this.open(mark, true),
  });

  constructor() {
    this.pointer.listen(window);
  }

  analyze(threshold: number): void {
    [this.threshold, this.hidden] = [threshold, false];
    this.report({ phase: "working" });
    this.refresh();
  }

  checkSelection(browsersCopy?: string): void {
    const selected = readSelection();
    const request = selected?.request ?? (browsersCopy ? { text: browsersCopy } : undefined);
    const ranges = selected ? [selected.range] : [];
    this.overlay.show({
      id: `${performance.now()}`,
      ranges,
      pinned: true,
      request,
      problem: request ? undefined : NO_SELECTION,
    });
  }

  step(by: 1 | -1): void {
    const count = this.marks.length;
    const mark = this.marks[(Math.max(this.current, by === 1 ? -1 : 0) + by + count) % count];
    if (!mark) return;
    scrollTo(mark.ranges);
    this.open(mark, true);
  }

  /** Scrolls to a part of the article, and shows the verdict of the sentence that holds it. */
  reveal(span: Span): void {
    const sentence = this.sentences.find(({ start, end }) => start <= span.start && span.start < end);
    if (!sentence || !this.article) return;
    const mark = this.marks.find((marked) => marked.sentence === sentence) ?? markOf(sentence, this.article.body);
    scrollTo(mark.ranges);
    this.open(mark, false);
  }

  /** Scrolls to a part of the article, and marks it for a moment. */
  point(span: Span): void {
    const ranges = this.article?.body.ranges(span) ?? [];
    scrollTo(ranges);
    this.pointed.clear();
    this.pointed.add("active", ranges);
    clearTimeout(this.pointing);
    this.pointing = window.setTimeout(() => this.pointed.clear(), POINTING_MS);
  }

  showSides(sides: SideMark[] | null): void {
    this.sides = sides;
    this.overlay.close();
    this.repaint();
  }

  toggle(): void {
    this.hidden = !this.hidden;
    this.overlay.close();
    this.repaint();
  }

  setThreshold(threshold: number): void {
    this.threshold = threshold;
    this.repaint();
  }

  private get sentences(): SentenceVerdict[] {
    return this.state.phase === "judged" ? this.state.check.sentences : [];
  }

  private async refresh(): Promise<void> {
    this.work.abort();
    this.work = new AbortController();
    const { signal } = this.work;
    let request: Request | undefined;
    let article: Article | null = null;
    try {
      article = await findArticle(signal);
      request = { text: article.body.text, title: article.headline?.text, unit: "article" };
      const known = this.state.phase === "judged" && JSON.stringify(this.state.request) === JSON.stringify(request);
      const check = known && this.state.phase === "judged" ? this.state.check : await call("check", request, signal);
      if (this.article && !article.body.text.startsWith(this.article.body.text.slice(0, 200))) this.overlay.close();
      this.article = article;
      this.state = { phase: "judged", url: location.href, request, check, hidden: false, threshold: 0 };
      for (const root of article.body.roots)
        this.pointer.listen((root.ownerDocument ?? (root as Document)).defaultView ?? window);
    } catch (error) {
      // An article that gets no verdict may still have a stance.
      this.article = article;
      this.state = { phase: "failed", problem: problemOf(error), url: location.href, request };
    }
    if (this.state.phase === "judged" || this.state.problem.code === "no_article") this.watcher.watch(this.article);
    await this.repaint();
  }

  private async repaint(): Promise<void> {
    const { state, article, threshold, hidden, sides } = this;
    const marks: Mark[] = [];
    this.marks = marks;
    this.paint.clear();
    await paced(sides ?? [], (side) => {
      if (article && this.marks === marks) this.paint.add(side.layer, article.body.ranges(side));
    });
    if (state.phase !== "judged" || !article) return this.report(this.state);
    const sentences = flagged(state.check, threshold).map((sentence) => [sentence, article.body] as const);
    const { headline } = state.check;
    if (headline && article.headline && headline.score >= threshold) sentences.unshift([headline, article.headline]);
    await paced(sentences, ([sentence, map]) => {
      if (this.marks !== marks) return;
      const mark = markOf(sentence, map);
      marks.push(mark);
      if (!hidden && !sides) this.paint.addMark(mark);
    });
    if (this.marks === marks) this.report({ ...state, threshold, hidden });
  }

  private open(mark: Mark | undefined, pinned: boolean): void {
    if (!mark) {
      this.overlay.close();
      return;
    }
    const { sentence, map, ranges } = mark;
    const index = this.marks.indexOf(mark);
    if (index >= 0) this.current = index;
    const place = this.sentences.indexOf(sentence);
    const [first, last] = [
      this.sentences[place - 1] ?? sentence,
      (place >= 0 && this.sentences[place + 1]) || sentence,
    ];
    const request: Request = {
      text: map.slice({ start: first.start, end: last.end }),
      selection: { start: sentence.start - first.start, end: sentence.end - first.start },
      unit: "sentence",
    };
    const position = index < 0 ? undefined : `${index + 1} of ${this.marks.length} flagged`;
    this.overlay.show({ id: `${sentence.start} ${sentence.text}`, ranges, pinned, request, sentence, position });
  }

  private report(state: PageState): void {
    this.state = state;
    // It fails when the extension has been reloaded since this script was put here.
    chrome.runtime.sendMessage({ type: "state", state } satisfies FromPage).catch(() => {});
  }
}

function markOf(sentence: SentenceVerdict, map: TextMap): Mark {
  return { sentence, map, ranges: map.ranges(sentence) };
}
