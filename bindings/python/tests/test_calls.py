"""What holds for every call of a world."""

import contextlib
import copy
import inspect
import itertools
import typing
from decimal import Decimal

import numpy
import pytest

from modstack import GLOBAL, Entity, RefusedError, Rules, UnknownNameError, World, _native, types


def parameters(name):
    return list(inspect.signature(getattr(World, name)).parameters.values())[1:]


def test_a_world_has_every_call_of_the_shared_layer_with_its_parameters():
    declared = {name: [it.name for it in parameters(name)] for name in _native.CALLS}
    assert declared == {name: call.parameters for name, call in _native.CALLS.items()}


def test_each_declared_dictionary_is_what_some_call_gives(world):
    hero, ogre = world.spawn("warrior"), world.spawn("ogre")
    axe = world.give_item("War_Axe", hero)
    changes = world.compare_item(hero, axe)
    world.equip(axe)
    world.trace_hits(1)
    world.use_ability(hero, "Slash", ogre)
    casting = World(Rules.parse("effects.Aim.duration = 1\nabilities.Shoot.cast = 'Aim'"))
    casting.use_ability(archer := casting.spawn(), "Shoot")
    casting.start_recording()
    casting.use_ability(archer, "Shoot")
    slower = World(Rules.parse("effects.Aim.duration = 2\nabilities.Shoot.cast = 'Aim'"))
    given = {
        "Divergence": slower.replay(casting.stop_recording()),
        "ImportedEntity": world.import_entity(world.export_entity(ogre)),
        "ImportedItem": world.import_item(world.export_item(axe), ogre),
        "PoolBounds": world.pool_bounds(hero, "Health"),
        "AbilityStatus": world.ability_status(hero, "Slash"),
        "ActiveCast": casting.casts(archer)[0],
        "ActiveEffect": world.effects(ogre)[0],
        "Description": world.describe(axe),
        "DescriptionLine": world.describe(axe)["lines"][0],
        "Estimate": world.estimate_effect("Poison", ogre, "Health"),
        "Explanation": world.explain(hero, "AttackPower"),
        "ExplanationLine": world.explain(hero, "AttackPower")["lines"][0],
        "HitTrace": world.hit_traces()[0],
        "ItemCopy": world.item(axe),
        "ItemSocket": world.item(axe)["sockets"][0],
        "TraceLine": world.hit_traces()[0]["lines"][0],
        "ValueChange": changes[0],
    }
    declared = {name: set(it.__annotations__) for name, it in vars(types).items() if typing.is_typeddict(it)}
    assert declared == {name: set(record) for name, record in given.items()}


@pytest.mark.parametrize(
    ("mistake", "exception", "message"),
    [
        (lambda w, e: w.apply("Poisen", e), KeyError, r"^unknown effect `Poisen`; did you mean `Poison`\?$"),
        (lambda w, e: w.spawn("ogre", {"Levle": 1}), UnknownNameError, r"did you mean `Level`\?"),
        (lambda w, e: w.add_modifier(e, "Armor", "precent", 1), UnknownNameError, r"did you mean `percent`\?"),
        (lambda w, e: w.describe("effects.Poisen"), UnknownNameError, r"did you mean `Poison`\?"),
        (lambda w, e: w.describe("Poison"), ValueError, r"write `effects\.Poison`"),
        (lambda w, e: w.evaluate("e.Helth", {"e": e}), ValueError, r"did you mean `Health`\?"),
        (lambda w, e: w.evaluate("cues(Cue.Crit)"), ValueError, "only a scenario counts"),
        (lambda w, e: w.value("Health", e), TypeError, "`entity`: expected an `Entity`, not text"),
        (lambda w, e: w.value(e), TypeError, "missing 1 required positional argument: 'attribute'"),
        (lambda w, e: w.apply("Poison", e, stack=2), TypeError, "unexpected keyword argument 'stack'"),
        (lambda w, e: w.apply("Poison", e, stacks=-1), ValueError, "`stacks`: it must be from 0 to"),
        (lambda w, e: w.apply("Poison", e, tags="Debuff"), TypeError, "`tags`: expected a list, not text"),
        (lambda w, e: w.spawn("ogre", {"Level": object()}), TypeError, "`bases`: `Level`: .* of type `object`"),
        (lambda w, e: w.set_base(e, "Armor", float("nan")), ValueError, "`base`: not a decimal number"),
        (lambda w, e: w.set_base(e, "Armor", 10**50), ValueError, "`base`: number out of range"),
        (lambda w, e: w.advance(-1), ValueError, "time"),
        (lambda w, e: w.estimate_effect("Poison", e, "Health", times=2), ValueError, "needs `raising`"),
        (lambda w, e: w.value(Entity(12345), "Health"), LookupError, "despawned"),
        (lambda w, e: w.values(itertools.repeat(e), "Health"), ValueError, "at most 4000000 values"),
        (lambda w, e: w.choose_title(e, "Dragonslayer"), RefusedError, "Dragonslayer"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(world, mistake, exception, message):
    ogre = world.spawn("ogre")
    before = world.state_hash()
    with pytest.raises(exception, match=message):
        mistake(world, ogre)
    assert world.state_hash() == before


def test_an_argument_may_itself_use_the_world(world):
    assert world.values((world.spawn("goblin") for _ in range(2)), "Strength").tolist() == [6, 6]


def test_no_argument_makes_a_call_panic(world):
    hero, ogre = world.spawn("warrior"), world.spawn("ogre")
    axe, ruby = world.give_item("War_Axe", hero), world.give_item("Ruby", hero)
    world.equip(axe)
    fitting = {
        "Entity": ogre,
        "EffectHandle": world.apply("Poison", ogre),
        "ItemHandle": axe,
        "ModifierHandle": world.add_modifier(hero, "Armor", "add", 1),
        "PreparedHandle": world.prepare("Poison"),
        "Number": 2,
        "int": 1,
    }
    named = {"ability": "Slash", "affix": "Honed", "attribute": "Armor", "effect": "Poison", "host": ruby}
    named |= {"entities": [ogre], "formula": "1", "item": "Ruby", "op": "add", "origin": ("Race", 1), "pool": "Suffix"}
    named |= {"relation": "owner", "save": world.save(), "tag": "Race", "targets": [ogre], "thing": axe}
    named |= {"title": "Dragonslayer", "export": world.export_entity(ogre), "recording": b""}
    odd = [None, True, -1, 0, 2**32 - 1, 2**64 - 1, -(10**40), 9e12, -9e12, float("inf"), Decimal("NaN"), 1j]
    odd += ["", "é" * 999, "\ud800", b"\xff", [], [[]], [None, 1], {(): 1}, {"": ""}, numpy.zeros((1, 1)), object()]
    odd += [GLOBAL, Entity(0), Entity(2**64 - 1), *(type(it)(2**63) for it in list(fitting.values())[1:5])]

    accepted = set()
    for name in _native.CALLS:
        required = [it for it in parameters(name) if it.default is it.empty]
        kinds = {it.name: getattr(it.annotation, "__name__", str(it.annotation)) for it in required}
        kinds = {key: "Number" if kind == "SupportsFloat" else kind for key, kind in kinds.items()}
        usual = {key: fitting.get(kind) or named[key] for key, kind in kinds.items()}
        scratch = copy.copy(world)
        for parameter, value in itertools.product(parameters(name), odd):
            # An age takes long to pass, which is no mistake.
            if (
                (name.startswith("advance") or parameter.name == "over")
                and isinstance(value, int | float)
                and value > 1e9
            ):
                continue
            # A panic is none of these, but a `BaseException`.
            with contextlib.suppress(TypeError, ValueError, LookupError, RefusedError):
                getattr(scratch, name)(**{**usual, parameter.name: value})
                accepted.add(name)
    assert {"apply", "add_modifier", "give_item", "set_remaining", "estimate_ability"} <= accepted
