//! Titles and knowledge.

use super::Outfitter;
use crate::dense::NONE;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::state::Keeper;
use crate::{Error, ErrorKind, Event, Table};

impl Outfitter<'_> {
    pub fn unlock_title(&mut self, entity: u32, title: u32) -> Result<()> {
        if self.gear.titles.get(entity, title).is_none() {
            if !self.gear.claim_detail() {
                return Err(no_room(NO_DETAILS));
            }
            self.gear.titles.set(entity, title, ());
            self.engine.touch(entity);
        }
        Ok(())
    }

    /// Wears `title`, or nothing if that is `NONE`.
    pub fn choose_title(&mut self, entity: u32, title: u32) -> Result<()> {
        let (plan, now, wardrobe) =
            (self.engine.plan, self.engine.state.clock.now, self.gear.wardrobe(entity));
        if wardrobe.title_chosen_at.is_some_and(|chosen_at| now - chosen_at < plan.defs.title_cooldown) {
            return Err(Error::new(
                ErrorKind::TooSoon,
                "the entity chose a title less than `title_cooldown` ago",
            ));
        }
        if title != NONE {
            if self.gear.titles.get(entity, title).is_none() {
                let message = "the entity has not unlocked {}";
                return Err(Error::named(
                    ErrorKind::NotOwned,
                    message,
                    self.engine.rules,
                    Table::Titles,
                    title,
                ));
            }
            self.bring(&plan.defs.titles[title].gives, Keeper::Title(title), NONE);
        }
        let is_leaving = |keeper| matches!(keeper, Keeper::Title(_));
        self.engine.check_held(entity, &is_leaving, None)?;

        self.gear.change_wardrobe(entity, |wardrobe, _| {
            (wardrobe.title, wardrobe.title_chosen_at) = (title, Some(now))
        });
        self.engine.touch(entity);
        if title != wardrobe.title {
            let [from, to] = [wardrobe.title, title].map(|title| (title != NONE).then(|| plan.id(title)));
            self.engine.emit(Event::TitleChanged {
                entity: self.engine.state.entities.handle(entity),
                before: from,
                after: to,
            });
        }
        self.engine.swap_held(entity, &is_leaving, |_| {});
        self.engine.begin_held(entity);
        Ok(())
    }
}
