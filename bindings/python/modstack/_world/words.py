"""Explanations and tooltips. Each has a `text` that is ready to print."""

from modstack._native import EffectHandle, Entity, ItemHandle
from modstack._world.base import Base, engine_call
from modstack.types import Description, Explanation, HitTrace, Number


class Words(Base):
    @engine_call
    def explain(self, entity: Entity, attribute: str) -> Explanation:
        """How a value comes about, with a line for each modifier."""

    @engine_call
    def trace_hits(self, count: int, entity: Entity | None = None) -> None:
        """From now on keeps traces of the latest `count` hits, or of those that one entity takes or deals."""

    @engine_call
    def hit_traces(self) -> list[HitTrace]:
        """Those traces, oldest first."""

    @engine_call
    def describe(
        self,
        thing: str | EffectHandle | ItemHandle,
        *,
        by: Entity | None = None,
        on: Entity | None = None,
        level: Number | None = None,
        language: str | None = None,
    ) -> Description:
        """A player's tooltip of an instance, a copy, or a definition such as `abilities.Slash`."""

    @engine_call
    def describe_value(self, entity: Entity, attribute: str, *, language: str | None = None) -> Description:
        """How a value comes about, in a player's words."""
