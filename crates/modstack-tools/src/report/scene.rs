//! A world whose entities have names: a scenario's, or a running game's.

use modstack::{Entity, Id, World};

use crate::scenario::{Sort, Stage};

pub trait Scene {
    fn world(&self) -> &World;

    fn name_of(&self, entity: Entity) -> String;

    /// The living entity of that name.
    fn find(&self, name: &str) -> Option<Entity>;

    /// The name that a definition has in content.
    fn id_name(&self, id: impl Id) -> &str {
        self.world().rules().name(id).unwrap_or("?")
    }

    fn display(&self, id: impl Id) -> &str {
        self.world().rules().display_name(id).unwrap_or("?")
    }
}

impl Scene for Stage<'_> {
    fn world(&self) -> &World {
        &self.world
    }

    fn name_of(&self, entity: Entity) -> String {
        self.entity_name(entity).to_owned()
    }

    fn find(&self, name: &str) -> Option<Entity> {
        self.entity(self.names.get(Sort::Entity, name)?).ok()
    }
}
