// Noticing the pointer on a highlight, which is no element and gets no events of its own.
import { HOST } from "./blocks";
import { boxes, frameOffset, type Mark } from "./highlights";

const REST_MS = 350;

export interface PointerActions {
  marks(): Mark[];
  rest(mark: Mark | undefined): void;
  click(mark: Mark | undefined): void;
}

export class Pointer {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly actions: PointerActions) {}

  /** Listens on the window, which outlives a body that single-page navigation replaces. */
  listen(view: Window): void {
    view.addEventListener("mousemove", this.moved, { capture: true, passive: true });
    view.addEventListener("click", this.clicked, { capture: true, passive: true });
  }

  private readonly moved = (event: MouseEvent): void => {
    clearTimeout(this.timer);
    if (event.buttons || within(event, HOST)) return;
    this.timer = setTimeout(() => this.actions.rest(this.markAt(event)), REST_MS);
  };

  private readonly clicked = (event: MouseEvent): void => {
    clearTimeout(this.timer);
    if (!event.isTrusted || within(event, HOST) || event.view?.getSelection()?.type === "Range") return;
    this.actions.click(within(event, "a", "button") ? undefined : this.markAt(event));
  };

  private markAt({ clientX, clientY, view }: MouseEvent): Mark | undefined {
    const offset = frameOffset(view);
    const [x, y] = [clientX + offset.x, clientY + offset.y];
    // The gap between two lines of a sentence counts as part of it.
    const hit = (box: DOMRect) => x >= box.left && x <= box.right && y >= box.top - 4 && y <= box.bottom + 4;
    return this.actions.marks().find((mark) => boxes(mark.ranges).some(hit));
  }
}

function within(event: Event, ...names: string[]): boolean {
  return event.composedPath().some((target) => names.includes((target as Element).localName));
}
