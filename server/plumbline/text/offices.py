"""Who held which office when (Murayama et al.'s person-to-office look-up)."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from plumbline.errors import PlumblineError, explain_invalid
from plumbline.text.dates import LooseDate
from plumbline.text.tables import read_table

_POSITION_HELD, _OCCUPATION, _START_TIME, _END_TIME = "P39", "P106", "P580", "P582"


class Term(BaseModel, frozen=True):
    office: str
    start: LooseDate = date.min
    end: LooseDate = date.max
    party: str | None = None


class Holder(BaseModel, frozen=True):
    name: str
    first: str
    last: str
    nickname: str | None = None
    terms: list[Term] = []
    occupation: str | None = None

    def latest_term(self, day: date) -> Term | None:
        """The term that runs on `day`, or else the last one before it."""
        begun = [term for term in self.terms if term.start <= day]
        return max(begun, key=lambda term: (min(term.end, day), term.start), default=None)


class Offices:
    def __init__(self, holders: Iterable[Holder]) -> None:
        self._by_name: dict[str, list[Holder]] = defaultdict(list)
        for holder in holders:
            given = {holder.first, holder.nickname or holder.first}
            for name in {_key(name) for name in (holder.name, holder.last, *(f"{g} {holder.last}" for g in given))}:
                self._by_name[name].append(holder)

    def office(self, name: str, day: date) -> str | None:
        """The person's office on `day`, else their last one, else their occupation.

        Of namesakes, the one most recently in office is meant, and of those the one in the higher office.
        """
        holders = self._by_name.get(_key(name), [])
        if terms := [term for holder in holders if (term := holder.latest_term(day))]:
            return max(terms, key=lambda term: (min(term.end, day), _rank(term.office))).office
        return next((holder.occupation for holder in holders if holder.occupation), None)


def _key(name: str) -> str:
    """Without initials, case and punctuation."""
    return " ".join(re.findall(r"[^\W\d_]{2,}", name.lower()))


def _rank(office: str) -> int:
    return {"president": 3, "q11696": 3, "vice president": 2, "senator": 1}.get(office.lower(), 0)


def read_holders(path: Path) -> list[Holder]:
    """Rows with `terms`, a sheet with one term a row, or Wikidata entities, one a line."""
    holders: dict[str, Holder] = {}
    for row in read_table(path, required="name"):
        if row.problem:
            raise PlumblineError(f"{path.name}, row {row.number}: {row.problem}")
        cells = _from_wikidata(row.cells) if "claims" in row.cells else row.cells
        if cells is None:
            continue
        words = str(cells.get("name", "")).split() or [""]
        defaults = {"first": words[0], "last": words[-1], "terms": [cells] if "office" in cells else []}
        try:
            holder = Holder.model_validate(defaults | cells)
        except ValidationError as error:
            raise PlumblineError(f"{path.name}, row {row.number}: {explain_invalid(error)}") from error
        earlier = holders[holder.name].terms if holder.name in holders else []
        holders[holder.name] = holder.model_copy(update={"terms": earlier + holder.terms})
    return list(holders.values())


def _from_wikidata(entity: dict[str, Any]) -> dict[str, Any] | None:
    """Offices and occupations keep their item ids, as in the paper. An entity without an English name is skipped."""
    labels = entity.get("labels", {})
    if not (label := labels.get("en") or labels.get("mul")):
        return None
    terms = [
        {"office": office, **_times(claim.get("qualifiers", {}))}
        for claim in entity["claims"].get(_POSITION_HELD, [])
        if (office := _value(claim["mainsnak"], "id"))
    ]
    occupations = (_value(claim["mainsnak"], "id") for claim in entity["claims"].get(_OCCUPATION, []))
    return {"name": label["value"], "terms": terms, "occupation": next(filter(None, occupations), None)}


def _times(qualifiers: dict[str, Any]) -> dict[str, str]:
    # Wikidata writes an unknown month or day as 00. Times before the common era are left out.
    return {
        field: time[1:11].replace("-00", "-01")
        for field, key in (("start", _START_TIME), ("end", _END_TIME))
        if key in qualifiers and (time := _value(qualifiers[key][0], "time")) and time.startswith("+")
    }


def _value(snak: dict[str, Any], field: str) -> str | None:
    value: str | None = snak.get("datavalue", {}).get("value", {}).get(field)
    return value
