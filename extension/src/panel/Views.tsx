import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Page } from "../shared/api";
import { HeadlinesView } from "./Headlines";
import { Outlets } from "./Outlets";
import { StanceView } from "./Stance";

const VIEWS = ["Bias", "Stance", "Headlines", "Outlets"] as const;
type View = (typeof VIEWS)[number];

interface Props {
  tabId: number;
  page: Page;
  /** The first view. */
  children: ComponentChildren;
}

/** A view asks the server nothing until it is opened, and keeps its state while another is in front. */
export function Views({ tabId, page, children }: Props): JSX.Element {
  const [opened, setOpened] = useState<View[]>(["Bias"]);
  const [shown] = opened;
  const show = (view: View) => setOpened([view, ...opened.filter((other) => other !== view)]);
  function step({ key }: KeyboardEvent): void {
    const by = { ArrowLeft: VIEWS.length - 1, ArrowRight: 1 }[key];
    const view = by && shown && VIEWS[(VIEWS.indexOf(shown) + by) % VIEWS.length];
    if (!view) return;
    show(view);
    document.getElementById(`tab-${view}`)?.focus();
  }
  const contents: Record<View, ComponentChildren> = {
    Bias: children,
    Stance: <StanceView tabId={tabId} text={page.text} shown={shown === "Stance"} />,
    Headlines: <HeadlinesView key={page.url} tabId={tabId} page={page} />,
    Outlets: <Outlets key={page.url} tabId={tabId} page={page} />,
  };
  return (
    <>
      <div role="tablist" class="views" onKeyDown={step}>
        {VIEWS.map((view) => (
          <button
            type="button"
            role="tab"
            key={view}
            id={`tab-${view}`}
            aria-selected={view === shown}
            tabIndex={view === shown ? 0 : -1}
            onClick={() => show(view)}
          >
            {view}
          </button>
        ))}
      </div>
      {VIEWS.filter((view) => opened.includes(view)).map((view) => (
        <div role="tabpanel" key={view} aria-labelledby={`tab-${view}`} hidden={view !== shown}>
          {contents[view]}
        </div>
      ))}
    </>
  );
}
