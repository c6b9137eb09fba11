"""Abilities and titles."""

from collections.abc import Iterable

from modstack._native import Entity
from modstack._world.base import Base, engine_call
from modstack.types import AbilityStatus, ActiveCast, Number


class Abilities(Base):
    @engine_call
    def use_ability(self, user: Entity, ability: str, target: Entity | None = None) -> None:
        """Pays for an ability and uses it. With no target, the target is the user."""

    @engine_call
    def use_ability_on(self, user: Entity, ability: str, targets: Iterable[Entity], context: int = 0) -> None:
        """The same on any number of targets, for one payment. Its events carry `context`."""

    @engine_call
    def ability_status(self, user: Entity, ability: str, target: Entity | None = None) -> AbilityStatus:
        """Why a use would be refused, if it would, and the ability's cooldown and charges."""

    @engine_call
    def ability_costs(self, user: Entity, ability: str, target: Entity | None = None) -> dict[str, float]:
        """What a use would take from each pool."""

    @engine_call
    def ability_args(self, user: Entity, ability: str, target: Entity | None = None) -> dict[str, float]:
        """The args that a use would give its effects."""

    @engine_call
    def set_cooldown(self, user: Entity, ability: str, time: Number) -> None:
        """Sets the time until an ability's next charge is back."""

    @engine_call
    def casts(self, user: Entity) -> list[ActiveCast]:
        """The casts that are under way."""

    @engine_call
    def cancel_cast(self, user: Entity, ability: str | None = None) -> int:
        """Interrupts the casts of one ability or of all, and says how many."""

    @engine_call
    def unlock_title(self, entity: Entity, title: str) -> None:
        """Lets an entity choose a title."""

    @engine_call
    def choose_title(self, entity: Entity, title: str | None) -> None:
        """Wears an unlocked title, or none."""

    @engine_call
    def title(self, entity: Entity) -> str | None:
        """The title that it wears."""

    @engine_call
    def titles(self, entity: Entity) -> list[str]:
        """The titles that it has unlocked."""
