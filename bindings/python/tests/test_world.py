import copy
import pickle
from decimal import Decimal

import numpy
import pytest

from modstack import GLOBAL, RefusedError, Rules, World


def test_an_effect_ticks_and_tells_of_it(world):
    ogre = world.spawn("ogre")
    full = world.value(ogre, "Health")
    world.drain_events()
    poison = world.apply("Poison", ogre, stacks=2, origin=("Race.Goblin", 7))
    world.advance(2)
    assert (world.now(), world.next_timer(), world.value(ogre, "Health")) == (2, 3, full - 16)
    assert world.effect(poison) in world.effects(ogre)
    assert world.effect(poison).items() >= {"effect": "Poison", "stacks": 2, "remaining": 2}.items()
    assert world.effect(poison)["origin"] == ["Race.Goblin", 7]

    events = world.drain_events()
    applied = {"effect": "Poison", "entity": ogre, "source": None, "handle": poison, "stacks": 2}
    assert {"time": 0, "event": "effect_applied", **applied} in events
    assert [(it["time"], it["amount"]) for it in events if it["event"] == "amount_passed"] == [(1, 8), (2, 8)]
    assert world.dispel(ogre, "Poison") == 1
    assert [it["reason"] for it in world.drain_events() if it["event"] == "effect_ended"] == ["dispelled"]


def test_a_fault_is_an_event_with_its_message():
    world = World(Rules.parse("attributes.A = 0\neffects.Split.run = 'target.A = 1 / A'"))
    world.apply("Split", world.spawn())
    [fault] = [event for event in world.drain_events() if event["event"] == "fault"]
    assert "divides by zero" in fault["message"]


def test_modifiers_are_inherited_and_explained():
    world = World(Rules.parse("tags = ['Farm.Big']\nattributes.Grain = 10\nrelations.owner = {}"))
    egypt = world.spawn()
    delta = world.spawn(bases={"Grain": 40}, parents={"owner": egypt})
    assert (world.parent(delta, "owner"), world.children(egypt, "owner")) == (egypt, [delta])
    world.add_modifier(delta, "Grain", "add", 10, origin=("Farm.Big", 7))
    canals = world.add_modifier(egypt, "Grain", "percent", 30)
    world.add_modifier(egypt, "Grain", "add", 1000, inherit=False)
    world.add_modifier(GLOBAL, "Grain", "percent", -10, duration=3)

    why = world.explain(delta, "Grain")
    assert (why["base"], why["value"], why["text"].splitlines()[0]) == (40, 60, "Grain 60")
    assert {(it["holder"], it["change"]) for it in why["lines"]} == {(delta, 10), (egypt, 15), (GLOBAL, -5)}
    assert world.evaluate("land.Grain / 8", {"land": delta}) == 7.5
    assert world.evaluate("a.Grain > b.Grain", {"b": delta, "a": egypt}) is True

    assert (world.remove_origin(("Farm.Big", 7), egypt), world.remove_origin(("Farm.Big", 7))) == (0, 1)
    world.remove_modifier(canals)
    world.advance(3)
    world.add_base(delta, "Grain", 2)
    assert world.value(delta, "Grain") == world.base(delta, "Grain") == 42


def test_tags_are_counted(world):
    ogre = world.spawn("ogre")
    world.add_tag(ogre, "Class.Mage", 3)
    world.remove_tag(ogre, "Class.Mage")
    assert (world.tags(ogre)["Class.Mage"], world.has_tag(ogre, "Class"), world.kind_of(ogre)) == (2, True, "ogre")


def test_many_values_are_an_array(world):
    army = [world.spawn("goblin", {"Strength": strength}) for strength in numpy.arange(5)]
    strengths = world.values(reversed(army), "Strength")
    strengths += 0.5
    assert (strengths.dtype, strengths.tolist()) == (numpy.float64, [4.5, 3.5, 2.5, 1.5, 0.5])
    assert world.values([], "Strength").shape == (0,)


def test_a_decimal_goes_in_with_every_digit():
    world = World(Rules.parse("attributes.A = 0"))
    rich = world.spawn(bases={"A": Decimal("9000000000000.000001")})
    assert world.evaluate("rich.A - 9000000000000", {"rich": rich}) == 0.000001


def test_abilities_cost_cast_and_cool_down():
    rules = Rules.parse("""
        attributes = { Mana = { pool = true, max = 50 }, Health = { pool = true, max = 100 } }
        effects.Aiming = { duration = 2, vars = { Wobble = 3 } }
        effects.Zap.modifiers = [{ attribute = "Health", add = -12 }]
        abilities.Zap = { cost = { Mana = 20 }, cooldown = 3, cast = "Aiming", target = ["Zap"] }
    """)
    world = World(rules)
    mage, *imps = [world.spawn() for _ in range(3)]
    assert world.ability_costs(mage, "Zap") == {"Mana": 20}
    world.use_ability_on(mage, "Zap", imps, context=9)
    [cast] = world.casts(mage)
    assert (cast["remaining"], cast["context"], world.variables(cast["handle"])) == (2, 9, {"Wobble": 3})
    world.advance(2)
    assert world.values(imps, "Health").tolist() == [88, 88]
    assert world.ability_status(mage, "Zap")["refusal"] == "cooldown"
    with pytest.raises(RefusedError, match=r"^[^(]*`Zap`") as refusal:
        world.use_ability(mage, "Zap", imps[0])
    assert pickle.loads(pickle.dumps(refusal.value)).reason == "cooldown"
    world.set_cooldown(mage, "Zap", 0)
    world.use_ability(mage, "Zap", imps[0])
    assert world.cancel_cast(mage) == 1


def test_a_prepared_effect_keeps_its_args_and_level():
    world = World(Rules.parse("attributes.A = 0\neffects.Dart.run = 'target.A += arg(Dose) * level'"))
    fly, dart = world.spawn(), world.prepare("Dart", args={"Dose": 2}, level=3)
    world.watch(fly, "A")
    assert world.launch(dart, fly) is None
    assert [it["after"] for it in world.drain_events() if it["event"] == "value_changed"] == [6]
    world.release(dart)
    with pytest.raises(LookupError):
        world.launch(dart, fly)


def test_gear_is_compared_worn_and_crafted(world):
    hero = world.spawn("warrior")
    bare = world.value(hero, "AttackPower")
    axe = world.give_item("War_Axe", hero, rolls=[20], affixes={"Prefix": 0, "Suffix": 0})
    assert {"attribute": "AttackPower", "before": bare, "after": bare + 20} in world.compare_item(hero, axe)
    assert world.equip(axe) is None
    world.add_affix(axe, "Honed", [5])
    world.upgrade_item(axe, 2)
    assert world.value(hero, "AttackPower") == bare + 27
    ruby = world.give_item("Ruby", hero)
    world.socket(ruby, axe, 1)
    assert [socket["item"] for socket in world.item(axe)["sockets"]] == [None, ruby]
    assert (world.item(axe)["affixes"], world.item(ruby)["host"]) == ({"Honed": [5]}, axe)
    world.remove_affix(axe, "Honed")
    drawn = world.add_random_affix(axe, "Suffix")
    assert list(world.item(axe)["affixes"]) == [drawn]
    assert world.equip(world.give_item("War_Axe", hero), 0) == axe


def test_a_title_is_unlocked_and_worn(world):
    hero = world.spawn("warrior")
    world.unlock_title(hero, "Dragonslayer")
    world.choose_title(hero, "Dragonslayer")
    assert (world.titles(hero), world.title(hero)) == (["Dragonslayer"], "Dragonslayer")
    assert world.value(hero, "FireResist") == 10


def test_tooltips_are_of_definitions_and_instances_in_any_language(repository):
    world = World(Rules.load(repository / "games/cards"))
    blight = world.describe(world.apply("Blight", world.spawn("beast"), stacks=4))
    assert "takes 4 Damage" in blight["lines"][0]["text"]
    english, german = (world.describe("abilities.Jab", language=language) for language in (None, "de"))
    assert english["text"].startswith("Jab\n")
    assert german["text"] != english["text"]


def test_hits_are_traced(world):
    hero, ogre = world.spawn("warrior"), world.spawn("ogre")
    world.trace_hits(10, ogre)
    world.use_ability(hero, "Slash", ogre)
    changes = [line for hit in world.hit_traces() for line in hit["lines"] if line["kind"] == "change"]
    assert world.value(ogre, "Health") in [line["value"] for line in changes if line["attribute"] == "Health"]


def test_an_estimate_looks_ahead_and_changes_nothing(world, repository):
    hero, ogre = world.spawn("warrior"), world.spawn("ogre")
    before = world.state_hash()
    assert world.estimate_effect("Poison", ogre, "Health", stacks=2, over=3) == {"mean": 24, "min": 24, "max": 24}
    slash = world.estimate_ability(hero, "Slash", ogre, "Health", samples=200)
    assert slash["min"] < slash["mean"] < slash["max"]
    assert world.state_hash() == before

    cards = World(Rules.load(repository / "games/cards"))
    spores = cards.estimate_ability(
        cards.spawn("hero"), "Spores", cards.spawn("beast"), "Health", raising="Turn.Start", times=2
    )
    assert spores["mean"] == 4 + 3
    turn = ["Turn.Start", "Turn.End"]
    for raising in (turn, turn[::-1]):
        attempt = (cards.spawn("hero"), "Spores", cards.spawn("beast"), "Health")
        assert cards.estimate_ability(*attempt, raising=raising, times=3)["mean"] == 4 + 3 + 2


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_duplicate_plays_on_alike_and_apart(world, duplicate):
    hero, ogre = world.spawn("warrior"), world.spawn("ogre")
    world.apply("Poison", ogre)
    other, same_ogre = duplicate(world), duplicate(ogre)
    assert {ogre} == {same_ogre}
    for each in (world, other):
        assert each.now() == 0
        each.use_ability(hero, "Slash", same_ogre)
        each.advance(3)
    assert other.state_hash() == world.state_hash()


def test_a_save_that_does_not_fit_is_refused_or_trimmed():
    old = World(Rules.parse("effects.Glow.duration = 5"))
    old.apply("Glow", old.spawn())
    new = World(Rules.parse(""))
    with pytest.raises(ValueError, match="`drop_misfits`"):
        new.load(old.save())
    with pytest.raises(ValueError, match=r"damaged|cut short|truncated"):
        new.load(old.save()[:-1])
    assert new.entities() == []
    [misfit] = new.load(old.save(), drop_misfits=True)
    assert "Glow" in misfit
    assert new.entities() == old.entities()
