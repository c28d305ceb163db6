"""Putting a proposition in the form that the classifier learnt: a statement, without a negation."""

import re
from typing import NamedTuple

from plumbline.text.typography import plain

_AUXILIARY = r"(?:should|must|ought|will|would|could|can|may|is|are|was|were|has|have|do|does|did|need)"
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "should not"}
# "Shouldn't we ban it?" asks whether we should.
_QUESTION = re.compile(rf"^({_AUXILIARY})(?: not)? (?:(we|you|i|it|they|there) |(.+?) (?=be ))?", re.IGNORECASE)
_DENIAL = re.compile(r"^it(?: is|'s) (?:not true|false|not the case) that ", re.IGNORECASE)
# Only the main verb's: "People who do not vote should pay" is not negated.
_NEGATION = re.compile(r"^((?:(?!\b(?:who|that|which|if|when|because)\b).)*?) (?:not(?! only)|never)\b", re.IGNORECASE)
_MODAL_NEGATION = re.compile(r"^(.*?\b(?:should|must|ought)) (?:not(?! only)|never)\b", re.IGNORECASE)
_NO_ONE = re.compile(r"^no(?:body| one)\b", re.IGNORECASE)
_NO = re.compile(r"^(there (?:\w+ )?(?:be|is|are) |)no ", re.IGNORECASE)
_JAPANESE = re.compile(r"べき(?:で|じゃ)は?(?:ない|ありません)")


class Proposition(NamedTuple):
    statement: str
    # A sentence for the statement is against what the reader typed.
    negated: bool


def proposition(typed: str) -> Proposition:
    text = " ".join(plain(typed).text.split()).rstrip(".?!。")
    text = re.sub("|".join(_CONTRACTIONS), lambda match: _CONTRACTIONS[match[0].lower()], text, flags=re.IGNORECASE)
    text = _QUESTION.sub(_as_statement, re.sub(r"n't\b", " not", text))
    negations = 0
    for patterns in (
        [(_DENIAL, "")],
        [(_NO_ONE, "people"), (_NO, r"\1")],
        [(_MODAL_NEGATION, r"\1"), (_NEGATION, r"\1"), (_JAPANESE, "べきである")],
    ):
        if found := next((pair for pair in patterns if pair[0].search(text)), None):
            text, negations = found[0].sub(found[1], text, count=1), negations + 1
    return Proposition(text[:1].upper() + text[1:], negations % 2 == 1)


def _as_statement(question: re.Match[str]) -> str:
    subject = question[2] or question[3]
    return f"{subject} {question[1].lower()} " if subject else ""
