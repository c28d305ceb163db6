"""Dates as people spell them."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import BeforeValidator


def parse_date(value: object) -> date:
    """A bare year means its middle. A date such as 01/02/2024, which reads two ways, is refused."""
    from dateutil import parser

    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    text = str(value).strip().removesuffix(".0").removeprefix("+")
    # A spreadsheet's own count of days, from 1954 to 2064.
    if re.fullmatch(r"[2-5]\d{4}", text):
        return date(1899, 12, 30) + timedelta(int(text))
    middle = datetime(2000, 7, 1)
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    try:
        readings = {parser.parse(text, default=middle, dayfirst=order, ignoretz=True).date() for order in orders}
    except (ValueError, OverflowError) as error:
        raise ValueError(f'"{value}" is not a date') from error
    if len(readings) > 1:
        raise ValueError(f'"{value}" could be day or month first; write it as YYYY-MM-DD')
    return readings.pop()


LooseDate = Annotated[date, BeforeValidator(parse_date)]
