//! Holds `World::values` against the model.

use modstack::{ErrorKind, Num, World};

use super::{Handles, Ids, fixed};
use crate::action::GLOBAL;
use crate::content::names::ATTRIBUTES;
use crate::coverage::{Coverage, Feature};
use crate::fixed::Fixed;
use crate::generate::reads::Batch;
use crate::model::Model;

/// Unlikely to be right for a value that is left unwritten.
const UNWRITTEN: Num = Num::from_raw(-123_456_789_012_345);

impl Batch {
    pub fn compare(
        &self,
        name: &str,
        world: &World,
        ids: &Ids,
        model: &Model,
        handles: &Handles,
        seen: &Coverage,
    ) {
        let Batch { attribute, ref entities } = *self;
        let asked: Vec<_> = entities.iter().map(|&id| handles.entities[id]).collect();
        let mut values = vec![UNWRITTEN; asked.len()];
        let result =
            world.values(&asked, ids.attributes[attribute], &mut values).map_err(|error| error.kind());
        let values: Result<Vec<Fixed>, _> = result.map(|()| values.into_iter().map(fixed).collect());
        let value =
            |&id| model.is_alive(id).then(|| model.value(id, attribute, None)).ok_or(ErrorKind::Stale);
        let expected: Result<Vec<Fixed>, _> = entities.iter().map(value).collect();
        assert!(
            values == expected,
            "the values of {} for entities {entities:?}: the {name} world has {values:?}, the model {expected:?}",
            ATTRIBUTES[attribute]
        );
        if expected.is_err() {
            return seen.saw(Feature::BatchWithStale);
        }
        let mut neighbours = entities.windows(2).map(|pair| (pair[0], pair[1]));
        seen.saw_if(
            neighbours.clone().any(|(one, next)| model.are_alike(one, next)),
            Feature::BatchOfSiblings,
        );
        let kind = |id: usize| model.bodies[id].kind;
        seen.saw_if(neighbours.any(|(one, next)| kind(one) != kind(next)), Feature::BatchOfKinds);
        seen.saw_if(entities.contains(&GLOBAL), Feature::BatchWithGlobal);
    }
}
