//! Traces of hits, and the parts of formulas.

use modstack::*;

const CONTENT: &str = r#"
tags = ["Fire", "Cue.Crit"]
relations.owner = {}

[attributes]
Might = 10
Power = "Might * 2"
Luck = 0.5
Tax = 3
Income = "sum(owner, Tax) + Might"
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"] }

[effects.Zeal]
duration = "infinite"
modifiers = [{ attribute = "Power", add = 4, when = "hit.has(Fire)" }]

[effects.Ward]
duration = "infinite"
absorbs = { attribute = "Damage", amount = 5 }
triggers = [{ on = "taking", attribute = "Damage", run = "amount /= 2" }]

[effects.Strike]
tags = ["Fire"]
scoped = [{ read = "source.Power", percent = 50 }]
run = """
let force = 1
if not chance(source.Luck) { force = 1 } else { force *= 2; cue(Cue.Crit) }  # lucky
target.Damage += source.Power * force
apply(Burn, target)
"""

[effects.Burn]
modifiers = [{ attribute = "Damage", add = "roll(1, 1) * level" }]
"#;

struct Fight {
    world: World,
    hero: Entity,
    ogre: Entity,
}

impl Fight {
    fn new(builder: impl FnOnce(&Rules) -> WorldBuilder) -> Fight {
        let mut world = builder(&Rules::parse(CONTENT).unwrap()).build().unwrap();
        let [hero, ogre] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
        Fight { world, hero, ogre }
    }

    fn application(&self, effect: &str) -> Application {
        Application::of(self.world.rules().effect(effect).unwrap()).source(self.hero)
    }

    fn apply(&mut self, effect: &str, target: Entity) {
        self.world.apply(self.application(effect), target).unwrap();
    }

    fn numbers(&self) -> Vec<(u64, Option<u64>)> {
        self.world.hit_traces().map(|hit| (hit.number, hit.set_off_by)).collect()
    }
}

#[test]
fn a_trace_tells_every_step_from_the_reads_to_the_pools() {
    let mut fight = Fight::new(World::builder);
    fight.world.set_base(fight.hero, fight.world.rules().attribute("Luck").unwrap(), 1).unwrap();
    fight.apply("Zeal", fight.hero);
    fight.apply("Ward", fight.ogre);
    fight.world.trace_hits(8);
    fight.apply("Strike", fight.ogre);

    let name = |entity| if entity == fight.hero { "hero" } else { "ogre" }.to_owned();
    let tables: Vec<_> = fight.world.hit_traces().map(|hit| hit.named(name).to_string()).collect();
    assert_eq!(tables.join("\n"), include_str!("traces.txt").trim_end());
    assert_eq!(fight.numbers(), [(1, None), (2, Some(1))]);
}

#[test]
fn a_chance_shows_the_draw_that_decided_it() {
    let mut fight = Fight::new(World::builder);
    fight.world.trace_hits(100);
    (0..20).for_each(|_| fight.apply("Strike", fight.ogre));
    let chances =
        fight.world.hit_traces().flat_map(|hit| &hit.lines).filter(|line| line.text == "chance(0.5)");
    let (draws, outcomes): (Vec<_>, Vec<_>) =
        chances.map(|line| (line.before.unwrap() < num!(0.5), line.value == Some(Num::ONE))).unzip();
    assert_eq!(draws, outcomes);
    let crits = fight.world.drain_events().filter(|event| matches!(event, Event::CueFired { .. })).count();
    assert_eq!(outcomes.iter().filter(|&&is_true| is_true).count(), crits);
    assert!((1..20).contains(&crits));
}

#[test]
fn only_the_latest_are_kept_and_a_preview_leaves_none() {
    let mut fight = Fight::new(World::builder);
    fight.apply("Burn", fight.ogre);
    assert_eq!(fight.numbers(), []);
    fight.world.trace_hits(2);
    (0..3).for_each(|_| fight.apply("Burn", fight.ogre));
    let command = Command::Apply { application: fight.application("Burn"), target: fight.ogre };
    fight.world.preview(&[command], |_| ()).unwrap();
    assert_eq!(fight.numbers(), [(2, None), (3, None)]);

    #[cfg(feature = "save")]
    fight.world.load(&fight.world.save(), Misfits::Refuse).unwrap();
    fight.world = fight.world.clone();
    fight.apply("Burn", fight.ogre);
    assert_eq!(fight.numbers(), [(3, None), (4, None)]);
    fight.world.trace_hits(0);
    assert_eq!(fight.numbers(), []);
}

#[test]
fn one_entity_can_be_traced_alone() {
    let mut fight = Fight::new(World::builder);
    fight.world.trace_hits_of(fight.ogre, 8);
    fight.apply("Strike", fight.hero);
    fight.apply("Strike", fight.ogre);
    assert!(fight.world.hit_traces().map(|hit| hit.target).eq([fight.ogre; 2]));
}

#[test]
fn what_a_hook_changes_has_a_line() {
    let mut fight = Fight::new(|rules| {
        World::builder(rules).before_write(rules.attribute("Damage").unwrap(), |_| Verdict::Adjust(num!(7)))
    });
    fight.world.trace_hits(1);
    fight.apply("Burn", fight.ogre);
    let lines =
        fight.world.hit_traces().flat_map(|hit| &hit.lines).skip_while(|line| line.kind != TraceKind::Hook);
    assert_eq!(Vec::from_iter(lines.map(TraceLine::outcome)), ["1 → 7", "+7", "7", "100 → 93"]);
}

#[test]
fn a_long_trace_is_cut_and_says_so() {
    let script = "target.Gold += 1;".repeat(limits::TRACE_LINES);
    let rules = Rules::parse(&format!("attributes.Gold = 0\neffects.Rain.run = '{script}'")).unwrap();
    let mut world = World::new(&rules).unwrap();
    world.trace_hits(1);
    world.apply(Application::of(rules.effect("Rain").unwrap()), Entity::GLOBAL).unwrap();
    assert!(world.hit_traces().map(|hit| (hit.lines.len(), hit.is_cut)).eq([(limits::TRACE_LINES, true)]));
    assert_eq!(world.value(Entity::GLOBAL, rules.attribute("Gold").unwrap()).unwrap(), num!(1000));
}

#[test]
fn a_sum_lists_its_first_children_and_totals_the_rest() {
    let Fight { mut world, hero, .. } = Fight::new(World::builder);
    let rules = world.rules().clone();
    for _ in 0..limits::TRACE_CHILDREN + 2 {
        world.spawn_linked(Spawn::any(), &[(rules.relation("owner").unwrap(), hero)]).unwrap();
    }
    let parts = world.explain_with_parts(hero, rules.attribute("Income").unwrap()).unwrap().parts;
    let told: Vec<_> =
        parts.iter().map(|part| format!("{} {} {}", part.depth, part.text, part.outcome())).collect();
    assert_eq!(told[..2], ["0 sum(owner, Tax) 306", "1 Tax 3"]);
    assert_eq!(told[limits::TRACE_CHILDREN + 1..], ["1 2 more 6", "0 Might 10"]);
}
