//! Titles and knowledge.

use super::worn::bring;
use super::{Choice, Outfitter};
use crate::engine::{Endowment, NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::Keeper;
use crate::{Error, ErrorKind, Event};

impl Outfitter<'_> {
    pub fn unlock_title(&mut self, entity: EntityIx, title: TitleIx) -> Result<()> {
        if !self.gear.owns_title(entity, title) {
            if !self.gear.has_room_for_title() {
                return Err(no_room(NO_DETAILS));
            }
            self.gear.titles.set(entity, title, ());
            self.engine.touch(entity);
        }
        Ok(())
    }

    pub fn choose_title(&mut self, entity: EntityIx, title: Option<TitleIx>) -> Result<()> {
        let (plan, now, worn) = (self.engine.plan, self.engine.state.clock.now, self.gear.title(entity));
        if self.gear.choice(entity).is_some_and(|choice| now - choice.at < plan.defs.title_cooldown) {
            return Err(Error::new(
                ErrorKind::TooSoon,
                "the entity chose a title less than `title_cooldown` ago",
            ));
        }
        // Stats alone are put on afresh, since the state hashes in released replays count on that.
        if title == worn && title.is_some_and(|title| !plan.defs.titles[title].gives.effects.is_empty()) {
            return Ok(());
        }
        if let Some(title) = title {
            if !self.gear.owns_title(entity, title) {
                return Err(self.engine.refusal(
                    ErrorKind::NotOwned,
                    "the entity has not unlocked {}",
                    title,
                ));
            }
            let coming = &mut self.engine.work.lists.coming;
            bring(coming, &plan.defs.titles[title].gives, Keeper::Title(title), Endowment::NONE);
        }
        let is_leaving = |keeper, _| matches!(keeper, Keeper::Title(_));
        self.engine.check_held(entity, &is_leaving)?;

        self.gear.set_choice(entity, Choice { title, at: now });
        self.engine.touch(entity);
        if title != worn {
            let [before, after] = [worn, title].map(|title| title.map(|title| plan.id(title)));
            self.engine.emit(Event::TitleChanged {
                entity: self.engine.state.entities.handle(entity),
                before,
                after,
            });
        }
        self.engine.swap_held(entity, &is_leaving, |_| {});
        self.engine.begin_held(entity);
        Ok(())
    }
}
