import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Page, Related, Relative } from "../shared/api";
import { call } from "../shared/calls";
import { type Problem, problemOf } from "../shared/protocol";
import { verdictName } from "../shared/verdicts";
import { ProblemNote } from "../ui/Notes";
import { useCall } from "../ui/useCall";
import { pointTo } from "./useTab";

interface Props {
  tabId: number;
  page: Page;
}

export function Outlets({ tabId, page }: Props): JSX.Element {
  const { value, problem, retry } = useCall("related", page);
  const [saved, setSaved] = useState<string | Problem>("");
  const save = () =>
    call("save", page).then(
      ({ added }) => {
        setSaved(added ? "Saved in your library, on this machine." : "Your library has it already.");
        retry();
      },
      (error) => setSaved(problemOf(error)),
    );
  return (
    <section>
      <h2>What other outlets say</h2>
      {problem && <ProblemNote problem={problem} retry={retry} />}
      {value?.type === "related" ? (
        <Relatives tabId={tabId} page={page} related={value} />
      ) : (
        !problem && <p class="quiet">{value ? `${value.step}: ${value.done} of ${value.total}` : "Looking…"}</p>
      )}
      <div class="stack">
        <button type="button" class="primary" onClick={save}>
          Save this article
        </button>
      </div>
      <p role="status" class="quiet">
        {typeof saved === "string" && saved}
      </p>
      {typeof saved === "object" && <ProblemNote problem={saved} retry={save} />}
    </section>
  );
}

function Relatives({ related: { articles, library_size, done }, ...props }: Props & { related: Related }): JSX.Element {
  const [chosen, choose] = useState<number>();
  if (!articles.length) {
    return (
      <div class="note">
        <p>
          {library_size
            ? `No other outlet has this story in your library of ${library_size.toLocaleString("en")}.`
            : "Your library is empty."}{" "}
          Save articles from several outlets as you read, or add a feed in a terminal:
        </p>
        <code>plumbline library add FEED-URL</code>
      </div>
    );
  }
  return (
    <ol class="sentences relatives">
      {articles.map((article) => (
        <li key={article.id} class={article.verdict?.label}>
          <button
            type="button"
            aria-expanded={chosen === article.id}
            onClick={() => choose(chosen === article.id ? undefined : article.id)}
          >
            <span class="quiet">{[article.outlet, article.date].filter(Boolean).join(" · ")}</span>
            <span class="headline">{article.title ?? "Untitled"}</span>
            <span class="quiet judged">
              {article.verdict
                ? `${verdictName(article.verdict)} · Score ${article.verdict.score.toFixed(2)}`
                : done
                  ? "Cannot be judged"
                  : "Judging…"}
            </span>
          </button>
          {chosen === article.id && <Opposition {...props} article={article} />}
        </li>
      ))}
    </ol>
  );
}

function Opposition({ tabId, page, article }: Props & { article: Relative }): JSX.Element {
  const { value, problem, retry } = useCall("clashes", { ...page, id: article.id });
  return (
    <div class="opposition stack">
      {problem && <ProblemNote problem={problem} retry={retry} />}
      {!problem && !value?.clashes.length && (
        <p class="quiet">{value ? "No sentence was found that opposes this page." : "Comparing the sentences…"}</p>
      )}
      {value?.clashes.map(({ subject, ours, theirs, their_side }) => (
        <div class="note" key={theirs}>
          <b class="quiet">
            {article.outlet} is {their_side === "for" ? "kinder to" : "harder on"} “{subject}”
          </b>
          <p class="text">{theirs}</p>
          <button type="button" class="kept quiet" onClick={() => pointTo(tabId, ours)}>
            This page: {ours.text}
          </button>
        </div>
      ))}
      {/^https?:\/\//i.test(article.url ?? "") && (
        <a href={article.url ?? ""} target="_blank" rel="noreferrer">
          Read it at {article.outlet}
        </a>
      )}
    </div>
  );
}
