"""What other outlets say: the library's articles on the story of a page, and where they oppose it."""

from collections.abc import Callable, Generator
from contextlib import suppress

import numpy as np

from plumbline.errors import PlumblineError
from plumbline.library import polarity
from plumbline.library.actors import actors_in
from plumbline.library.index import Index, story_vectors
from plumbline.library.reading import read_articles, read_text
from plumbline.library.records import Clash, Clashes, Comparison, Page, Related, Relative, Saved, site_of
from plumbline.library.store import Store, same_text
from plumbline.models.suite import Models
from plumbline.records import Excerpt, Progress, Verdict

_SAME_STORY, _SAME_POINT = 0.6, 0.4  # cosines
_CANDIDATES, _MOST_RELATIVES, _MOST_CLASHES = 20, 5, 4
_MOST_PAIRS = 2000

Judge = Callable[[Saved], Verdict]


def related(
    models: Models, store: Store, index: Index, page: Page, judge: Judge
) -> Generator[Progress | Related, None, None]:
    size, _ = store.edition()
    cosines: dict[int, float] = {}
    if size:
        (vector,) = story_vectors(models, [(page.title, page.text)])
        cosines = yield from index.nearest(vector, _CANDIDATES)
    close = sorted(store.articles([i for i in cosines if cosines[i] >= _SAME_STORY]), key=lambda a: -cosines[a.id])
    by_outlet: dict[str, Saved] = {}
    for article in close:
        own_site = site_of(page.url) and site_of(page.url) == site_of(article.url)
        if not own_site and not same_text(article.text, page.text) and not (page.title and page.title == article.title):
            by_outlet.setdefault(article.outlet, article)
    others = list(by_outlet.values())[:_MOST_RELATIVES]
    kind = f"verdict 1 {models.encoder.digest[:16]}"
    verdicts = {i: Verdict.model_validate_json(data) for i, data in store.derived(kind, [a.id for a in others]).items()}

    def so_far(done: bool) -> Related:
        relatives = [
            Relative(**article.model_dump(), similarity=round(cosines[article.id], 3), verdict=verdicts.get(article.id))
            for article in others
        ]
        return Related(library_size=size, articles=relatives, done=done)

    for article in others:
        if article.id not in verdicts:
            yield so_far(False)
            with suppress(PlumblineError):
                verdicts[article.id] = judge(article)
                store.keep(kind, {article.id: verdicts[article.id].model_dump_json().encode()})
    yield so_far(True)


def clashes(models: Models, store: Store, comparison: Comparison) -> Generator[Progress, None, Clashes]:
    """Pairs of sentences on the same point that name the same subject, and judge it in opposite ways."""
    if not (articles := list(store.articles([comparison.id]))):
        raise PlumblineError("That article is no longer in the library.")
    (theirs,) = yield from read_articles(models, store, articles, opinions=True)
    ours = read_text(models, comparison.text)
    cosines = ours.vectors.astype(np.float32) @ theirs.vectors.astype(np.float32).T
    close = np.argwhere(cosines >= _SAME_POINT)
    found: dict[int, Clash] = {}
    for own, other in close[np.argsort(-cosines[tuple(close.T)])][:_MOST_PAIRS].tolist():
        for subject in actors_in(ours.sentences[own]):
            side = polarity.towards(theirs, other, subject)
            if side * polarity.towards(ours, own, subject) < 0 and len(found) < _MOST_CLASHES:
                clash = Clash(
                    subject=subject,
                    ours=Excerpt.of(comparison.text, ours.spans[own]),
                    theirs=theirs.sentences[other],
                    their_side="for" if side > 0 else "against",
                )
                found.setdefault(other, clash)
    return Clashes(clashes=list(found.values()))
