//! A game's world, for the length of one call.

use modstack::{Entity, World};

use crate::report::Scene;
use crate::scenario::numbered_name;

pub struct Game<'a> {
    pub world: &'a mut World,
    pub label: &'a dyn Fn(Entity) -> Option<String>,
}

impl Scene for Game<'_> {
    fn world(&self) -> &World {
        self.world
    }

    fn name_of(&self, entity: Entity) -> String {
        numbered_name(self.world, entity, (self.label)(entity).as_deref())
    }

    /// A name ends in its entity's index, so no search is needed.
    fn find(&self, name: &str) -> Option<Entity> {
        if name == "global" {
            return Some(Entity::GLOBAL);
        }
        let entity = self.world.entities_from(name.rsplit_once('_')?.1.parse().ok()?).next()?;
        (self.name_of(entity) == name).then_some(entity)
    }
}
