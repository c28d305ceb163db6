"""Whatever a file holds, its reader gives a result or a message."""

import gzip
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plumbline import PlumblineError
from plumbline.stance.propositions import proposition
from plumbline.text.dates import parse_date
from plumbline.text.labelled import read_judged
from plumbline.text.sentences import split_sentences
from plumbline.text.speakers import find_speakers
from plumbline.text.words import named_things

PIECES = [*'",;\t\n\r{}[]:\0', "text", "label", "1", "date", "sentences", "biased_words", "é", "\ufeff", "null"]
FILES = st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2), max_size=30).map(b"".join)
STARTS = st.sampled_from([b"", b"text,label,date,biased_words\n", b'{"text": "a", "label": 1, "biased_words": '])


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(STARTS, FILES, st.sampled_from(["a.csv", "a.jsonl", "a.jsonl.gz", "a.xlsx"]))
def test_a_table(tmp_path, start, rest, name):
    (tmp_path / name).write_bytes(gzip.compress(start + rest)[:40] if name.endswith(".gz") else start + rest)
    with suppress(PlumblineError):
        assert {row.label for row in read_judged(tmp_path / name)} <= {"biased", "neutral"}


@settings(max_examples=300)
@given(st.text("0123456789/-.:T+ MayZ", max_size=24))
def test_a_date(spelling):
    with suppress(ValueError):
        assert parse_date(parse_date(spelling).isoformat()) == parse_date(spelling)


@given(st.text())
def test_prose(text):
    sentences = split_sentences(text)
    assert all(index < len(sentences) for speaker in find_speakers(sentences) for index in speaker.sentences)
    assert all(named_things(text))
    assert len(proposition(text).statement) <= 3 * len(text)
