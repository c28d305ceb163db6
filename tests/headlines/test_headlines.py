import json
from itertools import cycle
from typing import get_args

import pytest

from commands import run
from faults import endpoint
from plumbline.cli.main import main
from plumbline.headlines.ranking import rank
from plumbline.headlines.records import Article, HeadlineRequest, Ranker
from plumbline.headlines.writing import candidates
from plumbline.protocol import HEADLINES
from texts import FACTS, PLAIN_ARTICLE, RANTS, VOICES

STORY = "\n\n".join([*FACTS, *VOICES])


def test_headlines_are_about_the_subject_and_show_their_sentence(plumbline):
    result = plumbline.headlines(STORY, about="drivers", title=RANTS[0])
    assert result.headlines
    assert result.original.bias > 0.5
    assert [h.score for h in result.headlines] == sorted((h.score for h in result.headlines), reverse=True)
    for headline in result.headlines:
        assert "driver" in headline.text.lower()
        assert (STORY[headline.start : headline.end], headline.generated) == (headline.evidence, True)


def test_the_main_subjects_are_offered(plumbline):
    assert {"bridge", "toll"} <= {word for subject in plumbline.subjects(STORY) for word in subject.split()}


def test_a_subject_that_the_article_lacks_gets_a_message_and_wakes_no_llm(make_core):
    with endpoint() as llm:
        result = make_core(llm=llm.url).call(HEADLINES, HeadlineRequest(text=STORY, about="volcano"))
    assert (result.headlines, llm.requests) == ([], [])
    assert "does not mention “volcano”" in result.message


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Headline: Drivers to pay two dollars from 1 March.", True),
        ('**Headline:** "Eastmere drivers face a toll"', True),
        ("Headline: Drivers to pay 5 dollars", False),
        ("Headline: Drivers to pay nine dollars", False),
        ("Headline: Drivers in Paris face a toll", False),
        ("Headline: Biden tells drivers to pay", False),
        ('Headline: Drivers call the toll "theft"', False),
        ("Headline: Drivers will have to pay for the", False),
        ("Headline: Buses will not be charged", False),
    ],
)
def test_a_candidate_with_a_name_or_number_that_the_article_lacks_is_dropped(line, kept):
    assert bool(candidates([line], Article(text=PLAIN_ARTICLE), "drivers")) == kept


@pytest.mark.parametrize("ranker", get_args(Ranker))
def test_each_ranker_puts_the_supported_headline_first(make_core, ranker):
    lines = ["Lemon cake wins the baking prize", "Inspection found corrosion in the bridge's piers"]
    ranked = rank(lines, FACTS, ranker, make_core().models.embedder)
    assert [index for index, *_ in ranked] == ([0, 1] if ranker == "none" else [1, 0])
    assert {index: sentence for index, _, sentence in ranked}[1] == 4


def test_the_neutral_headline_is_never_a_biased_one(make_core):
    with endpoint(lambda opening: "Headline: The disastrous toll is an outrageous, shameless cash grab") as llm:
        result = make_core(llm=llm.url).call(HEADLINES, HeadlineRequest(text=STORY, about="toll"))
    assert (len(result.headlines), result.neutral) == (1, None)


def test_a_headline_that_contradicts_its_sentence_gives_way(make_core):
    lines = cycle(["Buses and ambulances will be charged", "No charge for buses"])
    with endpoint(lambda opening: f"Headline: {next(lines)}") as llm:
        result = make_core(llm=llm.url).call(HEADLINES, HeadlineRequest(text=STORY, about="buses"))
    assert [headline.text for headline in result.headlines] == ["No charge for buses"]


def test_the_command(server):
    printed = run(main, "headlines", STORY, "--about", "drivers", "--json", "--home", server.home)
    assert {"text", "score", "evidence"} <= json.loads(printed)["headlines"][0].keys()
