import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from plumbline import measures
from plumbline_export.real_pages import in_place, shingle_f1
from plumbline_export.swaps import OTHER_SIDE, swap


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=2))
def test_measures_agree_with_scikit_learn(pairs):
    truth, said = zip(*pairs, strict=True)
    assume(len(set(truth)) == len(set(said)) == 2)
    counts = np.array([measures.confusion([t], [s]) for t, s in pairs])
    assert measures.macro_f1(counts) == pytest.approx(metrics.f1_score(truth, said, average="macro"))
    assert measures.mcc(counts) == pytest.approx(metrics.matthews_corrcoef(truth, said))
    assert measures.precision(counts) == pytest.approx(metrics.precision_score(truth, said))
    assert measures.accuracy(counts) == pytest.approx(metrics.accuracy_score(truth, said))


def test_calibration_error_on_a_hand_computed_case():
    rows = np.array([[0.9, 1], [0.9, 0], [0.2, 0], [0.2, 0]])
    assert measures.calibration_error(rows) == pytest.approx(0.5 * 0.4 + 0.5 * 0.2)


def test_names_are_swapped_both_ways_at_once():
    assert swap("Donald Trump told Biden's Democrats", OTHER_SIDE) == "Joe Biden told Trump's Republicans"


def test_a_highlight_that_is_one_letter_off_is_not_in_place():
    assert (
        in_place(["One two.", "Say “hi” now.", "Three."], ["Title", "One two.", "Say ", "“hi”", " now.", "hree."]) == 2
    )
    assert shingle_f1("a b c d e", "a b c d x") == 0.5
