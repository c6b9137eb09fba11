"""Applying effects, and their instances."""

from collections.abc import Iterable, Mapping

from modstack._native import EffectHandle, Entity, PreparedHandle
from modstack._world.base import Base, engine_call
from modstack.types import (
    ActiveEffect,
    Number,
    Origin,
)


class Effects(Base):
    @engine_call
    def apply(
        self,
        effect: str,
        target: Entity,
        *,
        source: Entity | None = None,
        level: Number = 1,
        stacks: int = 1,
        args: Mapping[str, Number] | None = None,
        tags: Iterable[str] | None = None,
        origin: Origin | None = None,
        context: int = 0,
    ) -> EffectHandle | None:
        """Applies an effect, and gives the instance that it started or joined. An instant effect has none."""

    @engine_call
    def prepare(
        self,
        effect: str,
        *,
        source: Entity | None = None,
        level: Number = 1,
        stacks: int = 1,
        args: Mapping[str, Number] | None = None,
        tags: Iterable[str] | None = None,
        origin: Origin | None = None,
        context: int = 0,
    ) -> PreparedHandle:
        """Takes the source's snapshots now, for a projectile to `launch` later."""

    @engine_call
    def launch(self, prepared: PreparedHandle, target: Entity) -> EffectHandle | None:
        """Applies a prepared effect, which stays for further targets."""

    @engine_call
    def release(self, prepared: PreparedHandle) -> None:
        """Forgets a prepared effect."""

    @engine_call
    def raise_event(self, entity: Entity, tag: str, source: Entity | None = None) -> None:
        """Tells an entity's triggers and clocks of an event, such as `Turn.Start`."""

    @engine_call
    def effects(self, entity: Entity) -> list[ActiveEffect]:
        """The instances on an entity."""

    @engine_call
    def effect(self, effect: EffectHandle) -> ActiveEffect:
        """One instance."""

    @engine_call
    def variables(self, effect: EffectHandle) -> dict[str, float]:
        """An instance's `vars`."""

    @engine_call
    def remove_effect(self, effect: EffectHandle) -> None:
        """Ends an instance."""

    @engine_call
    def remove_stacks(self, effect: EffectHandle, stacks: int) -> None:
        """Takes stacks from an instance, which ends with its last."""

    @engine_call
    def set_level(self, effect: EffectHandle, level: Number) -> None:
        """Changes an instance's level."""

    @engine_call
    def set_remaining(self, effect: EffectHandle, remaining: Number) -> None:
        """Changes how long an instance has left."""

    @engine_call
    def dispel(self, entity: Entity, effect: str) -> int:
        """Ends an entity's instances of an effect, and says how many."""
