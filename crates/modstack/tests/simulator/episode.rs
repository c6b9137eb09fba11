//! One piece of content and the actions on it, checked step by step.

use std::rc::Rc;

use modstack::{Entity, Rules, Spawn, World};

use crate::action::{Action, Happening, Made, Refusal};
use crate::content::{Content, Op};
use crate::coverage::{Coverage, Feature};
use crate::dice::Dice;
use crate::engine::compare::agree;
use crate::engine::{Handles, Subject};
use crate::generate::actions;
use crate::generate::reads::{self, Batch};
use crate::model::Model;
use crate::twins::{self, Step, Twin};

const STEPS: usize = 400;
/// Steps, timers and follow-ups. Most episodes end sooner than one that would reach the limit on a chain.
const WORK: usize = 3_000;
const WORK_FOR_LONG_CHAINS: usize = 30_000;

const STEPS_PER_CENSUS: usize = 16;

pub type History = Vec<Entry>;

/// An action, with the model's answer.
pub struct Entry {
    pub action: Action,
    pub result: Result<Made, Refusal>,
    pub next_entity_bits: u64,
}

pub struct End {
    pub world: World,
    /// Whether the model gave up before the last step.
    pub gave_up: bool,
}

struct Episode {
    dice: Dice,
    model: Model,
    first: Subject,
    twins: Vec<Box<dyn Twin>>,
    handles: Handles,
    seen: Rc<Coverage>,
}

/// Panics at the first disagreement.
pub fn run(mut dice: Dice, content: &Rc<Content>, seen: &Rc<Coverage>, history: &mut History) -> End {
    let rules = Rules::parse(&content.to_string())
        .unwrap_or_else(|error| panic!("valid content is refused:\n{error}"));
    check_modifier_order(&mut dice, &rules, content, seen);
    let mut model = Model::new(content.clone(), seen.clone(), Entity::GLOBAL.to_bits());
    model.work_limit = if dice.percent(5) { WORK_FOR_LONG_CHAINS } else { WORK };
    let first = Subject::new("first", twins::builder(&rules).build().unwrap(), content);
    let twins = twins::some(&rules, &model, &mut dice);
    let mut episode = Episode { dice, model, first, twins, handles: Handles::default(), seen: seen.clone() };
    episode.handles.entities.push(Entity::GLOBAL);
    while history.len() < STEPS {
        let action = actions::action(&mut episode.dice, &episode.model, &episode.handles);
        if matches!(action, Action::Spawn { .. }) {
            episode.model.next_entity_bits =
                episode.first.world.clone().spawn(Spawn::any()).unwrap().to_bits();
        }
        let expected = episode.model.perform(&action);
        if episode.model.gave_up {
            break;
        }
        let next_entity_bits = episode.model.next_entity_bits;
        history.push(Entry { action: action.clone(), result: expected, next_entity_bits });
        episode.check(&action, expected);
        if history.len().is_multiple_of(STEPS_PER_CENSUS) {
            episode.model.take_census(&episode.first.ids.mask_bits());
        }
    }
    describe_everything(&episode.first.world);
    End { world: episode.first.world, gave_up: episode.model.gave_up }
}

/// Whatever the content, a tooltip has all its words and leaves the world as it was.
fn describe_everything(world: &World) {
    use modstack::{AbilityId, EffectId, Topic};
    let (rules, hash, entities) = (world.rules(), world.state_hash(), Vec::from_iter(world.entities()));
    let [by, on] =
        [entities.get(entities.len() / 2), entities.last()].map(|it| *it.unwrap_or(&Entity::GLOBAL));
    let definitions = rules.ids::<EffectId>().map(Topic::of).chain(rules.ids::<AbilityId>().map(Topic::of));
    let topics = (definitions.flat_map(|topic| [topic.clone(), topic.by(by).on(on)]))
        .chain(world.effects(on).unwrap().map(|active| active.handle.into()))
        .chain(world.items(on).unwrap().map(|copy| copy.handle.into()));
    for text in topics.map(|topic| world.describe(topic).unwrap().to_string()) {
        assert!(!text.contains(['{', '$']), "{text}");
    }
    assert_eq!(world.state_hash(), hash, "a tooltip changed the world");
}

impl Episode {
    fn check(&mut self, action: &Action, expected: Result<Made, Refusal>) {
        let Episode { dice, model, first, handles, seen, .. } = self;
        let must_not_change =
            expected.is_err_and(|reason| reason != "capacity") && !model.refusal_leaves_traces;
        let before = must_not_change.then(|| first.world.state_hash());
        let result = first.call(action, handles);
        let agrees = match (&result, expected) {
            (Ok(reply), Ok(made)) => handles.learn(made, *reply),
            (Err(error), Err(reason)) => error.kind().as_str() == reason,
            _ => false,
        };
        assert!(agrees, "the engine answers {result:?}, the model {expected:?}");
        assert!(
            before.is_none_or(|before| before == first.world.state_hash()),
            "a refusal changed the world"
        );

        first.validate();

        let mut events = vec![];
        let happenings = first.happenings(handles, |event| events.push(event));
        handles.learn_shots(events);
        agree!(first, in_fixed_order(&happenings), in_fixed_order(&model.happenings), "the events");
        if dice.percent(10) {
            seen.saw(Feature::BatchAfterWrite);
            Batch::pick(dice, model).compare(first.name, &first.world, &first.ids, model, handles, seen);
        }
        first.compare_all(model, handles);
        if let Action::Use { user, .. } | Action::SetCooldown { user, .. } = *action
            && model.is_alive(user)
        {
            first.compare_abilities(model, handles, user, dice.maybe(70, |dice| dice.pick(&model.living)));
        }
        if dice.percent(4)
            || matches!(action, Action::Give { .. } | Action::Craft(..) | Action::Socket { .. })
        {
            first.compare_belongings(model, handles);
        }
        if model.work.is_multiple_of(64) {
            first.compare_draws(model, handles);
        }

        if dice.percent(25) {
            let hit = dice.maybe(60, |dice| reads::hit(dice, model));
            seen.saw(if hit.is_some() { Feature::HitRead } else { Feature::Explained });
            let (entity, attribute) =
                (dice.pick(&model.living), reads::attribute(dice, model, hit.is_some()));
            first.compare_explained(model, handles, entity, attribute, hit);
        }

        let result = result.map_err(|error| error.kind());
        let mut step = Step { action, result, happenings: &happenings, first, model, handles, dice, seen };
        self.twins.iter_mut().for_each(|twin| twin.follow(&mut step));
    }
}

/// The language orders cues and applications, but not how other events fall among them.
fn in_fixed_order(happenings: &[Happening]) -> Vec<Happening> {
    let mut ordered = happenings.to_vec();
    ordered.sort_by_key(|&happening| match happening {
        Happening::Applied { .. } => (0, None),
        Happening::Cue { .. } => (1, None),
        _ => (2, Some(happening)),
    });
    ordered
}

/// The same modifiers give the same value in any order, whatever else has come and gone.
fn check_modifier_order(dice: &mut Dice, rules: &Rules, content: &Content, seen: &Coverage) {
    let attribute = actions::bare_modifier(dice, content).attribute;
    let mut modifiers = dice.several(8, 16, |dice| {
        let (mut modifier, on_global, stays) =
            (actions::bare_modifier(dice, content), dice.percent(30), dice.percent(70));
        modifier.attribute = attribute;
        (modifier, on_global, stays && modifier.op != Op::Override)
    });
    let values = [true, false].map(|with_passers_by| {
        let Subject { mut world, ids, .. } = Subject::new("shuffled", World::new(rules).unwrap(), content);
        let (holders, mut passing) = ([world.spawn(Spawn::any()).unwrap(), Entity::GLOBAL], vec![]);
        dice.shuffle(&mut modifiers);
        for &(modifier, on_global, stays) in modifiers.iter().filter(|modifier| modifier.2 || with_passers_by)
        {
            let handle = world.add_modifier(holders[usize::from(on_global)], ids.modifier(modifier)).unwrap();
            passing.extend((!stays).then_some(handle));
        }
        passing.into_iter().for_each(|handle| world.remove_modifier(handle).unwrap());
        world.value(holders[0], ids.attributes[attribute]).unwrap()
    });
    seen.saw(Feature::ModifierOrder);
    assert_eq!(values[0], values[1], "the order of {modifiers:?} matters");
}
