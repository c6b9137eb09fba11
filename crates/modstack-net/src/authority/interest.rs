//! Which entities one client is told of, and what it has been told.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use modstack::replica::{Fact, Key, Sight, Standpoint};
use modstack::{Entity, ItemHandle, World};

use crate::delta;

/// About how many facts of entities that the client does not control go into one update. The rest wait.
const FACTS_PER_UPDATE: usize = 3000;
/// The same for the first update under new rules. The entities that it has no room for leave, and enter again later.
const FACTS_AFTER_PATCH: usize = 100_000;

/// The facts of one moment, captured once for all clients.
pub(super) struct FactCache<'a> {
    world: &'a World,
    sight: &'a Sight,
    taken: BTreeMap<(Entity, bool), Arc<[Fact]>>,
}

impl<'a> FactCache<'a> {
    pub fn new(world: &'a World, sight: &'a Sight) -> Self {
        FactCache { world, sight, taken: BTreeMap::new() }
    }

    fn of(&mut self, entity: Entity, is_owned: bool) -> Arc<[Fact]> {
        let capture = || self.sight.capture(self.world, entity, is_owned).unwrap_or_default().into();
        self.taken.entry((entity, is_owned)).or_insert_with(capture).clone()
    }
}

#[derive(Debug)]
pub(super) struct Subject {
    entity: Entity,
    pub is_relevant: bool,
    pub is_controlled: bool,
    told: Arc<[Fact]>,
    is_queued: bool,
    /// The sources of its public effects, by index.
    sources: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Interest {
    /// By the entity's index.
    subjects: BTreeMap<u32, Subject>,
    /// What the client predicts from, so that it must be in the same update as any answer.
    urgent: BTreeSet<u32>,
    queue: VecDeque<u32>,
    /// The index of each such source with the subject's, whose effects have to be sifted again if its flags change.
    by_source: BTreeSet<(u32, u32)>,
}

impl Interest {
    fn subject(&self, entity: Entity) -> Option<&Subject> {
        self.subjects.get(&entity.index()).filter(|subject| subject.entity == entity)
    }

    pub fn sees(&self, entity: Entity) -> bool {
        self.subject(entity).is_some_and(|subject| subject.is_relevant || subject.is_controlled)
    }

    pub fn controls(&self, entity: Entity) -> bool {
        self.subject(entity).is_some_and(|subject| subject.is_controlled)
    }

    pub fn has_told(&self, owner: Entity, item: ItemHandle) -> bool {
        self.subject(owner).is_some_and(|subject| delta::find(&subject.told, Key::Item(item)).is_some())
    }

    /// `None` if the client does not see the target.
    pub fn standpoint(&self, target: Entity, source: Option<Entity>) -> Option<Standpoint> {
        self.sees(target).then(|| Standpoint {
            controls_target: self.controls(target),
            controls_source: source.is_some_and(|source| self.controls(source)),
            sees_source: source.is_some_and(|source| self.sees(source)),
        })
    }

    /// Changes the flags of a living entity.
    pub fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Subject)) {
        let fresh = || Subject {
            entity,
            is_relevant: false,
            is_controlled: false,
            told: Arc::default(),
            is_queued: false,
            sources: Vec::new(),
        };
        let subject = self.subjects.entry(entity.index()).or_insert_with(fresh);
        let before = (subject.entity, subject.is_relevant, subject.is_controlled);
        if subject.entity != entity {
            (subject.entity, subject.is_relevant, subject.is_controlled) = (entity, false, false);
        }
        change(subject);
        if before != (entity, subject.is_relevant, subject.is_controlled) {
            self.mark(entity.index());
            self.mark_affected_by(entity.index());
        } else if !subject.is_relevant
            && !subject.is_controlled
            && !subject.is_queued
            && subject.told.is_empty()
        {
            self.subjects.remove(&entity.index());
        }
    }

    /// Has the next update look at an entity.
    pub fn mark(&mut self, index: u32) {
        let Some(subject) = self.subjects.get_mut(&index) else { return };
        let was_owned = matches!(subject.told.first(), Some(Fact::Is { is_owned: true, .. }));
        if subject.is_controlled || was_owned || subject.entity == Entity::GLOBAL {
            self.urgent.insert(index);
        } else if !std::mem::replace(&mut subject.is_queued, true) {
            self.queue.push_back(index);
        }
    }

    fn mark_affected_by(&mut self, source: u32) {
        let affected: Vec<_> =
            self.by_source.range((source, 0)..=(source, u32::MAX)).map(|it| it.1).collect();
        affected.into_iter().for_each(|index| self.mark(index));
    }

    pub fn mark_where(&mut self, test: impl Fn(Entity) -> bool) {
        let marked: Vec<_> = self.subjects.values().map(|it| it.entity).filter(|&it| test(it)).collect();
        marked.into_iter().for_each(|entity| self.mark(entity.index()));
    }

    pub fn revoke_all(&mut self) {
        for subject in self.subjects.values_mut().filter(|subject| subject.entity != Entity::GLOBAL) {
            (subject.is_relevant, subject.is_controlled) = (false, false);
        }
        self.mark_where(|_| true);
    }

    /// Starts again with a client that knows nothing.
    pub fn forget_told(&mut self) {
        self.subjects.values_mut().for_each(|subject| subject.told = Arc::default());
        self.mark_where(|_| true);
    }

    /// The changes for the next update, with indices as steps. After a patch, it leaves no fact of the old rules.
    pub fn take_changes(&mut self, cache: &mut FactCache<'_>, is_after_patch: bool) -> Vec<(u32, Vec<Fact>)> {
        if is_after_patch {
            self.mark_where(|_| true);
        }
        let room = if is_after_patch { FACTS_AFTER_PATCH } else { FACTS_PER_UPDATE };
        let mut all = Vec::new();
        while let Some(index) = self.urgent.pop_first() {
            all.extend(self.catch_up(index, cache));
        }
        let mut facts = 0;
        while let Some(index) = self.queue.pop_front_if(|_| facts < room) {
            self.subjects.entry(index).and_modify(|subject| subject.is_queued = false);
            all.extend(self.catch_up(index, cache).inspect(|(_, changes)| facts += changes.len()));
        }
        for &index in self.queue.iter().take(if is_after_patch { usize::MAX } else { 0 }) {
            if self.subjects.get_mut(&index).is_some_and(|it| !std::mem::take(&mut it.told).is_empty()) {
                all.push((index, vec![Fact::Gone(Key::Is)]));
            }
        }
        for (index, _) in all.iter().filter(|(_, changes)| matches!(changes[..], [Fact::Gone(Key::Is)])) {
            self.mark_affected_by(*index);
        }
        all.sort_unstable_by_key(|(index, _)| *index);
        let mut previous = 0;
        for (index, _) in &mut all {
            *index -= std::mem::replace(&mut previous, *index);
        }
        all
    }

    fn catch_up(&mut self, index: u32, cache: &mut FactCache<'_>) -> Option<(u32, Vec<Fact>)> {
        let subject = self.subjects.get_mut(&index)?;
        let is_seen = subject.is_relevant || subject.is_controlled;
        let facts = if is_seen { cache.of(subject.entity, subject.is_controlled) } else { Arc::default() };
        let sources = facts.iter().filter_map(|fact| match fact {
            Fact::PublicEffect(effect) => effect.source.map(|source| source.index()),
            _ => None,
        });
        for source in std::mem::replace(&mut subject.sources, sources.collect()) {
            self.by_source.remove(&(source, index));
        }
        self.by_source.extend(subject.sources.iter().map(|&source| (source, index)));
        let facts = self.sifted(facts, cache);
        let subject = self.subjects.get_mut(&index)?;
        let changes = delta::changes(&subject.told, &facts);
        subject.told = facts;
        if subject.told.is_empty() {
            self.subjects.remove(&index);
        }
        (!changes.is_empty()).then_some((index, changes))
    }

    /// Leaves out the effects that are for another client, and the sources that this one does not see.
    fn sifted(&self, facts: Arc<[Fact]>, FactCache { world, .. }: &FactCache<'_>) -> Arc<[Fact]> {
        if !facts.iter().any(|fact| matches!(fact, Fact::PublicEffect(_))) {
            return facts;
        }
        let sift = |fact: &Fact| {
            let Fact::PublicEffect(mut effect) = fact.clone() else { return Some(fact.clone()) };
            effect.source.take_if(|&mut source| !self.sees(source) || !world.contains(source));
            let is_own = effect.source.is_some_and(|source| self.controls(source));
            (is_own || !effect.is_for_source(world.rules())).then_some(Fact::PublicEffect(effect))
        };
        facts.iter().filter_map(sift).collect()
    }
}
