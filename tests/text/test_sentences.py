import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plumbline.text.language import is_english
from plumbline.text.sentences import LONGEST_SENTENCE, as_sentence, split_sentences
from plumbline.text.spans import WORD, Span
from plumbline.text.speakers import find_speakers
from plumbline.text.typography import plain
from texts import FACTS, VOICES

prose = st.lists(
    st.sampled_from(
        [*["Mr.", "The", "vote", "🌉", "é", "failed", "U.S.", "?", "!", "“", "”", '"', "'", "…", "\xad"], *" \n\t\xa0"]
    )
).map("".join)


@given(prose | st.text())
def test_sentences_are_ordered_slices_that_lose_no_word(text):
    sentences = split_sentences(text)
    assert all(sentence.span.of(text) == sentence.text for sentence in sentences)
    assert all(a.span.end <= b.span.start for a, b in pairwise(sentences))
    assert "".join(c for s in sentences for c in s.text if c.isalnum()) == "".join(filter(str.isalnum, text))


@given(prose)
def test_a_plain_word_leads_back_to_itself(text):
    tidy = plain(text)
    for word in WORD.finditer(tidy.text):
        assert plain(tidy.to_source(Span(*word.span())).of(text)).text == word[0]


def test_hard_wrapped_paragraphs_split_like_unwrapped_ones():
    wrapped = textwrap.fill(" ".join(FACTS), 60).replace("\n", "\r\n")
    assert [" ".join(s.text.split()) for s in split_sentences(wrapped)] == FACTS


def test_a_quotation_of_several_sentences_is_split_and_each_part_is_quoted():
    sentences = split_sentences("She was blunt. “They lied to us all. They will lie again,” she said.")
    assert [sentence.quoted for sentence in sentences] == [False, True, True]


def test_the_text_before_tells_that_a_quotation_is_open():
    assert as_sentence("They will lie again and again.”", before="“They lied to us all.").quoted
    assert not as_sentence("The 12\" pipe isn't the workers' fault.").quotations


def test_a_text_without_full_stops_is_cut_into_readable_pieces():
    assert max(len(s.text) for s in split_sentences("word " * 20_000 + "x" * 5000)) <= LONGEST_SENTENCE


@pytest.mark.parametrize(
    ("text", "english"),
    [
        (FACTS[0], True),
        ("Macron meets Scholz in Berlin", True),
        ("TRUMP SLAMS BIDEN OVER BORDER", True),
        ("Die Regierung hat am Dienstag den Haushalt beschlossen.", False),
        ("El gobierno aprobó el presupuesto.", False),
        ("政府は火曜日に予算案を承認した。", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) is english


def test_speakers_are_found_once_each_and_not_inside_quotations():
    text = " ".join([*VOICES, "Whitlock added that “Jones said nothing.” He said no more, according to police."])
    speakers = find_speakers(split_sentences(text))
    assert [speaker.name for speaker in speakers] == ["Dana Whitlock", "Marco Ferrante", "Priya Raman", "police"]
    assert speakers[0].sentences == (0, 3)
