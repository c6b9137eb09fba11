//! An explanation as a player reads it.

use super::Description;
use super::quantity::figure;
use super::stats::relative;
use super::writer::Writer;
use crate::definitions::StatOwner;
use crate::explain::{Giver, UNNAMED};
use crate::index::*;
use crate::words::Style;
use crate::{Explanation, ExplanationLine, Figure, LineKind, LineStatus, Num, Op, Phrase, PhraseValue};

impl Explanation {
    /// The same for a player: the value, its base and what changes it, without formulas.
    pub fn describe(&self) -> Description {
        let (mut writer, attribute) =
            (Writer::new(&self.rules, None), AttributeIx::new(self.attribute.index));
        let shown = |number: Num, style| figure(number.into(), style);
        let style = writer.style(attribute);
        writer.line(
            Phrase::new("value")
                .with("attribute", writer.name(attribute))
                .with("amount", shown(self.value, style)),
        );
        if !self.lines.is_empty() {
            writer.line(Phrase::new("base").with("amount", shown(self.base, style)));
        }
        let mut value = self.base;
        for line in &self.lines {
            value += line.change;
            let change = Figure { is_signed: true, ..shown(line.change, style) };
            let limit = |key| Phrase::new(key).with("amount", shown(value, style));
            let phrase = match line.kind {
                LineKind::Modifier(op) => {
                    contribution(writer.giver(line), magnitude(op, line.magnitude, style), change)
                }
                LineKind::Hidden => contribution(Phrase::new("unseen").into(), change.into(), change),
                LineKind::Shape => limit("shaped"),
                LineKind::Max => limit("ceiling"),
                LineKind::Min => limit("floor"),
                LineKind::Base => continue,
            };
            let tone = writer.tone(attribute.into(), Op::Add, &line.change.into());
            let written = writer.line(phrase);
            (written.tone, written.active) = (tone, line.status == LineStatus::Active);
            if let LineKind::Modifier(op @ Op::MultiplyAdditive) = line.kind {
                written.remarks.extend(relative(op, style));
            }
            written.remarks.extend((line.holder != self.entity).then(|| Phrase::new("inherited")));
            written.remarks.extend(
                (!written.active).then(|| Phrase::new("not-counted").with("why", line.status.as_str())),
            );
        }
        Description::new(&self.rules, attribute.into(), writer.finish())
    }
}

fn contribution(giver: PhraseValue, amount: PhraseValue, change: Figure) -> Phrase {
    Phrase::new("contribution").with("giver", giver).with("amount", amount).with("change", change)
}

fn magnitude(op: Op, magnitude: Num, style: Style) -> PhraseValue {
    let signed = |number: Num, style| Figure { is_signed: true, ..figure(number.into(), style) }.into();
    let marked = |key, style| Phrase::new(key).with("amount", figure(magnitude.into(), style)).into();
    match op {
        Op::Add | Op::AddFinal => signed(magnitude, style),
        Op::MultiplyAdditive => signed(magnitude - Num::ONE, Style::SHARE),
        Op::MultiplyCompound => marked("multiplied-by", Style::PLAIN),
        Op::DivideAdditive => marked("divided-by", Style::PLAIN),
        Op::Override => marked("replaced-by", style),
    }
}

impl Writer<'_> {
    fn giver(&self, line: &ExplanationLine) -> PhraseValue {
        let keeper = line.giver.keeper.map(|keeper| match keeper {
            StatOwner::Item(item) => self.name(item).into(),
            StatOwner::Affix(affix) => self.name(affix).into(),
            StatOwner::Title(title) => self.name(title).into(),
            StatOwner::Bonus { set, bonus } => {
                let pieces = Num::from(self.defs.sets[set].bonuses[bonus as usize].0);
                Phrase::new("bonus").with("set", self.name(set)).with("count", pieces).into()
            }
        });
        let effect =
            line.giver.effect.filter(|&effect| !self.is_hidden(effect)).map(|effect| self.name(effect));
        let origin =
            line.origin.map(|origin| TagIx::new(origin.tag.index)).filter(|&tag| !self.is_hidden(tag));
        let is_remote = line.giver == Giver::default() && line.origin.is_none() && line.label != UNNAMED;
        let giver: PhraseValue = match (keeper, effect, origin) {
            (Some(keeper), None, _) => keeper,
            (Some(keeper), Some(effect), _) => {
                Phrase::new("kept-by").with("keeper", keeper).with("effect", effect).into()
            }
            (_, Some(effect), _) => effect.into(),
            (.., Some(tag)) => self.name(tag).into(),
            _ if is_remote => PhraseValue::Text(line.label.clone()),
            _ => Phrase::new("modifier").into(),
        };
        match line.stacks {
            0 | 1 => giver,
            stacks => Phrase::new("stacked").with("giver", giver).with("count", Num::from(stacks)).into(),
        }
    }
}
