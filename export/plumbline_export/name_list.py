"""Building the list of names that a model is blind to."""

import re
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from plumbline.text.names import NameList
from plumbline.text.offices import Holder

# A name is a common word when the texts have it in lower case this often for each capitalised use.
_COMMON_RATIO = 0.2
_PLACES = {
    *("austin", "chad", "charlotte", "cleveland", "dallas", "ferguson", "hill", "holland", "houston", "israel"),
    *("jordan", "lincoln", "madison", "richmond", "san", "virginia", "washington", "york"),
}
_PART = re.compile(r"(?:[od]')?[^\W\d_]{2,}")


def build_name_list(holders: Iterable[Holder], texts: Iterable[str]) -> NameList:
    given: set[str] = set()
    surnames: set[str] = set()
    for holder in holders:
        given.update(_PART.findall(f"{holder.first} {holder.nickname or ''}".lower()))
        surnames.update(_PART.findall(holder.last.lower()))
    for line in files(__package__).joinpath("politicians.txt").read_text("utf-8").lower().splitlines():
        if not line.startswith("#"):
            *first, last = line.split()
            given.update(first[:1])
            surnames.update([*first[1:], last])
    counts = Counter(word for text in texts for word in re.findall(r"[^\W\d_]+", text))
    common = {name for name in given | surnames if counts[name] > 1 + _COMMON_RATIO * counts[name.capitalize()]}
    return NameList(given=frozenset(given), surnames=frozenset(surnames), common=frozenset(common | _PLACES))
