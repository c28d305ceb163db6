"""Results for a person at a terminal."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from pydantic import BaseModel

from plumbline.bias.results import Check, Opinion, Rewrite, SentenceVerdict
from plumbline.records import Progress, Verdict

_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_KINDS = {"wording": "wording", "informational": "choice of facts or quotes"}


def print_json(record: BaseModel) -> None:
    """As UTF-8, whatever the terminal's encoding."""
    click.echo(record.model_dump_json().encode())


def show_check(check: Check) -> None:
    flagged = [sentence for sentence in check.sentences if sentence.label == "biased"]
    share = f", {len(flagged)} of {len(check.sentences)} sentences flagged" if check.unit == "article" else ""
    click.echo(_verdict(check) + share)
    if check.opinion:
        _show_opinion(check.opinion, combined=check.method == "combined")
    if check.headline and check.headline.label == "biased":
        _show_sentence(check.headline, "headline")
    for sentence in flagged:
        drove = check.unit == "article" and any(check.sentences[index] is sentence for index in check.drivers)
        _show_sentence(sentence, "drove the verdict" if drove else "")
    if check.explanation:
        click.echo()
        lines: list[tuple[str, str]] = [(aspect.aspect, aspect.text) for aspect in check.explanation.aspects]
        for name, text in [*lines, ("overall", check.explanation.overall)]:
            click.echo(f"{click.style(name.title().ljust(9), bold=True)} {printable(text)}")


def show_rewrite(rewrite: Rewrite) -> None:
    if rewrite.text is None:
        click.echo("No rewrite was found that leans less and keeps the names, numbers and meaning.")
    else:
        click.echo(f"{printable(rewrite.text)}\nscore {rewrite.score_before:.2f} -> {rewrite.score_after:.2f}")


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """On standard error, which results do not share."""
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task("Starting", total=None)
        yield lambda now: bars.update(bar, description=now.step, completed=now.done, total=now.total or now.done + 1)


def printable(text: str) -> str:
    """A page's text must not steer the terminal."""
    return _CONTROL.sub(" ", text)


def _verdict(verdict: Verdict) -> str:
    style: dict[str, Any] = {"fg": "red" if verdict.label == "biased" else "green", "bold": True}
    return click.style(verdict.label, **style) + f" ({verdict.score:.2f}{', borderline' * verdict.borderline})"


def _show_opinion(opinion: Opinion, combined: bool) -> None:
    notes = ["they disagree"] * (not opinion.agrees)
    if combined:
        unfitted = "a second opinion until `plumbline calibrate` has run"
        notes.append(unfitted if opinion.weight is None else f"weight {opinion.weight:g}")
    click.echo("; ".join([f"  text {_verdict(opinion.text_verdict)}, {opinion.method} {_verdict(opinion)}", *notes]))
    for neighbour in opinion.neighbours:
        click.echo(f"    {neighbour.label:8} {neighbour.similarity:.2f}  {printable(neighbour.text or '')[:100]}")


def _show_sentence(sentence: SentenceVerdict, role: str) -> None:
    loaded = ", ".join(word.text for word in sentence.words)
    notes = [_KINDS[sentence.kind or "wording"], "quoted" * sentence.quoted, loaded and f"loaded: {loaded}", role]
    click.echo(f"\n  {sentence.score:.2f}  {printable(sentence.text)}")
    click.secho(f"        {printable('; '.join(filter(None, notes)))}", dim=True)
