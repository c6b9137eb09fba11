"""The golden melee of crates/modstack/tests/melee, with each of its commands made as a call by names."""

import contextlib

import modstack

MASK = 2**64 - 1


class NothingToChooseError(Exception):
    pass


class Melee:
    def __init__(self, world):
        self.world, self.state = world, 1

    def below(self, end):
        self.state = (self.state * 6_364_136_223_846_793_005 + 1_442_695_040_888_963_407) & MASK
        return (self.state >> 33) % end

    def pick(self, choices):
        if not choices:
            raise NothingToChooseError
        return choices[self.below(len(choices))]

    def name(self, table):
        return self.pick(self.world.rules.names(table))

    def step(self):
        try:
            self.world.spawn() if len(self.world.entities()) < 3 else self.attempt()
        except NothingToChooseError:
            self.world.advance(0.25)

    def attempt(self):
        world = self.world
        entity, other = self.pick(world.entities()), self.pick(world.entities())
        source = other if self.below(5) > 0 else None
        instance = self.pick(world.effects(entity))["handle"] if world.effects(entity) else None
        origin, halves = ("Boon", 1), self.below(5) / 2
        roll = self.below(100)
        if roll < 52:
            effect, stacks = self.name("effects"), 1 + self.below(3)
            world.apply(effect, entity, source=source, stacks=stacks, origin=origin if self.below(4) == 0 else None)
        elif roll < 70:
            world.raise_event(entity, self.name("tags"), source)
        elif roll < 77:
            world.advance(halves)
        elif roll < 80:
            world.advance_until(world.now() + halves, timer_limit=1)
        elif roll < 86 and instance is None:
            raise NothingToChooseError
        elif roll < 83:
            world.set_remaining(instance, halves)
        elif roll < 85:
            world.remove_stacks(instance, 1)
        elif roll == 85:
            world.set_level(instance, halves)
        elif roll == 86:
            world.remove_origin(origin)
        elif roll == 87:
            world.despawn(entity)
        elif roll < 91:
            world.link(entity, self.name("relations"), other)
        elif roll == 91:
            world.unlink(entity, self.name("relations"))
        elif roll < 94:
            world.set_base(entity, self.name("attributes"), halves * 20)
        elif roll < 96:
            world.use_ability(entity, self.name("abilities"), source)
        elif roll == 96:
            world.give_item(self.name("items"), entity)
        else:
            world.equip(self.pick(world.items(entity))["handle"])


def test_the_melee_ends_in_the_committed_hashes(repository):
    folder = repository / "crates/modstack/tests/melee"
    rules = modstack.Rules.load(folder / "melee.toml")
    world = modstack.World(rules, seed=0x5EED_0000_0002)
    melee, history = Melee(world), 0
    for step in range(2000):
        with contextlib.suppress(modstack.RefusedError, ValueError):
            melee.step()
        history = ((history << 7 | history >> 57) & MASK) ^ world.state_hash() ^ len(world.drain_events())
        if step % 100 == 0:
            world.load(world.save())
    hashes = {"rules": rules.fingerprint, "state": world.state_hash(), "history": history}
    report = "".join(f"melee {name:8}{value:016x}\n" for name, value in hashes.items())
    assert report == (folder / "golden.txt").read_text()
