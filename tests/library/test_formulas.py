from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plumbline.library.balance import balance, is_controversy, merge_subtopics, outlet_sides, ratio
from plumbline.library.copies import CAREFUL, PAPERS, group_copies, prints_of, representatives
from plumbline.library.reading import is_usable
from plumbline.library.topics import Keywords, find_topics
from plumbline.models.embeddings import unit


def test_r_on_a_hand_computed_case():
    # a: 2 against, 1 for. b: 1 against. c: 1 for. d: a tie. So r = (3 for × 2 outlets) / (4 against × 1 outlet).
    outlets, polarities = list("aaabcddc"), [-1, -1, 1, -1, 1, 1, -1, 0]
    assert outlet_sides(outlets, polarities) == {"a": -1, "b": -1, "c": 1}
    assert (ratio(outlets, polarities), balance(1.5), balance(0.5)) == (1.5, pytest.approx(2 / 3), 0.5)
    assert ratio(list("ab"), [-1, 0]) is None


@pytest.mark.parametrize(("r", "found"), [(0.5486, False), (0.8340, True), (0.8034, True), (0.5416, False)])
def test_the_threshold_gives_the_papers_table_5(r, found):
    assert is_controversy(r, 0.8) is found is is_controversy(1 / r, 0.8)
    assert not is_controversy(None, 0)


def test_algorithm_3_on_a_hand_computed_case():
    # p is 1, −1, 0.5, −0.25 and 0. A group is set aside from 16 / 2 = 8 sentences on.
    subtopics = [[-1, -1], [1, 1], [-1, -1, 0, 0], [1, 0, 0, 0], [1, -1, 0, 0]]
    assert [sorted(group) for group in merge_subtopics(subtopics, 2)] == [[2, 3], [0, 1, 4]]


@given(st.lists(st.lists(st.integers(-1, 1), min_size=1, max_size=9), min_size=1, max_size=12), st.integers(1, 6))
def test_algorithm_3_loses_no_subtopic(subtopics, parts):
    assert sorted(topic for group in merge_subtopics(subtopics, parts) for topic in group) == list(
        range(len(subtopics))
    )


def test_algorithms_1_and_2_on_a_hand_computed_case():
    # wire is in three groups, b in two, a and c in one; wire leads two groups, and b one.
    groups, sites = [0, 0, 1, 1, 2, 3, 3], ["a", "wire", "b", "wire", "wire", "c", "b"]
    assert representatives(groups, sites) == ([1, 3, 4, 6], ["wire", "b"])


def long(number):
    return f"Here is the long sentence that has the number {number} in it"


def article(numbers):
    return prints_of(". ".join([*map(long, numbers), "Short", "No", "Yes"]))


@given(st.lists(st.sets(st.integers(0, 7), min_size=1, max_size=4), min_size=2, max_size=8))
def test_copies_are_those_that_comparing_all_pairs_finds(articles):
    groups, expected = (
        group_copies([None] * len(articles), list(map(article, articles)), PAPERS),
        list(range(len(articles))),
    )
    for (i, one), (j, other) in combinations(enumerate(articles), 2):
        if len(one & other) >= min(len(one), len(other)):
            expected = [expected[i] if group == expected[j] else group for group in expected]
    assert [[a == b for a in groups] for b in groups] == [[a == b for a in expected] for b in expected]


def test_by_default_a_notice_or_a_short_title_makes_no_copy_and_an_advert_hides_none():
    prints = list(map(article, [[0], [0, 1, 2, 3, 4], [0, 1, 2, 3, 5], [0, 6, 7, 8], [9]]))
    titles = ["Opinion", "Council votes for the toll", None, "Opinion", "Council Votes for the Toll!"]
    assert group_copies(titles, prints, CAREFUL).tolist() == [0, 1, 1, 2, 1]


def test_the_very_same_text_is_a_copy_however_short():
    assert group_copies([None] * 3, list(map(article, [[0], [1], [0]])), CAREFUL).tolist() == [0, 1, 0]


def test_a_sentence_needs_ten_tokens_and_a_verb():
    texts = [
        "The mayor won the vote on the toll today.",
        "The mayor won.",
        "A map of the old city, the port and the bay.",
    ]
    assert list(map(is_usable, texts)) == [True, False, False]


@given(st.integers(0, 50))
def test_planted_topics_are_found_and_every_sentence_has_one(seed):
    chance = np.random.default_rng(seed)
    planted = np.repeat(np.arange(3), 60)
    topics = find_topics(unit(np.eye(32)[planted] + chance.normal(0, 0.03, (180, 32))), lower_size=15, upper=3)
    uppers = [sorted(np.concatenate([topics.lower[lower] for lower in upper])) for upper in topics.upper]
    assert sorted(uppers) == np.arange(180).reshape(3, 60).tolist()


def test_keywords_are_what_sets_a_topic_apart():
    sentences = ["The city raised tolls.", "The city toll is high.", "The city school shut.", "A city school opened."]
    assert Keywords(sentences).of(np.array([2, 3]), 1) == ["school"]
