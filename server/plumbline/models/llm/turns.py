"""Taking turns at the one LLM: readers in order of arrival, and bulk work when no reader waits."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from plumbline.errors import Busy

LONGEST_QUEUE = 32

Ticket = tuple[bool, int]


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._numbers = count()
        self._tickets: set[Ticket] = set()
        self._holder: Ticket | None = None

    @contextmanager
    def join(self, bulk: bool) -> Iterator[Ticket]:
        with self._changed:
            if len(self._tickets) >= LONGEST_QUEUE:
                raise Busy(f"{LONGEST_QUEUE} explanations are already waiting. Try again in a minute.")
            ticket = (bulk, next(self._numbers))
            self._tickets.add(ticket)
        try:
            yield ticket
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                if self._holder == ticket:
                    self._holder = None
                self._changed.notify_all()

    def take(self, ticket: Ticket, patience: float) -> bool:
        """Waits up to `patience` seconds for the ticket's turn, which lasts until it leaves the queue."""
        with self._changed:
            if self._changed.wait_for(lambda: self._holder is None and ticket == min(self._tickets), patience):
                self._holder = ticket
            return self._holder == ticket

    def overtaken(self, ticket: Ticket) -> bool:
        with self._changed:
            return ticket != min(self._tickets)
