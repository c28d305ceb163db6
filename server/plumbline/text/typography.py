"""One spelling for typographic variants, so that the way a text was typeset cannot change its verdict."""

import re

from plumbline.text.spans import Edit, Rewritten, Span

INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x00"
_PLAIN = (
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys(INVISIBLE, "")
    | {"…": "..."}
)
_VARIANT = re.compile(rf"[{''.join(_PLAIN)}]|\s{{2,}}|[^\S ]|[\ud800-\udfff]")


def plain(text: str) -> Rewritten:
    """Straight quotes, single spaces, no invisible characters and no halves of surrogate pairs."""
    return Rewritten(text, (Edit(Span(*m.span()), _PLAIN.get(m[0], " ")) for m in _VARIANT.finditer(text)))
