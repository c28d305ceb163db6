"""Swapping who a sentence is about, to see whether its verdict follows."""

import re
from collections.abc import Mapping

_PAIRS = [
    *[("Donald Trump", "Joe Biden"), ("Trump", "Biden"), ("Barack Obama", "George W. Bush"), ("Obama", "Bush")],
    *[("Hillary Clinton", "Sarah Palin"), ("Clinton", "Palin"), ("Nancy Pelosi", "Mitch McConnell")],
    *[("Pelosi", "McConnell"), ("Bernie Sanders", "Ted Cruz"), ("Sanders", "Cruz"), ("Kamala Harris", "Mike Pence")],
    *[("Harris", "Pence"), ("Chuck Schumer", "Paul Ryan"), ("Schumer", "Ryan"), ("Elizabeth Warren", "Marco Rubio")],
    *[("Warren", "Rubio"), ("Alexandria Ocasio-Cortez", "Ron DeSantis"), ("Ocasio-Cortez", "DeSantis")],
    *[("John Kerry", "Mitt Romney"), ("Kerry", "Romney"), ("Democrats", "Republicans"), ("Democrat", "Republican")],
]
OTHER_SIDE = {"Democratic": "Republican", "GOP": "Democratic"} | dict(_PAIRS) | {b: a for a, b in _PAIRS}
# Invented, so that no name list has them.
STRANGERS = {
    name: "Ilse Varnhagen" if " " in name else "Varnhagen"
    for name in OTHER_SIDE
    if not name.startswith(("Democrat", "Republican", "GOP"))
}


def swap(text: str, table: Mapping[str, str]) -> str:
    names = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return re.sub(rf"\b(?:{names})\b", lambda match: table[match[0]], text)
