//! Conditions in words.

use super::quantity::{Quantity, pair};
use super::scene::{Party, Scene, Viewpoint};
use super::writer::Writer;
use crate::formula::{Binary, Expr, Formula, Read, Unary, What, Who};
use crate::index::*;
use crate::words::Style;
use crate::{Num, Phrase, PhraseValue};

/// A condition with more parts than this is only said to exist.
const MOST_PARTS: usize = 8;

/// A test, and the outcome that is wanted of it.
type Clause<'e> = (&'e Expr, bool);

/// The two halves of an `and` or an `or`, and whether both are needed for the outcome that is wanted.
fn halves<'e>((expr, wanted): Clause<'e>) -> Option<([Clause<'e>; 2], bool)> {
    let Expr::If(parts) = expr else { return None };
    match &**parts {
        [first, second, Expr::Const(Num::ZERO)] => Some(([(first, wanted), (second, wanted)], wanted)),
        [first, Expr::Const(Num::ONE), second] => Some(([(first, wanted), (second, wanted)], !wanted)),
        _ => None,
    }
}

/// The parts of which all are needed, or else of which any will do.
fn clauses(whole: Clause<'_>, are_all_needed: bool) -> Vec<Clause<'_>> {
    let (mut found, mut left) = (Vec::new(), vec![whole]);
    while let Some(clause) = left.pop() {
        match (clause, halves(clause)) {
            ((Expr::Unary(Unary::Not, inner), wanted), _) => left.push((inner, !wanted)),
            (_, Some(([first, second], both))) if both == are_all_needed => left.extend([second, first]),
            _ => found.push(clause),
        }
    }
    found
}

pub(super) fn with_chance(key: &'static str, chance: PhraseValue) -> Phrase {
    let form = if matches!(chance, PhraseValue::Number(_)) { "number" } else { "words" };
    Phrase::new(key).with("chance", chance).with("form", form)
}

impl Writer<'_> {
    /// Whether a condition always or never holds in this scene, as one on `level` may.
    pub fn settled(&mut self, expr: &Expr, scene: &Scene) -> Option<bool> {
        self.estimate(expr, scene, Viewpoint::Rule).truth()
    }

    pub fn condition(&mut self, expr: &Expr, scene: &Scene) -> Phrase {
        let mut budget = MOST_PARTS;
        self.clause((expr, true), scene, &mut budget).unwrap_or_else(|| Phrase::new("certain-conditions"))
    }

    /// What qualifies a line with `expr`. `key` is `when` or `if`.
    pub fn proviso(&mut self, key: &'static str, expr: &Expr, scene: &Scene) -> Phrase {
        let tagged = |key, tag: TagIx| Phrase::new(key).with("tag", self.name(tag));
        match clauses((expr, true), true)[..] {
            [(&Expr::HitHas(tag), wanted)] => tagged(if wanted { "for-hits" } else { "except-hits" }, tag),
            [(&Expr::Read(Read { who: Who::HitTarget, what: What::Has(tag) }), true)]
                if scene.hit_target.role == "target" =>
            {
                tagged("against", tag)
            }
            _ => Phrase::new(key).with("condition", self.condition(expr, scene)),
        }
    }

    fn clause(&mut self, clause: Clause, scene: &Scene, budget: &mut usize) -> Option<Phrase> {
        for (are_all_needed, key) in [(true, "both"), (false, "either")] {
            let mut parts = clauses(clause, are_all_needed);
            if parts.len() == 1 {
                continue;
            }
            // A part that is settled, and yet has not settled the whole, says nothing.
            parts.retain(|part| self.settled(part.0, scene).is_none());
            *budget = budget.checked_sub(parts.len())?;
            let is_mixed = parts.len() > 1;
            let mut worded = |part| {
                let words = self.clause(part, scene, budget)?;
                let has_parts = is_mixed && matches!(words.key(), "both" | "either");
                Some(if has_parts { Phrase::new("bracketed").with("what", words) } else { words })
            };
            let parts: Vec<_> = parts.into_iter().map(&mut worded).collect::<Option<_>>()?;
            return parts.into_iter().reduce(|first, second| pair(key, first, second));
        }
        self.test(clauses(clause, true)[0], scene, budget)
    }

    fn test(&mut self, (expr, wanted): Clause, scene: &Scene, budget: &mut usize) -> Option<Phrase> {
        let either = |yes, no| if wanted { yes } else { no };
        Some(match *expr {
            Expr::Read(Read { who, what }) | Expr::Snapshot(Read { who, what }) => {
                let (party, has) = (self.party(who, scene), either("has", "lacks"));
                match what {
                    What::Has(tag) if self.is_had(tag) => self.about(has, party).with("what", self.name(tag)),
                    What::Has(tag) => self.about(either("is", "is-not"), party).with("what", self.name(tag)),
                    What::WearsItem(item) => self.about(has, party).with("what", self.name(item)),
                    What::WearsTitle(title) => self.about(has, party).with("what", self.name(title)),
                    _ => self.about(either("exists", "exists-not"), self.present(expr, scene)?),
                }
            }
            Expr::HitHas(tag) => Phrase::new(either("hit-is", "hit-is-not")).with("tag", self.name(tag)),
            Expr::Same(ref both) => {
                let [first, second] =
                    both.each_ref().map(|it| Some(self.about("party", self.present(it, scene)?)));
                pair(either("same", "same-not"), first?, second?)
            }
            Expr::Chance(ref share) => match self.chance(share, wanted, scene) {
                // In words, what is left of 100% would be arithmetic.
                PhraseValue::Phrase(_) if !wanted => {
                    Phrase::new("chance-fails").with("chance", self.chance(share, true, scene))
                }
                chance => with_chance("by-chance", chance),
            },
            Expr::Binary(operator, ref operands) => self.comparison(operator, operands, wanted, scene),
            Expr::Local(slot) => self.clause((scene.locals.get(slot as usize)?.1?, wanted), scene, budget)?,
            Expr::Call(ref parts) => {
                *budget = budget.checked_sub(1)?;
                self.calling(parts, scene, Viewpoint::Rule, |it, body| {
                    it.clause((body, wanted), scene, budget)
                })?
            }
            _ => return None,
        })
    }

    /// The likelihood that a roll with this `share` has the outcome that is wanted.
    pub fn chance(&mut self, share: &Expr, wanted: bool, scene: &Scene) -> PhraseValue {
        let mut share = self.in_hit(share, scene);
        if let Some(span) = share.number() {
            share = span.map(|share| share.clamp(Num::ZERO, Num::ONE)).into();
        }
        let share = if wanted { share } else { Quantity::from(Num::ONE).binary(Binary::Subtract, &share) };
        share.shown(Style::SHARE)
    }

    /// Reverses [`Who::presence`].
    fn present(&self, presence: &Expr, scene: &Scene) -> Option<Party> {
        let (&Expr::Read(Read { who, what }) | &Expr::Snapshot(Read { who, what })) = presence else {
            return None;
        };
        match what {
            What::Exists => Some(self.party(who, scene)),
            What::Linked(relation) => Some(self.parent(self.party(who, scene), relation)),
            _ => None,
        }
    }

    fn is_had(&self, tag: TagIx) -> bool {
        self.defs.words.inherited(self.defs, tag, |label| label.is_had)
    }

    fn comparison(&mut self, operator: Binary, operands: &[Expr; 2], wanted: bool, scene: &Scene) -> Phrase {
        let hows = match operator {
            Binary::Less => ["below", "least"],
            Binary::LessOrEqual => ["most", "above"],
            Binary::Greater => ["above", "most"],
            Binary::GreaterOrEqual => ["least", "below"],
            Binary::NotEqual => ["unequal", "equal"],
            _ => ["equal", "unequal"],
        };
        let style = operands.iter().find_map(|operand| match operand {
            Expr::Read(Read { what: What::Value(attribute), .. }) => Some(self.style(*attribute)),
            _ => None,
        });
        let [first, second] = operands.each_ref().map(|operand| {
            let estimate = self.estimate(operand, scene, Viewpoint::Rule);
            let shown = estimate.shown(style.filter(|_| estimate.terms.is_empty()).unwrap_or_default());
            if operand.draws() { Phrase::new("a-roll").with("range", shown).into() } else { shown }
        });
        pair("comparison", first, second).with("how", hows[usize::from(!wanted)])
    }

    /// A line for each part of a `requires`.
    pub fn requirements(&mut self, requires: Option<&Formula>, scene: &Scene) {
        for clause @ (expr, wanted) in requires.into_iter().flat_map(|it| clauses((&it.expr, true), true)) {
            let phrase = match (self.settled(expr, scene), expr) {
                (Some(holds), _) if holds == wanted => continue,
                (Some(_), _) => Phrase::new("never"),
                (_, &Expr::Read(Read { what: What::Has(tag), .. })) if self.is_hidden(tag) => continue,
                _ => self.requirement(clause, scene),
            };
            let is_unmet =
                self.estimate(expr, scene, Viewpoint::Now.max(scene.viewpoint)).truth() == Some(!wanted);
            let line = self.line(phrase);
            line.active &= !is_unmet;
            line.remarks.extend(is_unmet.then(|| Phrase::new("unmet")));
        }
    }

    fn requirement(&mut self, clause: Clause, scene: &Scene) -> Phrase {
        let is_own = matches!(scene.target.role, "own" | "you");
        match clause {
            (&Expr::Read(Read { who: Who::Target, what: What::Has(tag) }), wanted) if is_own => {
                let phrase = Phrase::new(if wanted { "requires" } else { "requires-not" });
                return phrase
                    .with("what", self.name(tag))
                    .with("verb", if self.is_had(tag) { "has" } else { "is" });
            }
            (Expr::Binary(Binary::GreaterOrEqual, operands), true) if is_own => {
                if let [Expr::Read(Read { who: Who::Target, what: What::Value(attribute) }), least] =
                    &**operands
                    && let least = self.estimate(least, scene, Viewpoint::Rule)
                    && least.exact().is_some()
                {
                    let phrase = Phrase::new("requires-value").with("attribute", self.name(*attribute));
                    return phrase.with("amount", least.shown(self.style(*attribute)));
                }
            }
            _ => {}
        }
        let condition = self.clause(clause, scene, &mut { MOST_PARTS });
        Phrase::new("only-if")
            .with("condition", condition.unwrap_or_else(|| Phrase::new("certain-conditions")))
    }
}
