"""Exact, explainable, deterministic game numbers: play and balance modstack content from Python."""

from modstack._errors import ContentError, RefusedError, ScenarioError, UnknownNameError
from modstack._native import (
    GLOBAL,
    MAX_VALUES,
    VERSION,
    EffectHandle,
    Entity,
    ItemHandle,
    ModifierHandle,
    PreparedHandle,
)
from modstack._rules import Rules
from modstack._simulate import simulate
from modstack._world import World

__version__ = VERSION
__all__ = [
    "GLOBAL",
    "MAX_VALUES",
    "ContentError",
    "EffectHandle",
    "Entity",
    "ItemHandle",
    "ModifierHandle",
    "PreparedHandle",
    "RefusedError",
    "Rules",
    "ScenarioError",
    "UnknownNameError",
    "World",
    "simulate",
]

# Tracebacks and pickles then use the public names.
for _class in (ContentError, RefusedError, Rules, ScenarioError, UnknownNameError, World):
    _class.__module__ = __name__
