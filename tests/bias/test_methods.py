import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faults import endpoint, explained
from plumbline import PlumblineError, protocol
from plumbline.bias import combination
from plumbline.bias.alignment import Alignment, align
from plumbline.bias.consultation import classify
from plumbline.bias.descriptor import aspects_alone
from plumbline.bias.passage import Passage
from plumbline.bias.request import Request
from plumbline.bias.results import Explained, Fit, Judged, Weight
from plumbline.bias.verdict import judge
from plumbline.bias.vote import TEXTS, Indicator, IndicatorStore, save_indicators
from plumbline.models.catalogue import small_llm
from plumbline.models.choice import SHIPPED
from plumbline.models.encoder import Encoder
from plumbline.models.llm.prompt import Branch
from plumbline.records import outcome
from texts import BIASED, FACTS, NEUTRAL, RANTS, VOICES, long_report

CALM = {"Tone": "plain and factual.", "Sources": "official figures.", "Balance": "the figures.", "Examples": "a date."}
HOSTILE = {"Tone": "emotive and accusatory.", "Examples": "emotive language.", "Framing": "them in a negative light."}


def describing(lines):
    return endpoint(lambda opening: f"{opening} {lines.get(opening.partition(':')[0], 'the event as routine.')}")


def weight(value):
    return Weight(weight=value, centre=0, rows=10, text_f1=0, descriptor_f1=0, combined_f1=0)


@pytest.mark.parametrize("method", ["zero-shot", "vote", "descriptor"])
def test_a_method_gives_its_own_verdict_beside_the_texts(plumbline, method):
    check, text = plumbline.check(BIASED, method=method), plumbline.check(BIASED)
    assert (check.method, check.opinion.method, check.explanation) == (method, method, None)
    assert check.score == check.opinion.score == check.sentences[0].score != text.score
    assert check.opinion.text_verdict.score == text.score
    assert check.opinion.agrees == (check.label == text.label)


def test_five_indicators_vote_and_the_shipped_ones_hold_no_text(plumbline):
    check = plumbline.check(NEUTRAL, method="vote")
    voters = check.opinion.neighbours
    assert check.score == [voter.label for voter in voters].count("biased") / 5
    assert [voter.similarity for voter in voters] == sorted((voter.similarity for voter in voters), reverse=True)
    assert [(voter.text, voter.indicator) for voter in voters] == [(None, None)] * 5
    assert not (SHIPPED / "descriptor" / TEXTS).exists()


def test_the_voters_are_nearest_by_cosine_not_by_distance(tmp_path):
    vectors = np.array([[50, 1]] * 3 + [[1, 0.9]] * 5, np.float32)
    save_indicators(tmp_path, vectors, [Indicator(label="biased", text="far")] * 3 + [Indicator(label="neutral")] * 5)
    voters = IndicatorStore.load(tmp_path).nearest(np.array([1, 0], np.float32))
    assert [voter.text for voter in voters] == ["far", "far", "far", None, None]


def test_the_shipped_weights_stay_within_their_limit():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 60_000_000


def test_the_shipped_fit_is_for_the_shipped_models_and_prompts(make_core, tmp_path, monkeypatch):
    monkeypatch.setattr("plumbline.models.provision.Provision.gpu", None)
    fit = combination.find_fit(make_core(llm=str(small_llm(tmp_path).path)).models)
    assert fit, "A prompt or a shipped model changed. Refit with `plumbline calibrate`, as docs/thesis.md says."


def test_the_descriptor_classifier_reads_the_aspects():
    classifier = Encoder(SHIPPED / "descriptor")
    calm, hostile = ("Tone: The wording is " + lines["Tone"] for lines in (CALM, HOSTILE))
    assert classify(classifier, calm) < 0.5 < classify(classifier, hostile)


@given(st.lists(st.sampled_from(["Tone: It is", "calm", "sharp", "\n", "1.", "the mayor"]), min_size=1).map(" ".join))
def test_nothing_that_states_the_label_reaches_the_classifier(aspects):
    def indicator(label, remark):
        return f"Output: [{label}] This text {remark}:\nTone: {aspects} {label.lower()}\nOverall, it {remark}."

    biased = aspects_alone([indicator("Biased", "exhibits bias")])
    assert biased == aspects_alone([indicator("Neutral", "is impartial")])
    assert biased == " ".join(f"Tone: {aspects}".split())


def test_an_explanation_brings_the_text_verdict_first_and_the_combined_one_last(plumbline):
    *events, last = plumbline.explain(RANTS[1])
    first, final = (event.check for event in events if isinstance(event, Judged))
    assert (first.method, final.method, type(last)) == ("text", "combined", Explained)
    assert (final.opinion.weight, final.score) == (None, first.score)
    assert plumbline.check(RANTS[1], explain=True, method="text").opinion is None


def test_a_fit_holds_for_its_own_llm_and_settings_alone(make_core):
    with describing(CALM) as llm:
        core = make_core(llm=llm.url)
        second = explained(core, BIASED)
        assert (second.label, second.opinion.label, second.opinion.agrees) == ("biased", "neutral", False)
        combination.save_fit(core.models, Fit(llm="scripted", weights={"sentence": weight(50)}))
        check = explained(core, BIASED)
        assert (check.label, check.sentences[0].label, check.opinion.weight) == ("neutral", "neutral", 50)
        assert check.explanation.overall.endswith("makes the sentence neutral.")
        assert explained(core, BIASED, before=FACTS[0]).opinion.weight is None
        core.close()
        for other in ({"llm_model": "another"}, {"tau": 0.3}):
            changed = make_core(llm=llm.url, home=core.models.settings.home, **other)
            assert explained(changed, BIASED).opinion.weight is None
            changed.close()


@given(st.integers(0, 1000), st.sampled_from([0, 3]))
def test_a_fitted_weight_never_costs_macro_f1_and_finds_a_telling_descriptor(seed, telling):
    chance = np.random.default_rng(seed)
    truth = chance.random(200) < 0.5
    text, descriptor = (1 / (1 + np.exp(-(gap * (truth - 0.5) + chance.normal(size=200)))) for gap in (1, telling))
    fitted = combination.fit_weight(text, descriptor, truth)
    assert fitted.combined_f1 >= fitted.text_f1
    assert (fitted.weight > 0.7) == bool(telling)


def test_calibration_needs_both_labels(plumbline):
    with pytest.raises(PlumblineError, match="5 biased and 5 neutral"):
        plumbline.calibrate({"text": text, "label": "Biased"} for text in RANTS * 3)


@pytest.mark.parametrize(
    ("line", "biased"),
    [("It is biased=0.2500 neutral=0.7500", 0.25), ("It is **Biased**.", 1), ("It is not biased but neutral", 0)],
)
def test_a_choice_is_read_with_or_without_probabilities(line, biased):
    assert Branch(choices=("biased", "neutral")).chances(line)["biased"] == biased


def test_a_zero_shot_answer_without_a_label_fails_its_own_row_alone(make_core):
    rows = [{"text": BIASED, "method": "zero-shot"}, {"text": BIASED}]
    with endpoint(lambda opening: "I cannot say.") as llm:
        refused, judged = make_core(llm=llm.url).call(protocol.CHECK_BATCH, protocol.BatchBody(rows=rows)).results
    assert (refused.code, judged.label) == ("unjudgeable", "biased")


def question(models, request, **changes):
    passages = [Passage.of(request)]
    how = Alignment(**{"tau": 0.4, "budget": 400} | changes)
    return outcome(align(models, passages, judge(models.encoder, passages), how, False))[0].question


def test_the_remedies_mark_the_sentence_and_add_a_neighbour_by_its_names(make_core):
    models = make_core().models
    target, named, other = "The toll angered Okafor.", "Okafor bakes lemon cake.", "The Monday rain was heavy."
    request = Request(text=target, before=named, after=other)
    assert question(models, request, tau=0.9, by_names=False) == f"Sentence: {target}"
    assert (
        question(models, request, tau=0.9, by_names=True) == f"Context, not to be judged: {named}\nSentence: {target}"
    )
    assert question(models, request, tau=-1, marked=False) == f"Sentence: {named} {target} {other}"


def test_a_balanced_reduction_keeps_each_speaker_and_says_what_is_left_out(make_core):
    with endpoint(lambda opening: f"{opening} 1.") as llm:
        models, request = make_core(llm=llm.url).models, Request(text=long_report(60))
        balanced, plain = (question(models, request, balanced=value) for value in (True, False))
    assert [voice.split()[-1] in balanced for voice in VOICES] == [True] * 3
    assert not all(voice.split()[-1] in plain for voice in VOICES)
    assert ["Left out for length" in text for text in (balanced, plain)] == [True, False]


def test_what_the_llm_wrote_is_not_written_again_by_a_later_run(make_core, tmp_path):
    first, second = (make_core(llm_cache=tmp_path / "cache") for _ in range(2))
    assert explained(first, BIASED) == explained(second, BIASED)
    assert (first.models.llm.tokens_written > 0, second.models.llm.tokens_written) == (True, 0)
