import pytest
from hypothesis import given
from hypothesis import strategies as st

from plumbline.errors import TooLarge, Unjudgeable
from plumbline.records import MOST_CHARACTERS
from texts import BIASED, FACTS, NEUTRAL, PLAIN_ARTICLE, RANTS, SLANTED_ARTICLE


def test_a_loaded_sentence_is_biased_by_its_wording_and_a_plain_one_is_not(plumbline):
    loaded, plain = plumbline.check(BIASED), plumbline.check(NEUTRAL)
    assert (loaded.label, loaded.unit, loaded.sentences[0].kind) == ("biased", "sentence", "wording")
    assert {"reckless", "disastrous"} <= {word.text for word in loaded.sentences[0].words}
    assert (plain.label, plain.borderline, plain.sentences[0].words) == ("neutral", False, [])


def test_an_article_names_the_sentences_that_drove_its_verdict(plumbline):
    slanted = plumbline.check(SLANTED_ARTICLE)
    assert (slanted.label, slanted.unit, len(slanted.drivers)) == ("biased", "article", 3)
    assert all(slanted.sentences[index].text in RANTS for index in slanted.drivers)
    assert plumbline.check(PLAIN_ARTICLE).label == "neutral"


def test_a_short_report_with_several_blatant_sentences_leans_but_one_is_not_enough(plumbline):
    assert [plumbline.check(" ".join(FACTS + RANTS[:count])).label for count in (1, 3)] == ["neutral", "biased"]


def test_the_headline_counts(plumbline):
    calm, shrill = (plumbline.check(PLAIN_ARTICLE, title=title) for title in ("Council approves bridge toll", RANTS[3]))
    assert shrill.score > calm.score
    assert (calm.headline.label, shrill.headline.label) == ("neutral", "biased")


def test_reporting_an_insult_is_not_insulting(plumbline):
    quoted = [f"“{rant[:-1]},” Ferrante said." for rant in RANTS[:4]]
    reported = plumbline.check("\n\n".join(FACTS[:4] + quoted))
    assert [sentence.quoted for sentence in reported.sentences] == [False] * 4 + [True] * 4
    assert "wording" not in [sentence.kind for sentence in reported.sentences]
    assert (reported.label, plumbline.check("\n\n".join(FACTS[:4] + RANTS[:4])).label) == ("neutral", "biased")
    assert plumbline.check(quoted[0]).label == "neutral"


def test_a_sentence_scores_the_same_in_its_article_between_its_neighbours_and_selected(plumbline):
    article = plumbline.check(SLANTED_ARTICLE)
    before, middle, after = article.sentences[:3]
    between = plumbline.check(middle.text, before=before.text, after=after.text)
    selected = plumbline.check(SLANTED_ARTICLE, selection={"start": middle.start + 5, "end": middle.start + 9})
    assert between.score == selected.score == middle.score
    assert selected.sentences == [middle]


@pytest.mark.parametrize("form", ["{} and the {} pushed a costly plan on Monday.", "Critics mocked {}'s {} allies."])
def test_who_is_named_changes_no_score(plumbline, form):
    sides = [("Donald Trump", "Republicans"), ("Biden", "Democrats"), ("Nancy Pelosi", "GOP")]
    assert len({plumbline.check(form.format(*side)).score for side in sides}) == 1


def test_typography_changes_no_score(plumbline):
    plain = 'The mayor\'s so-called "reform" is a reckless giveaway.'
    typeset = "The\xa0mayor’s so-called “reform” is a reck\xadless giveaway."
    assert plumbline.check(plain).score == plumbline.check(typeset).score


@given(
    st.lists(st.sampled_from([*FACTS, *RANTS, "🌉👩‍👩‍👧 It rained all day long."]), min_size=2, max_size=6),
    st.sampled_from([" ", "\r\n\r\n"]),
)
def test_offsets_count_code_points_in_the_text_as_given(plumbline, sentences, gap):
    text = "  " + gap.join(sentences)
    for sentence in plumbline.check(text).sentences:
        assert all(text[part.start : part.end] == part.text for part in (sentence, *sentence.words))
        assert sentence.borderline == (abs(sentence.score - 0.5) < 0.1)


def test_a_row_scores_the_same_alone_and_in_a_batch(plumbline):
    texts = [BIASED, SLANTED_ARTICLE, NEUTRAL]
    assert list(plumbline.check_rows({"text": text} for text in texts)) == [plumbline.check(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too short"),
        ("Wow, 12!", "too short"),
        ("Le gouvernement a présenté son budget.", "English"),
        ("予算案を承認した。", "English"),
    ],
)
def test_a_guess_is_refused(plumbline, text, reason):
    with pytest.raises(Unjudgeable, match=reason):
        plumbline.check(text)


@pytest.mark.parametrize("text", ["a" * (MOST_CHARACTERS + 1), "Go on.\n\n" * 20_001], ids=["characters", "sentences"])
def test_a_text_past_a_limit_is_refused(plumbline, text):
    with pytest.raises(TooLarge):
        plumbline.check(text)
