// Noticing that an article was re-rendered, extended or replaced.
import type { Article } from "./article";

const SETTLE_MS = 500;
// Characters. Less than this is a clock or a counter.
const WORTH_A_LOOK = 80;
// A page that keeps changing around an unchanged article is looked at less and less often.
const LONGEST_PAUSE_MS = 8000;

export class Watcher {
  private readonly observer = new MutationObserver((records) => this.noticed(records));
  private article: Article | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private added = false;
  private pause = SETTLE_MS;

  constructor(private readonly changed: () => void) {}

  watch(article: Article | null): void {
    const same = article?.body.text === this.article?.body.text && this.article?.body.intact;
    this.pause = same ? Math.min(2 * this.pause, LONGEST_PAUSE_MS) : SETTLE_MS;
    this.article = article;
    for (const root of [document, ...(article?.body.roots ?? [])]) {
      this.observer.observe(root, { subtree: true, childList: true, characterData: true });
    }
    // The page may have changed while the server was judging it.
    if (article && !article.body.intact) this.noticed([]);
  }

  private noticed(records: MutationRecord[]): void {
    const long = (node: Node) => (node.textContent?.length ?? 0) >= WORTH_A_LOOK;
    this.added ||= records.some(({ addedNodes }) => Array.prototype.some.call(addedNodes, long));
    this.timer ??= setTimeout(() => {
      const { added, article } = this;
      [this.timer, this.added] = [undefined, false];
      if (added || (article && !article.body.intact)) this.changed();
    }, this.pause);
  }
}
