"""The world. Its calls are declared by subject, in the modules of this package."""

from typing import Any

from modstack import _native
from modstack._rules import Rules
from modstack._world.abilities import Abilities
from modstack._world.effects import Effects
from modstack._world.entities import Entities
from modstack._world.estimates import Estimates
from modstack._world.gear import Gear
from modstack._world.state import State
from modstack._world.words import Words


class World(Entities, Effects, Abilities, Gear, Estimates, State, Words):
    """All the state of one game. With `trace`, every execution and every write raises an event too.

    A pickle or a copy holds its rules and its save, and so takes the same handles. Unread events and traces of hits
    stay behind.
    """

    def __init__(self, rules: Rules, *, seed: int = 0, trace: bool = False) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"`rules`: expected Rules, not {type(rules).__name__}")
        self._rules, self._trace = rules, trace
        self._state = _native.World(rules._compiled, trace)
        self.set_seed(seed)

    @property
    def rules(self) -> Rules:
        """The rules that it plays by."""
        return self._rules

    def __repr__(self) -> str:
        return f"<modstack.World of {', '.join(self.rules.layers)} at time {self.now():g}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_state": self.save()}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._state = _native.World(self._rules._compiled, self._trace)
        self.load(attributes["_state"])
