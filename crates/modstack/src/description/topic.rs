//! What a tooltip is asked for, and the calls that ask.

use super::Description;
use super::quantity::Quantity;
use super::scene::{Party, Scene};
use super::writer::{IsTold, Writer};
use crate::error::Result;
use crate::index::*;
use crate::rules::foreign_id;
use crate::words::Owner;
use crate::{
    Application, ArgId, EffectHandle, Entity, Error, ErrorKind, Id, ItemHandle, Num, Rules, Table, TagId,
    World,
};

/// What to describe: any id, an [`EffectHandle`], an [`ItemHandle`] or an [`Application`], and for whom.
///
/// What depends on an entity that it does not name is put in words, such as "50% of the target's Armor".
#[derive(Clone, Debug)]
pub struct Topic {
    pub(crate) thing: Thing,
    pub(crate) by: Option<Entity>,
    pub(crate) on: Option<Entity>,
    level: Option<Num>,
    stacks: u32,
    args: Vec<(ArgId, Num)>,
    tags: Vec<TagId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Thing {
    Definition { table: Table, index: u32, brand: u32 },
    Active(EffectHandle),
    Copy(ItemHandle),
}

impl Topic {
    /// The same as `thing.into()`.
    pub fn of(thing: impl Into<Topic>) -> Topic {
        thing.into()
    }

    fn new(thing: Thing) -> Topic {
        Topic { thing, by: None, on: None, level: None, stacks: 1, args: Vec::new(), tags: Vec::new() }
    }

    /// The user of an ability, the source of an effect, the wearer of gear, or the holder of an attribute.
    /// A copy of an item is otherwise described for its owner.
    #[must_use]
    pub fn by(self, entity: Entity) -> Topic {
        Topic { by: Some(entity), ..self }
    }

    /// The target of an ability or an effect.
    #[must_use]
    pub fn on(self, target: Entity) -> Topic {
        Topic { on: Some(target), ..self }
    }

    /// The level of a definition. The default is 1, or for an ability the level that its user has.
    #[must_use]
    pub fn level(self, level: impl Into<Num>) -> Topic {
        Topic { level: Some(level.into()), ..self }
    }
}

impl<I: Id> From<I> for Topic {
    fn from(id: I) -> Topic {
        let (index, brand) = id.parts();
        Topic::new(Thing::Definition { table: I::TABLE, index, brand })
    }
}

impl From<EffectHandle> for Topic {
    fn from(handle: EffectHandle) -> Topic {
        Topic::new(Thing::Active(handle))
    }
}

impl From<ItemHandle> for Topic {
    fn from(handle: ItemHandle) -> Topic {
        Topic::new(Thing::Copy(handle))
    }
}

impl From<Application> for Topic {
    fn from(Application { effect, source, level, stacks, args, tags, .. }: Application) -> Topic {
        Topic {
            by: source,
            level: Some(level),
            stacks,
            args: args.to_vec(),
            tags: tags.to_vec(),
            ..effect.into()
        }
    }
}

impl Rules {
    /// A player's tooltip of a definition, with nobody in mind. For entities and handles see [`World::describe`].
    pub fn describe(&self, topic: impl Into<Topic>) -> Result<Description> {
        describe(self, None, None, topic.into())
    }
}

impl World {
    /// A player's tooltip, with the numbers that the world as it stands would give. It draws and changes nothing.
    pub fn describe(&self, topic: impl Into<Topic>) -> Result<Description> {
        describe(&self.rules, Some(self), None, topic.into())
    }
}

pub(crate) fn describe(
    rules: &Rules,
    world: Option<&World>,
    is_told: Option<IsTold<'_>>,
    topic: Topic,
) -> Result<Description> {
    let message = "a tooltip of a handle, or for an entity, comes from `World::describe`";
    let in_world = || world.ok_or_else(|| Error::new(ErrorKind::Invalid, message));
    let living = |entity: Option<Entity>| entity.map(|entity| in_world()?.living(entity)).transpose();
    let (by, on, mut writer) = (living(topic.by)?, living(topic.on)?, Writer::new(rules, world));
    writer.is_told = is_told;
    let owner = match topic.thing {
        Thing::Active(handle) => writer.active_effect(in_world()?, in_world()?.instance(handle)?).into(),
        Thing::Copy(handle) => {
            let (world, copy) = (in_world()?, in_world()?.copy(handle)?);
            writer.copy(world, copy, by.unwrap_or(world.gear.item(copy).owner));
            world.gear.item(copy).def.into()
        }
        Thing::Definition { table, index, brand } => {
            if brand != rules.names_hash() || index >= rules.defs().names.table(table).count() {
                return Err(foreign_id());
            }
            writer.definition(table, index, &topic, [by, on])?;
            Owner::Named(table, index)
        }
    };
    Ok(Description::new(rules, owner, writer.finish()))
}

impl Description {
    pub(super) fn new(rules: &Rules, owner: Owner, lines: Vec<super::DescriptionLine>) -> Description {
        let data = match owner {
            Owner::Named(table, index) => rules.data_at(table, index).clone(),
            _ => Default::default(),
        };
        let is_hidden = rules.defs().words.is_hidden(rules.defs(), owner);
        Description { name: rules.shown_name(owner), lines, data, is_hidden, rules: rules.clone() }
    }
}

impl Writer<'_> {
    fn definition(
        &mut self,
        table: Table,
        index: u32,
        topic: &Topic,
        [by, on]: [Option<EntityIx>; 2],
    ) -> Result<()> {
        let mut scene = Scene::of_holder(by, topic.level.unwrap_or(Num::ONE));
        match table {
            Table::Effects => {
                let effect = EffectIx::new(index);
                for &(arg, value) in &topic.args {
                    scene.give(self.rules.index_of(arg)?, value.into());
                }
                for &tag in &topic.tags {
                    self.rules.index_of(tag).map(|_| scene.tags.push(tag))?;
                }
                (scene.target, scene.source) = (Party::of(on, "own"), Party::of(by, "source"));
                let scene = self.applying(effect, scene, Quantity::from(Num::from(topic.stacks.max(1))));
                self.effect(effect, &scene, Some(Num::ONE));
            }
            Table::Abilities => self.ability(AbilityIx::new(index), by, on, topic.level),
            Table::Items => self.item(ItemIx::new(index), &scene, None),
            Table::Affixes => self.affix(AffixIx::new(index), &scene, None),
            Table::Sets => self.set(SetIx::new(index), &scene),
            Table::Titles => self.title(TitleIx::new(index), &scene),
            Table::Attributes => self.attribute(AttributeIx::new(index), &scene),
            _ => drop(self.designers_words(Owner::Named(table, index), &scene)),
        }
        Ok(())
    }
}
