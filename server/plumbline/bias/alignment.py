"""Granularity alignment (the thesis, section 3.3): what the LLM is shown of a sentence or an article."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from plumbline.bias.expansion import expand
from plumbline.bias.passage import Passage
from plumbline.bias.reduction import BUDGET_ON_CPU, BUDGET_ON_GPU, opening, shortlist
from plumbline.bias.results import Check
from plumbline.models.llm.prompting import as_data
from plumbline.models.llm.status import Waiting
from plumbline.models.suite import Models
from plumbline.text.sentences import LONGEST_SENTENCE, Sentence
from plumbline.text.speakers import Speaker, find_speakers


@dataclass(frozen=True)
class Alignment:
    """The defaults are what readers get. Experiments vary them."""

    tau: float
    # Characters: what a reduction aims at, or where an article that is not reduced is cut.
    budget: int
    reduced: bool = True
    # The remedies for the thesis's own failures: a neighbour is set apart from the sentence to be judged (4.3.3),
    marked: bool = True
    # a reduction keeps every speaker and says what it left out (4.4.3),
    balanced: bool = True
    # and a neighbour also joins when it shares a name (5.2).
    by_names: bool = False

    @classmethod
    def serving(cls, models: Models) -> "Alignment":
        roomy = models.provision.usable_gpu or models.settings.endpoint
        return cls(models.settings.tau, BUDGET_ON_GPU if roomy else BUDGET_ON_CPU)


@dataclass(frozen=True)
class Aligned:
    passage: Passage
    # A sentence with the neighbours that joined it, or what is kept of an article.
    read: list[Sentence]
    speakers: list[Speaker]
    # The same as the text of a prompt.
    question: str


def align(
    models: Models, passages: Sequence[Passage], checks: Sequence[Check], how: Alignment, bulk: bool
) -> Generator[Waiting, None, list[Aligned]]:
    yield from models.await_llm()
    aligned = []
    for passage, check in zip(passages, checks, strict=True):
        speakers = find_speakers(passage.sentences)
        if passage.unit == "sentence":
            read = expand(passage, lambda: models.embedder, how.tau, how.by_names)
        elif not how.reduced:
            read = opening(passage.sentences, how.budget)
        else:
            listed, answer = shortlist(check, speakers if how.balanced else [], how.budget), ""
            if listed.candidates:
                ((answer,),) = yield from models.write([listed.prompt(passage)], bulk)
            read = [passage.sentences[index] for index in listed.kept(answer)]
        aligned.append(Aligned(passage, read, speakers, _question(passage, read, speakers, how)))
    return aligned


def _question(passage: Passage, read: Sequence[Sentence], speakers: Sequence[Speaker], how: Alignment) -> str:
    def joined(sentences: Sequence[Sentence]) -> str:
        return " ".join(as_data(sentence.text) for sentence in sentences)

    if passage.unit == "sentence":
        judged = passage.sentences if how.marked else read
        fields = {"Context, not to be judged": joined([s for s in read if s not in judged]), "Sentence": joined(judged)}
    else:
        left_out = len(passage.sentences) - len(read)
        notes = {
            "Speakers in the whole article": str(len(speakers)),
            "Left out for length": f"{left_out} of {len(passage.sentences)} sentences" * bool(left_out),
        }
        headline = joined([passage.headline])[:LONGEST_SENTENCE] if passage.headline else ""
        fields = (notes if how.balanced else {}) | {"Headline": headline, "Article": joined(read)}
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)
