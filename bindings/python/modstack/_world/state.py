"""The world as a whole: its time, its events and its saves."""

from modstack._world.base import Base, engine_call
from modstack.types import Event, Number


class State(Base):
    @engine_call
    def now(self) -> float:
        """The time, which starts at 0."""

    @engine_call
    def next_timer(self) -> float | None:
        """When the next timer is due."""

    @engine_call
    def advance(self, time: Number) -> None:
        """Lets time pass. Ctrl+C leaves the world at the last timer that fired."""

    @engine_call
    def advance_until(self, time: Number, timer_limit: int | None = None) -> None:
        """Advances to a moment. If more than `timer_limit` timers are due, it raises `ValueError` after so many."""

    @engine_call
    def drain_events(self) -> list[Event]:
        """What has happened since this was last called."""

    @engine_call
    def set_seed(self, seed: int) -> None:
        """Seeds the draws to come."""

    @engine_call
    def state_hash(self) -> int:
        """A hash of the whole state, which is the same on every machine and from every language."""

    @engine_call
    def save(self) -> bytes:
        """The whole state, as a game would save it."""

    @engine_call
    def load(self, save: bytes, *, drop_misfits: bool = False) -> list[str]:
        """Replaces the state. What does not fit these rules is an error, or else is left out and listed."""
