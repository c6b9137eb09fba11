"""What an effect or an ability would take from a target. An estimate changes nothing."""

from collections.abc import Iterable, Mapping, Sequence

from modstack._native import Entity
from modstack._world.base import Base, engine_call
from modstack.types import Estimate, Number


class Estimates(Base):
    @engine_call
    def estimate_effect(
        self,
        effect: str,
        target: Entity,
        attribute: str,
        *,
        source: Entity | None = None,
        level: Number = 1,
        stacks: int = 1,
        args: Mapping[str, Number] | None = None,
        tags: Iterable[str] | None = None,
        over: Number = 0,
        raising: str | Sequence[str] | None = None,
        times: int | None = None,
        samples: int | None = None,
    ) -> Estimate:
        """How much lower the target's attribute would be for this application, from sampled rolls.

        The time `over` passes after it. Then rounds are played so many `times`: the tag or tags of `raising` are
        raised on the target, and then on the source.
        """

    @engine_call
    def estimate_ability(
        self,
        user: Entity,
        ability: str,
        target: Entity,
        attribute: str,
        *,
        over: Number = 0,
        raising: str | Sequence[str] | None = None,
        times: int | None = None,
        samples: int | None = None,
    ) -> Estimate:
        """The same for a use of an ability, as if it had a charge and its user could pay."""
