//! The lines of a tooltip as it is written, and the designers' own among them.

use super::brackets::bracketed;
use super::quantity::Quantity;
use super::scene::{Scene, Viewpoint};
use super::{DescriptionLine, Tone};
use crate::definitions::Definitions;
use crate::index::*;
use crate::limits::{NESTING, TOOLTIP_LINES, TOOLTIP_WORK};
use crate::words::{Line, Meaning, Owner, Part, Style, Text};
use crate::{DisplayName, Num, Phrase, PhraseValue, Rules, World};

/// Whether a world has the true answer to a read of this entity.
pub(crate) type IsTold<'a> = &'a dyn Fn(EntityIx, crate::formula::What) -> bool;

pub(super) struct Writer<'a> {
    pub rules: &'a Rules,
    pub defs: &'a Definitions,
    pub world: Option<&'a World>,
    /// Set if the world is a client's, which lacks some things and has no natives.
    pub is_told: Option<IsTold<'a>>,
    pub lines: Vec<DescriptionLine>,
    depth: u32,
    is_active: bool,
    work: u32,
    blocks: usize,
    /// How many lines there were when it ran out of work or room.
    cut_at: Option<usize>,
    /// The effects whose lines are being written, outermost first.
    pub open: Vec<EffectIx>,
    /// How deep it is in a formula, and the parameters of the calculation that it is in.
    pub height: u32,
    pub parameters: Vec<Quantity>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Rules, world: Option<&'a World>) -> Writer<'a> {
        Writer {
            rules,
            defs: rules.defs(),
            world,
            is_told: None,
            lines: Vec::with_capacity(8),
            depth: 0,
            is_active: true,
            work: 0,
            blocks: 0,
            cut_at: None,
            open: Vec::new(),
            height: 0,
            parameters: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<DescriptionLine> {
        if !self.afford(0) {
            self.lines.truncate(self.cut_at.unwrap_or_default());
            self.line(Phrase::new("ellipsis"));
        }
        self.lines
    }

    /// False once the tooltip is as long, or has taken as long, as it may.
    pub fn afford(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work as u32);
        if self.work > TOOLTIP_WORK || self.lines.len() > TOOLTIP_LINES {
            self.cut_at.get_or_insert(self.lines.len().min(TOOLTIP_LINES));
        }
        self.cut_at.is_none()
    }

    pub fn work_left(&self) -> usize {
        TOOLTIP_WORK.saturating_sub(self.work) as usize
    }

    /// Scripts that apply one another could together nest deeply enough to overflow the stack.
    pub fn within_block(&mut self, write: impl FnOnce(&mut Self) -> bool) -> bool {
        self.blocks += 1;
        let outcome =
            self.afford(if self.blocks > NESTING { TOOLTIP_WORK as usize } else { 0 }) && write(self);
        self.blocks -= 1;
        outcome
    }

    pub fn name(&self, owner: impl Into<Owner>) -> DisplayName {
        self.rules.shown_name(owner)
    }

    pub fn is_hidden(&self, owner: impl Into<Owner>) -> bool {
        self.defs.words.is_hidden(self.defs, owner)
    }

    pub fn style(&self, owner: impl Into<Owner>) -> Style {
        self.defs.words.entry(owner).map(|entry| entry.style).unwrap_or_default()
    }

    pub fn line(&mut self, phrase: Phrase) -> &mut DescriptionLine {
        let (depth, active, position) = (self.depth, self.is_active, self.lines.len());
        self.lines.push(DescriptionLine { phrase, remarks: Vec::new(), depth, active, tone: Tone::Neutral });
        &mut self.lines[position]
    }

    /// A line that has `amount` under `name`.
    pub fn line_with(
        &mut self,
        phrase: Phrase,
        name: &'static str,
        amount: &Quantity,
    ) -> &mut DescriptionLine {
        let line = self.line(phrase.with(name, amount.plain()));
        line.remarks.extend(amount.remark());
        line
    }

    /// Greys out what `write` writes unless `is_active`.
    pub fn provided(&mut self, is_active: bool, write: impl FnOnce(&mut Self)) {
        let was_active = self.is_active;
        self.is_active &= is_active;
        write(self);
        self.is_active = was_active;
    }

    /// Puts what `write` writes beneath the last line, which becomes a heading. Returns how many lines that is.
    pub fn beneath(&mut self, write: impl FnOnce(&mut Self)) -> usize {
        let start = self.lines.len();
        self.depth += 1;
        write(self);
        self.depth -= 1;
        let count = self.lines.len() - start;
        self.lines[start - 1].remarks.extend((count > 0).then(|| Phrase::new("heading")));
        count
    }

    /// The same for a last line that says nothing by itself.
    pub fn under_heading(&mut self, write: impl FnOnce(&mut Self)) -> usize {
        let count = self.beneath(write);
        self.lines.truncate(self.lines.len() - usize::from(count == 0));
        count
    }

    /// One line gets `remark`, and several get `heading`.
    pub fn qualified(&mut self, heading: Phrase, remark: Phrase, write: impl FnOnce(&mut Self)) {
        self.line(heading);
        // A designer's sentence cannot be added to.
        if self.under_heading(write) == 1 && !self.lines[self.lines.len() - 1].phrase.is_designers() {
            let position = self.lines.len() - 2;
            self.lines.remove(position);
            self.lines[position].depth -= 1;
            self.lines[position].remarks.push(remark);
        }
    }

    /// A time, which on a `clock` is a count of events.
    pub fn time(&self, time: &Quantity, clock: Option<PhraseValue>) -> Phrase {
        let unit = self.defs.words.time_unit;
        let time = match time.number() {
            None if unit != "none" || clock.is_some() => bracketed(time.plain()),
            _ => time.plain(),
        };
        match clock {
            Some(event) => Phrase::new("counted").with("count", time).with("event", event),
            None => Phrase::new("time").with("time", time).with("unit", unit),
        }
    }

    /// A time that has to pass, which on a `clock` is told by the event that ends it.
    pub fn wait(&self, time: &Quantity, clock: Option<PhraseValue>) -> Phrase {
        match (time.exact(), clock) {
            (Some(count), Some(event)) if count >= Num::ONE && count == count.floor() => {
                Phrase::new("until-event").with("count", count).with("event", event)
            }
            (_, clock) => self.time(time, clock),
        }
    }

    pub fn waiting_line(&mut self, phrase: Phrase, time: &Quantity, clock: Option<PhraseValue>) {
        let wait = self.wait(time, clock);
        self.line(phrase.with("time", wait)).remarks.extend(time.remark());
    }

    pub fn timed_line(&mut self, phrase: Phrase, time: &Quantity, clock: Option<PhraseValue>) {
        let time_phrase = self.time(time, clock);
        self.line(phrase.with("time", time_phrase)).remarks.extend(time.remark());
    }

    /// Writes a definition's `description`. Returns whether the lines that say what it does are wanted too.
    pub fn designers_words(&mut self, owner: impl Into<Owner>, scene: &Scene) -> bool {
        let owner = owner.into();
        let Some(entry) = self.defs.words.entry(owner) else { return true };
        entry.description.iter().for_each(|text| self.text(owner, text, scene, None));
        !entry.is_brief
    }

    /// Writes what a designer has put in place of a part's own line. Returns false if there is nothing.
    pub fn replaced(&mut self, owner: Owner, part: Part, scene: &Scene, amount: Option<PhraseValue>) -> bool {
        let line = self.defs.words.entry(owner).and_then(|entry| entry.lines.get(&part));
        if let Some(Line::Described(text)) = line {
            self.text(owner, text, scene, amount);
        }
        line.is_some()
    }

    pub fn text(&mut self, owner: Owner, text: &Text, scene: &Scene, given: Option<PhraseValue>) {
        let shared = self.defs.words.entry(owner).into_iter().flat_map(|entry| &entry.variables);
        let mut phrase = Phrase::new(&text.key);
        let own = text.variables.iter().map(|variable| (variable, scene.viewpoint));
        // A definition's own numbers are the same in each of its lines.
        let viewpoint = if matches!(owner, Owner::Execution(_) | Owner::Named(crate::Table::Effects, _)) {
            Viewpoint::InHit
        } else {
            Viewpoint::Now
        };
        for (variable, viewpoint) in own.chain(shared.map(|variable| (variable, viewpoint))) {
            if phrase.get(&variable.name).is_some() {
                continue;
            }
            let value = match &variable.meaning {
                Meaning::Number(expr) => self.estimate(expr, scene, viewpoint).plain(),
                Meaning::Share(expr) => self.estimate(expr, scene, Viewpoint::Now).shown(Style::SHARE),
                Meaning::Duration => self.duration(scene).plain(),
                Meaning::Remaining => self.remaining(scene).unwrap_or_else(|| self.duration(scene)).plain(),
                Meaning::Given => given.clone().unwrap_or_else(|| self.name(owner).into()),
            };
            // The sentence was written around a number, so words in its place are set apart.
            let value = if matches!(value, PhraseValue::Phrase(_)) { bracketed(value) } else { value };
            phrase = phrase.with(&variable.name, value);
        }
        self.line(phrase);
    }
}
