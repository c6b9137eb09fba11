"""Entities, their values, links, tags and modifiers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from modstack._native import Entity, ModifierHandle
from modstack._world.base import Base, engine_call
from modstack.types import (
    Number,
    Origin,
    PoolBounds,
)

# NumPy takes longer to import than the command takes to run.
if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


class Entities(Base):
    @engine_call
    def spawn(
        self,
        kind: str | None = None,
        bases: Mapping[str, Number] | None = None,
        *,
        parents: Mapping[str, Entity] | None = None,
    ) -> Entity:
        """Makes an entity, with these bases and with parents by relation. Without a kind it has every attribute."""

    @engine_call
    def despawn(self, entity: Entity) -> None:
        """Removes an entity, with its effects and items."""

    @engine_call
    def entities(self) -> list[Entity]:
        """Every entity but `GLOBAL`."""

    @engine_call
    def contains(self, entity: Entity) -> bool:
        """Whether the entity is still there."""

    @engine_call
    def kind_of(self, entity: Entity) -> str | None:
        """The kind that it was spawned as."""

    @engine_call
    def value(self, entity: Entity, attribute: str) -> float:
        """An attribute, with all its modifiers."""

    @engine_call
    def values(self, entities: Iterable[Entity], attribute: str) -> NDArray[numpy.float64]:
        """One attribute of many entities."""

    @engine_call
    def value_for_hit(
        self,
        entity: Entity,
        attribute: str,
        *,
        effect: str | None = None,
        source: Entity | None = None,
        target: Entity | None = None,
        tags: Iterable[str] | None = None,
    ) -> float:
        """An attribute as it would be in such a hit, with the modifiers that read `hit.`."""

    @engine_call
    def pool_bounds(self, entity: Entity, attribute: str) -> PoolBounds:
        """The ends of a pool's bar."""

    @engine_call
    def evaluate(self, formula: str, entities: Mapping[str, Entity] | None = None) -> float | bool:
        """A formula or a condition such as `hero.Health / hero.MaxHealth`, with the entities that it names."""

    @engine_call
    def base(self, entity: Entity, attribute: str) -> float:
        """An attribute before its modifiers."""

    @engine_call
    def set_base(self, entity: Entity, attribute: str, base: Number) -> None:
        """Sets a stored base or a pool's amount."""

    @engine_call
    def add_base(self, entity: Entity, attribute: str, amount: Number) -> None:
        """Adds to a stored base or a pool's amount."""

    @engine_call
    def watch(self, entity: Entity, attribute: str) -> None:
        """Raises a `value_changed` event whenever this value changes."""

    @engine_call
    def unwatch(self, entity: Entity, attribute: str) -> None:
        """Ends a watch."""

    @engine_call
    def link(self, child: Entity, relation: str, parent: Entity) -> None:
        """Gives an entity a parent, whose modifiers it inherits."""

    @engine_call
    def unlink(self, child: Entity, relation: str) -> None:
        """Takes that parent away."""

    @engine_call
    def parent(self, child: Entity, relation: str) -> Entity | None:
        """An entity's parent by a relation."""

    @engine_call
    def children(self, parent: Entity, relation: str) -> list[Entity]:
        """An entity's children by a relation."""

    @engine_call
    def add_tag(self, entity: Entity, tag: str, count: int = 1) -> None:
        """Adds counts of a tag."""

    @engine_call
    def remove_tag(self, entity: Entity, tag: str, count: int = 1) -> None:
        """Takes away counts that `add_tag` gave."""

    @engine_call
    def has_tag(self, entity: Entity, tag: str) -> bool:
        """Whether it has this tag, or one beneath it."""

    @engine_call
    def tags(self, entity: Entity) -> dict[str, int]:
        """Its tags, with their counts."""

    @engine_call
    def add_modifier(
        self,
        entity: Entity,
        attribute: str,
        op: str,
        magnitude: Number,
        *,
        duration: Number | None = None,
        group: str | None = None,
        priority: int = 0,
        inherit: bool = True,
        origin: Origin | None = None,
    ) -> ModifierHandle:
        """Adds a modifier that needs no effect. `op` is one of content's keys, such as `add` or `percent`."""

    @engine_call
    def remove_modifier(self, modifier: ModifierHandle) -> None:
        """Removes such a modifier."""

    @engine_call
    def remove_origin(self, origin: Origin, entity: Entity | None = None) -> int:
        """Removes all that has this origin, from one entity or from all, and says how many."""
