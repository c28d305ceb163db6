"""From a keyword to its topics and controversies (Fujiwara and Yoshioka)."""

from collections.abc import Generator

from plumbline.errors import PlumblineError
from plumbline.library.aggregators import is_aggregator, read_aggregators
from plumbline.library.copies import CAREFUL, PAPERS, group_copies, representatives
from plumbline.library.debate import Debate
from plumbline.library.reading import read_articles
from plumbline.library.records import Controversies, Inquiry
from plumbline.library.store import Store
from plumbline.models.suite import Models
from plumbline.records import Progress


def find_controversies(
    models: Models, store: Store, inquiry: Inquiry
) -> Generator[Progress | Controversies, None, None]:
    yield Progress(step="Finding copies")
    if not (found := store.with_phrase(inquiry.keyword)):
        raise PlumblineError(
            f'No article in the library has "{inquiry.keyword}". Add some with `plumbline library add`.'
        )
    originals, providers = original_articles(store, inquiry.variant == "paper")
    articles = list(store.articles(sorted(found.intersection(originals))))
    read = yield from read_articles(models, store, articles, opinions=inquiry.variant == "opinion")
    yield Progress(step="Finding topics")
    debate = Debate(inquiry, articles, read)
    topics, controversies = debate.organise()
    yield Controversies(
        **inquiry.model_dump(),
        found=len(found),
        articles=len(articles),
        outlets=len({article.outlet for article in articles}),
        sentences=len(debate.sources),
        providers=providers[:10],
        topics=topics,
        controversies=controversies,
    )


def original_articles(store: Store, as_in_paper: bool = False) -> tuple[list[int], list[str]]:
    """The ids of the articles that are neither an aggregator's nor a copy, and the providers of copies."""
    aggregators = read_aggregators(store.path.parent)
    rows = [row for row in store.prints() if not is_aggregator(row["outlet"], row["url"], aggregators)]
    titles, prints, outlets = ([row[column] for row in rows] for column in ("title", "prints", "outlet"))
    groups = group_copies(titles, prints, PAPERS if as_in_paper else CAREFUL)
    chosen, providers = representatives(groups.tolist(), outlets)
    return [rows[place]["id"] for place in chosen], providers
