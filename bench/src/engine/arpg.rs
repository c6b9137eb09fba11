//! The fighters of `games/arpg`, in a world.

use modstack::{
    Application, AttributeId, EffectHandle, EffectId, EndReason, Entity, Event, Num, Rules, TagId, World,
};

use super::{Clock, compile, drain, unused};
use crate::fight::event::{self, Name};
use crate::fight::{Army, Stat, workloads};
use crate::measure::Runner;

/// An army that modstack runs.
pub struct WorldArmy {
    world: World,
    clock: Clock,
    fighters: Vec<Entity>,
    swing: EffectId,
    poison: EffectId,
    buff: EffectId,
    stats: [AttributeId; Stat::ALL.len()],
}

impl Default for WorldArmy {
    fn default() -> WorldArmy {
        WorldArmy::new(&compile(&battle()))
    }
}

impl WorldArmy {
    fn new(rules: &Rules) -> WorldArmy {
        let [swing, poison, buff] =
            ["SwordSwing", "Poison", "Emboldened"].map(|name| rules.effect(name).unwrap());
        let stats = Stat::ALL.map(|stat| rules.attribute(&format!("{stat:?}")).unwrap());
        let world = World::new(rules).unwrap();
        WorldArmy { world, clock: Clock::default(), fighters: Vec::new(), swing, poison, buff, stats }
    }

    /// The waiting events as the floor would give them. It panics at one that the floor cannot give.
    pub fn take_events(&mut self) -> Vec<(u32, event::Event)> {
        use Name::*;
        use event::Event::*;
        let rules = self.world.rules();
        let effects = [SwordSwing, Poison, Emboldened, Staggered, RegainPoise, Haemorrhage];
        let effects = effects.map(|name| (rules.effect(&format!("{name:?}")).unwrap(), name));
        let cues = [Contact, Hit, Block, Crit, Poison, Haemorrhage];
        let cues = cues.map(|name| (rules.tag(&format!("Cue.{name:?}")).unwrap(), name));
        let states = [("State", State), ("State.Staggered", Staggered)];
        let states: [(TagId, Name); 2] = states.map(|(tag, name)| (rules.tag(tag).unwrap(), name));
        let pools = [(Stat::Poise, Poise), (Stat::Bleed, Bleed)]
            .map(|(pool, name)| (self.stats[pool as usize], name));
        let damage = rules.attribute("Damage").unwrap();
        let number = |entity: Option<Entity>| Some(self.fighters.binary_search(&entity?).ok()? as u32);
        let translate = |event: Event| {
            let source = number(event.source());
            let what = match event {
                Event::EffectApplied { effect, stacks, .. } => {
                    Applied { effect: name(&effects, effect)?, source: source?, stacks }
                }
                Event::EffectStacked { effect, before, after, .. } => {
                    Stacked { effect: name(&effects, effect)?, before, after }
                }
                Event::EffectEnded { effect, reason: EndReason::Expired, .. } => {
                    Expired(name(&effects, effect)?)
                }
                Event::EffectEnded { effect, reason: EndReason::Removed, .. } => {
                    Removed(name(&effects, effect)?)
                }
                Event::AmountPassed { attribute, effect, amount, moved, .. } if attribute == damage => {
                    let (amount, moved) = (amount.raw(), moved.raw());
                    Damaged { effect: name(&effects, effect?)?, source: source?, amount, moved }
                }
                Event::Depleted { attribute, effect, .. } => Depleted {
                    pool: name(&pools, attribute)?,
                    effect: name(&effects, effect?)?,
                    source: source?,
                },
                Event::CueFired { cue, amount, .. } => {
                    CueFired { cue: name(&cues, cue)?, source: source?, amount: amount.raw() }
                }
                Event::CueShown { cue, .. } => CueShown(name(&cues, cue)?),
                Event::CueHidden { cue, .. } => CueHidden(name(&cues, cue)?),
                Event::TagGained { tag, .. } => TagGained(name(&states, tag)?),
                Event::TagLost { tag, .. } => TagLost(name(&states, tag)?),
                _ => return None,
            };
            Some((number(event.entity())?, what))
        };
        let events = self.world.drain_events();
        events.map(|event| translate(event).unwrap_or_else(|| panic!("the floor has no {event:?}"))).collect()
    }
}

fn name<Id: PartialEq>(names: &[(Id, Name)], id: Id) -> Option<Name> {
    names.iter().find(|(known, _)| *known == id).map(|&(_, name)| name)
}

impl Army for WorldArmy {
    type Buff = Option<EffectHandle>;

    fn enlist(&mut self) {
        let kind = self.world.rules().kind(["warrior", "ranger"][self.fighters.len() % 2]).unwrap();
        let fighter = self.world.spawn(kind).unwrap();
        for name in ["Iron_Sword", "Chain_Mail", "Viper_Hood", "Viper_Grips", "Viper_Treads"] {
            let item = self.world.roll_item(self.world.rules().item(name).unwrap(), fighter).unwrap();
            self.world.equip(item).unwrap();
        }
        self.fighters.push(fighter);
    }

    #[inline]
    fn swing(&mut self, attacker: usize, defender: usize) {
        let swing = Application::of(self.swing).source(self.fighters[attacker]);
        self.world.apply(swing, self.fighters[defender]).unwrap();
    }

    fn poison(&mut self, source: usize, target: usize, doses: u32) {
        let poison = Application::of(self.poison).source(self.fighters[source]).stacks(doses);
        self.world.apply(poison, self.fighters[target]).unwrap();
    }

    #[inline]
    fn embolden(&mut self, fighter: usize) -> Self::Buff {
        let fighter = self.fighters[fighter];
        self.world.apply(Application::of(self.buff).source(fighter), fighter).unwrap()
    }

    #[inline]
    fn remove(&mut self, buff: Self::Buff) {
        self.world.remove_effect(buff.unwrap()).unwrap();
    }

    #[inline]
    fn value(&self, fighter: usize, stat: Stat) -> i64 {
        self.world.value(self.fighters[fighter], self.stats[stat as usize]).unwrap().raw()
    }

    #[inline]
    fn set(&mut self, fighter: usize, pool: Stat, amount: i64) {
        self.world
            .set_base(self.fighters[fighter], self.stats[pool as usize], Num::from_raw(amount))
            .unwrap();
    }

    fn is_poisoned_and_buffed(&self, fighter: usize) -> bool {
        let has = |effect| {
            self.world.effects(self.fighters[fighter]).unwrap().any(|active| active.effect == effect)
        };
        has(self.poison) && has(self.buff)
    }

    fn advance(&mut self) {
        self.clock.advance(&mut self.world);
    }

    fn read_events(&mut self) {
        drain(&mut self.world);
    }
}

/// `swing`, in a game that defines a thousand more effects.
pub fn unused() -> Runner {
    workloads::swing(WorldArmy::new(&compile(&battle().file("unused.toml", unused::effects(1_000)))))
}

/// The rules are shared among worlds, so they are not weighed.
pub fn battle_memory() -> Runner {
    let rules = compile(&battle());
    workloads::battle_memory(|| WorldArmy::new(&rules))
}

/// The part of `games/arpg` that the floor has too. What else the game has must not move these figures.
fn battle() -> modstack::Content {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../games/arpg");
    let files =
        "abilities.toml attributes.toml creatures.toml curves.csv gear.toml items.csv magic.toml melee.toml";
    let add = |content: modstack::Content, name: &str| {
        content.file(name, std::fs::read_to_string(folder.join(name)).unwrap())
    };
    files.split(' ').fold(modstack::Content::new(), add)
}
