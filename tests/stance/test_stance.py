import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commands import run
from plumbline import PlumblineError
from plumbline.cli.main import main
from plumbline.models.card import StanceFit
from plumbline.stance.judging import Evidence, decide
from plumbline.stance.propositions import proposition
from texts import ANTI_CASINO, CASINO_ARTICLE, CASINOS, OFF_TOPIC, PRO_CASINO


def opinions(plumbline, topic):
    return [sentence.opinion for sentence in plumbline.stance(topic, CASINO_ARTICLE).sentences]


def test_sentences_are_sorted_into_sides_with_and_without_evidence(plumbline):
    result = plumbline.stance(CASINOS, CASINO_ARTICLE)
    assert [s.opinion for s in result.sentences] == ["for", "for", "against", "against", "none"]
    assert [s.verdict for s in result.sentences] == ["for", "other", "against", "other", "other"]
    assert [s.relevant for s in result.sentences] == [True] * 4 + [False]
    assert list(result.tally.model_dump().values()) == [1, 1, 1, 1, 2]
    assert all(CASINO_ARTICLE[s.start : s.end] == s.text for s in result.sentences)


@pytest.mark.parametrize("opposite", ["The city shouldn’t allow casinos.", "The city should ban casinos"])
def test_the_opposite_proposition_swaps_the_sides(plumbline, opposite):
    assert opinions(plumbline, opposite) == ["against", "against", "for", "for", "none"]


def test_without_a_proposition_only_claims_are_found(plumbline):
    sentences = plumbline.stance(None, CASINO_ARTICLE).sentences
    assert [s.text for s in sentences if s.checkable] == [PRO_CASINO[0], ANTI_CASINO[0]]
    assert {(s.relevant, s.opinion, s.verdict) for s in sentences} == {(None, "none", "other")}


@pytest.mark.parametrize(("relevant", "checkable", "opinion"), list(product([0, 1], [0, 1], range(3))))
def test_the_papers_rule(relevant, checkable, opinion):
    evidence = Evidence(checkable - 0.5, relevant - 0.5, np.eye(3)[opinion])
    expected = ["against", "for", "other"][opinion] if relevant and checkable else "other"
    assert decide(evidence, StanceFit(whole=True)).verdict == expected


@pytest.mark.parametrize(
    ("typed", "statement", "negated"),
    [
        ("We must never build it.", "We must build it", True),
        ("Nuclear power isn't safe", "Nuclear power is safe", True),
        ("It is not true that we cannot pay", "We can pay", False),
        ("There should be no toll", "There should be toll", True),
        ("People who do not vote should pay", "People who do not vote should pay", False),
        ("People who do not vote should not pay", "People who do not vote should pay", True),
        ("Shouldn't alcohol be banned?", "Alcohol should be banned", False),
        ("Should we ban it?", "We should ban it", False),
        ("カジノを導入するべきではない。", "カジノを導入するべきである", True),
    ],
)
def test_a_proposition_loses_its_negation(typed, statement, negated):
    assert proposition(typed) == (statement, negated)


@given(st.lists(st.sampled_from(["taxes", "cut", "the", "Ohio", "ban", "all"]), min_size=1).map(" ".join))
def test_not_changes_the_sign_and_nothing_else(words):
    plain, negated = proposition(f"Ohio should {words}"), proposition(f"Ohio should not {words}")
    assert (negated.statement, negated.negated) == (plain.statement, not plain.negated)


def test_another_language_is_refused_with_the_way_to_a_model(plumbline):
    with pytest.raises(PlumblineError, match="make train ROLE=stance"):
        plumbline.stance("カジノを導入するべきである", "私はカジノの導入に反対です。")


def test_the_commands(stocked_home, tmp_path):
    home, rows = stocked_home(), tmp_path / "rows.csv"
    rows.write_text(f"Topic;Text\n{CASINOS};{ANTI_CASINO[0]}\n{CASINOS};\n{CASINOS};{OFF_TOPIC}\n")
    first, failed, last = map(json.loads, run(main, "stance", "--batch", rows, "--home", home).splitlines())
    assert [first[key] for key in ("relevant", "checkable", "opinion", "verdict")] == [True, True, "against", "against"]
    assert (failed["error"], last["verdict"]) == ('"text" is missing.', "other")
    assert f"For, with evidence: 1 of 5\n  - {PRO_CASINO[0]}" in run(
        main, "stance", CASINOS, CASINO_ARTICLE, "--home", home
    )
