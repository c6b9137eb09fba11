"""The world as a whole: its time, its events, its saves and its recordings."""

from collections.abc import Mapping

from modstack._native import Entity, ItemHandle
from modstack._world.base import Base, engine_call
from modstack.types import Divergence, Event, ImportedEntity, ImportedItem, Number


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

    @engine_call
    def export_entity(self, entity: Entity) -> bytes:
        """One entity with its effects, items, titles and cooldowns, for any world to import."""

    @engine_call
    def import_entity(
        self, export: bytes, *, parents: Mapping[str, Entity] | None = None, drop_misfits: bool = False
    ) -> ImportedEntity:
        """Adds an exported entity, with parents by relation."""

    @engine_call
    def export_item(self, item: ItemHandle) -> bytes:
        """One copy with its rolls, affixes and gems. It stays where it is."""

    @engine_call
    def import_item(self, export: bytes, owner: Entity, *, drop_misfits: bool = False) -> ImportedItem:
        """Gives an exported copy to an owner."""

    @engine_call
    def start_recording(self, hash_every: int = 1) -> None:
        """Records each change from now on, with the state's hash after so many."""

    @engine_call
    def stop_recording(self) -> bytes | None:
        """The recording, if there is one."""

    @engine_call
    def replay(self, recording: bytes) -> Divergence | None:
        """Plays a recording in place of this state, up to the first step that leads elsewhere, and gives that."""
