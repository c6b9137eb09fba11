"""The shapes of what calls take and give, for annotations. The fields are those of the Rust types of these names."""

from collections.abc import Sequence
from typing import Any, SupportsFloat, TypeAlias, TypedDict

from modstack._native import EffectHandle, Entity, ItemHandle

Number: TypeAlias = SupportsFloat
"""An `int`, a `float`, a `Decimal` or one of NumPy's. It is rounded to six places."""

Origin: TypeAlias = Sequence[str | int]
"""A tag and a number, such as `("Building", 7)`."""

Event: TypeAlias = dict[str, Any]
"""Its `time`, the name of the `event`, and that event's fields."""

Row: TypeAlias = dict[str, Any]
"""What one run printed, by title: a `float`, a `bool`, or from within `repeat` a list of them."""


class ActiveEffect(TypedDict):
    handle: EffectHandle
    effect: str
    target: Entity
    source: Entity | None
    level: float
    stacks: int
    remaining: float | None
    duration: float | None
    total_duration: float | None
    inhibited: bool
    held: bool
    absorb: float | None
    origin: Origin | None


class ActiveCast(TypedDict):
    ability: str
    handle: EffectHandle
    remaining: float
    duration: float
    context: int


class AbilityStatus(TypedDict):
    refusal: str | None
    cooldown: float
    total_cooldown: float
    charges: int
    max_charges: int
    level: float
    cast: ActiveCast | None


class ItemSocket(TypedDict):
    slot: str
    position: int
    item: ItemHandle | None


class ItemCopy(TypedDict):
    handle: ItemHandle
    item: str
    owner: Entity
    level: float
    position: int | None
    host: ItemHandle | None
    rolls: list[float]
    affixes: dict[str, list[float]]
    sockets: list[ItemSocket]


class ValueChange(TypedDict):
    attribute: str
    before: float
    after: float


class Estimate(TypedDict):
    mean: float
    min: float
    max: float


class ExplanationLine(TypedDict):
    label: str
    kind: str
    magnitude: float
    holder: Entity
    origin: Origin | None
    effect: EffectHandle | None
    stacks: int
    status: str
    change: float


class Explanation(TypedDict):
    entity: Entity
    attribute: str
    base: float
    value: float
    formula: str | None
    lines: list[ExplanationLine]
    text: str


class TraceLine(TypedDict):
    depth: int
    kind: str
    text: str
    value: float | None
    before: float | None
    entity: Entity | None
    attribute: str | None


class HitTrace(TypedDict):
    number: int
    set_off_by: int | None
    time: float
    effect: str
    target: Entity
    source: Entity | None
    lines: list[TraceLine]
    text: str


class DescriptionLine(TypedDict):
    text: str
    depth: int
    active: bool
    tone: str


class Description(TypedDict):
    name: str
    lines: list[DescriptionLine]
    text: str
    data: dict[str, bool | float | str]
    hidden: bool


class PoolBounds(TypedDict):
    min: float
    max: float


class ImportedEntity(TypedDict):
    handle: Entity
    misfits: list[str]


class ImportedItem(TypedDict):
    handle: ItemHandle
    misfits: list[str]


class Divergence(TypedDict):
    step: int
    text: str
