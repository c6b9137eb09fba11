from collections.abc import Mapping, Sequence
from typing import Any, final

from typing_extensions import Self

from modstack.types import Row

__all__ = [
    "CALLS",
    "GLOBAL",
    "MAX_LAYERS",
    "MAX_VALUES",
    "VERSION",
    "Call",
    "EffectHandle",
    "Entity",
    "ItemHandle",
    "ModifierHandle",
    "PreparedHandle",
    "Rules",
    "World",
    "column_count",
    "main",
    "simulate",
]

CALLS: dict[str, Call]
GLOBAL: Entity
MAX_LAYERS: int
MAX_VALUES: int
VERSION: str

@final
class Entity:
    def __new__(cls, bits: int) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...

@final
class EffectHandle:
    def __new__(cls, bits: int) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...

@final
class ItemHandle:
    def __new__(cls, bits: int) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...

@final
class ModifierHandle:
    def __new__(cls, bits: int) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...

@final
class PreparedHandle:
    def __new__(cls, bits: int) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...

@final
class Rules:
    def __new__(cls, layers: Sequence[str | tuple[str, bytes | Mapping[str, Any]]]) -> Self: ...
    def packs(self) -> list[bytes]: ...
    def names(self, table: str) -> list[str]: ...
    def layers(self) -> list[str]: ...
    def scenarios(self) -> list[str]: ...
    def warnings(self) -> list[str]: ...
    def fingerprint(self) -> int: ...

@final
class World:
    def __new__(cls, rules: Rules, trace: bool) -> Self: ...

@final
class Call:
    @property
    def parameters(self) -> list[str]: ...
    def make(self, world: World, arguments: dict[str, object]) -> Any: ...

def column_count(rules: Rules, scenario: str) -> int: ...
def simulate(rules: Rules, scenario: str, seeds: Sequence[int], threads: int | None) -> tuple[list[Row], int]: ...
def main(arguments: Sequence[str]) -> int: ...
