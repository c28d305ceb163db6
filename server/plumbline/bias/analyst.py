"""The main path: split, score, expand or reduce, describe, judge."""

from collections.abc import Generator, Sequence
from itertools import islice

from plumbline.bias.alignment import Alignment, align
from plumbline.bias.consultation import Consultation
from plumbline.bias.passage import Passage
from plumbline.bias.request import Method, Request
from plumbline.bias.results import Check, Event, Explained, Judged, Reworded
from plumbline.bias.rewriting import best_rewrite, rewrite_prompt
from plumbline.bias.verdict import judge
from plumbline.errors import PlumblineError, Unjudgeable
from plumbline.models.llm.prompt import Lines
from plumbline.models.llm.status import Waiting
from plumbline.models.suite import Models
from plumbline.records import Failure
from plumbline.text.sentences import as_sentence


class Analyst:
    """Its generators yield while they wait for the LLM, and closing one cancels the work."""

    def __init__(self, models: Models) -> None:
        self._models = models

    def check(self, request: Request, explain: bool = False) -> Generator[Waiting, None, Check]:
        passage, check = self._text_verdict(request)
        if not request.needs_llm(explain):
            return check
        (consultation,) = yield from self._prepare([passage], [check], [request.method], explain, bulk=False)
        return consultation.result((yield from self._models.write(consultation.prompts)))

    def explain(self, request: Request) -> Generator[Event, None, None]:
        """The text's verdict at once, the explanation as it is written, then the final verdict and explanation."""
        passage, check = self._text_verdict(request)
        yield Judged(check=check)
        (consultation,) = yield from self._prepare([passage], [check], [request.method], explain=True, bulk=False)

        def explained(lines: Lines | None) -> Explained:
            return Explained(explanation=consultation.explanation(lines), done=False)

        yield explained(None)
        final = consultation.result((yield from self._models.write(consultation.prompts, show=explained)))
        if final.opinion:
            yield Judged(check=final.model_copy(update={"explanation": None}))
        assert final.explanation
        yield Explained(explanation=final.explanation, done=True)

    def check_rows(
        self, requests: Sequence[Request | Failure], explain: bool = False
    ) -> Generator[Waiting, None, list[Check | Failure]]:
        """A result for each row. The LLM writes about them together, and gives way to a reader."""
        dated = self._models.encoder.card.dated
        results = {row: request for row, request in enumerate(requests) if isinstance(request, Failure)}
        asked = {row: request for row, request in enumerate(requests) if isinstance(request, Request)}
        passages = {}
        for row, request in asked.items():
            try:
                passages[row] = Passage.of(request, dated)
            except PlumblineError as error:
                results[row] = Failure.of(error)
        checks = dict(zip(passages, judge(self._models.encoder, list(passages.values())), strict=True))
        if slow := [row for row in passages if asked[row].needs_llm(explain)]:
            consultations = yield from self._prepare(
                [passages[r] for r in slow], [checks[r] for r in slow], [asked[r].method for r in slow], explain, True
            )
            lines = iter((yield from self._models.write([p for c in consultations for p in c.prompts], bulk=True)))
            for row, consultation in zip(slow, consultations, strict=True):
                try:
                    checks[row] = consultation.result(list(islice(lines, len(consultation.prompts))))
                except Unjudgeable as error:
                    results[row] = Failure.of(error)
        return [results.get(row) or checks[row] for row in range(len(requests))]

    def rewrite(self, request: Request) -> Generator[Event, None, None]:
        (sentence,) = self._text_verdict(request.model_copy(update={"unit": "sentence"}))[1].sentences
        (lines,) = yield from self._models.write([rewrite_prompt(sentence)])
        yield Reworded(rewrite=best_rewrite(sentence, lines, self.score, self._models.embedder))

    def score(self, sentence: str) -> float:
        """Of a sentence on its own. One that cannot be judged counts as biased."""
        try:
            return self._text_verdict(Request(text=sentence, unit="sentence"))[1].score
        except Unjudgeable:
            return 1

    def headline_score(self, headline: str) -> float:
        """As beside its article, where even two words get a verdict."""
        return judge(self._models.encoder, [Passage(headline, "sentence", [as_sentence(headline)])])[0].score

    def _text_verdict(self, request: Request) -> tuple[Passage, Check]:
        encoder = self._models.encoder
        passage = Passage.of(request, encoder.card.dated)
        return passage, judge(encoder, [passage])[0]

    def _prepare(
        self, passages: list[Passage], checks: list[Check], methods: list[Method | None], explain: bool, bulk: bool
    ) -> Generator[Waiting, None, list[Consultation]]:
        aligned = yield from align(self._models, passages, checks, Alignment.serving(self._models), bulk)
        return [
            Consultation(self._models, text, check, method or "combined", explain)
            for text, check, method in zip(aligned, checks, methods, strict=True)
        ]
