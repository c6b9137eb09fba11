"""Items, their affixes and their sockets. Positions count from 0."""

from collections.abc import Iterable, Mapping

from modstack._native import Entity, ItemHandle
from modstack._world.base import Base, engine_call
from modstack.types import (
    ItemCopy,
    Number,
    ValueChange,
)


class Gear(Base):
    @engine_call
    def give_item(
        self,
        item: str,
        owner: Entity,
        *,
        level: Number | None = None,
        rolls: Iterable[Number] | None = None,
        affixes: Mapping[str, int] | None = None,
    ) -> ItemHandle:
        """Makes a copy of an item. `affixes` has a count for each pool. What is not given is rolled."""

    @engine_call
    def hand_item(self, item: ItemHandle, to: Entity) -> None:
        """Gives a copy to another owner."""

    @engine_call
    def discard_item(self, item: ItemHandle) -> None:
        """Destroys a copy."""

    @engine_call
    def item(self, item: ItemHandle) -> ItemCopy:
        """A copy, with its rolls, affixes and sockets."""

    @engine_call
    def items(self, owner: Entity) -> list[ItemCopy]:
        """All the copies that an entity has."""

    @engine_call
    def equip(self, item: ItemHandle, position: int | None = None) -> ItemHandle | None:
        """Has a copy's owner wear it, and gives the one that it replaced."""

    @engine_call
    def socket(self, item: ItemHandle, host: ItemHandle, position: int | None = None) -> ItemHandle | None:
        """Puts a copy into a socket of another, and gives the one that it replaced."""

    @engine_call
    def unequip(self, item: ItemHandle) -> None:
        """Takes a copy off, or out of its socket."""

    @engine_call
    def compare_item(self, entity: Entity, item: ItemHandle) -> list[ValueChange]:
        """The values that would move if the entity wore it."""

    @engine_call
    def upgrade_item(self, item: ItemHandle, level: Number) -> None:
        """Changes a copy's level."""

    @engine_call
    def add_affix(self, item: ItemHandle, affix: str, rolls: Iterable[Number] | None = None) -> None:
        """Gives a copy an affix."""

    @engine_call
    def add_random_affix(self, item: ItemHandle, pool: str) -> str:
        """Draws an affix from a pool for a copy, and says which."""

    @engine_call
    def remove_affix(self, item: ItemHandle, affix: str) -> None:
        """Takes an affix from a copy."""

    @engine_call
    def reroll_item(self, item: ItemHandle, affixes: Mapping[str, int] | None = None) -> None:
        """Rolls a copy's stats and affixes anew. `affixes` has a count for each pool."""

    @engine_call
    def reroll_stats(self, item: ItemHandle) -> None:
        """Rolls a copy's numbers anew, and keeps its affixes."""
