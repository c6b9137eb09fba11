//! Scripts in words. A branch that is sure is followed, and any other goes beneath its condition.

use super::conditions::with_chance;
use super::quantity::Quantity;
use super::scene::{Party, Scene, Viewpoint};
use super::span::Span;
use super::writer::Writer;
use crate::formula::{Abilities, Act, Assign, Binary, ExecutionBody, Expr, Side, Statement, Unary, Who};
use crate::index::*;
use crate::words::Owner;
use crate::{Num, Op, Phrase, PhraseValue};

/// The local that is `amount` in a `dealing` or `taking` script.
pub(super) const AMOUNT: u32 = 0;
/// How many early returns in a row put the rest of their script beneath "Otherwise", which indents it each time.
const EARLY_RETURNS: u32 = 3;

impl<'a> Scene<'a> {
    pub fn start_script(&mut self, locals: u32) {
        self.locals = vec![(Span::ZERO.into(), None); locals as usize];
        if let (Some(local), Some((_, amount))) =
            (self.locals.first_mut().filter(|_| self.can_change_amount), &self.passing)
        {
            local.0 = amount.clone();
        }
    }

    /// Makes it hold for `other` too, which has taken another branch.
    pub fn merge(&mut self, other: Scene<'a>) {
        for (mine, theirs) in
            self.locals.iter_mut().zip(&other.locals).filter(|(mine, theirs)| **mine != **theirs)
        {
            *mine = (mine.0.or(&theirs.0), None);
        }
        let (sure, unsure): (Vec<_>, _) = self.tags.iter().partition(|tag| other.tags.contains(tag));
        for tag in unsure.into_iter().chain(other.tags).chain(other.possible_tags) {
            if !self.possible_tags.contains(&tag) {
                self.possible_tags.push(tag);
            }
        }
        (self.tags, self.is_repeated) = (sure, self.is_repeated || other.is_repeated);
    }

    fn side(&self, side: Side) -> Party {
        if side == Side::Target { self.target } else { self.source }
    }
}

impl<'a> Writer<'a> {
    /// `scale` multiplies its writes.
    pub fn script(&mut self, script: ExecutionIx, scene: &mut Scene<'a>, scale: &Quantity) {
        let owner = Owner::Execution(script);
        let entry = self.defs.words.entry(owner);
        match (entry.and_then(|entry| entry.description.as_ref()), &self.defs.executions[script].body) {
            _ if self.is_hidden(owner) => {}
            (Some(text), _) => self.text(owner, text, scene, None),
            (_, ExecutionBody::Native(_)) => drop(self.line(Phrase::new("unstated"))),
            (_, ExecutionBody::Script { statements, locals, .. }) => {
                scene.start_script(*locals);
                self.block(statements, scene, scale, EARLY_RETURNS);
            }
        }
    }

    /// Returns whether it is sure to end in `return`. `early_returns` is 0 unless the script ends where this does.
    fn block(
        &mut self,
        statements: &'a [Statement],
        scene: &mut Scene<'a>,
        scale: &Quantity,
        early_returns: u32,
    ) -> bool {
        for (position, statement) in statements.iter().enumerate() {
            if !self.afford(1) {
                break;
            }
            match statement {
                Statement::SetLocal(AMOUNT, value) if scene.can_change_amount => {
                    self.new_amount(value, scene)
                }
                Statement::SetLocal(slot, value) => {
                    let stays_true = !value.any(&|it| matches!(it, Expr::Local(_)));
                    scene.locals[*slot as usize] = (self.in_hit(value, scene), stays_true.then_some(value));
                }
                &Statement::Write { side, attribute, op, ref magnitude } => {
                    self.scripted_write(scene.side(side), attribute, op, magnitude, scene, scale);
                }
                &Statement::Act(Act::Write { who, attribute, op }, ref size) => {
                    self.scripted_write(self.party(who, scene), attribute, op, size, scene, scale);
                }
                Statement::If { condition, then, otherwise } => {
                    if early_returns > 0
                        && let ([then @ .., Statement::Return], []) = (&then[..], &otherwise[..])
                    {
                        let ways = [then, &statements[position + 1..]];
                        return self
                            .within_block(|it| it.branch(condition, ways, scene, scale, early_returns - 1));
                    }
                    if self.within_block(|it| it.branch(condition, [then, otherwise], scene, scale, 0)) {
                        return true;
                    }
                }
                Statement::Apply { effect, side, args, options } => {
                    self.scripted_application(*effect, scene.side(*side), args, options, scene);
                }
                Statement::Act(act, size) => self.act(*act, size, scene),
                Statement::Cue { .. } => {}
                Statement::Return => return true,
            }
        }
        false
    }

    fn branch(
        &mut self,
        condition: &Expr,
        [then, otherwise]: [&'a [Statement]; 2],
        scene: &mut Scene<'a>,
        scale: &Quantity,
        early_returns: u32,
    ) -> bool {
        let viewpoint = if scene.viewpoint == Viewpoint::Later { Viewpoint::Rule } else { scene.viewpoint };
        if let Some(holds) = self.estimate(condition, scene, viewpoint).truth() {
            return self.block(if holds { then } else { otherwise }, scene, scale, early_returns);
        }
        self.afford(scene.locals.len());
        let (start, mut taken, mut returns) = (self.lines.len(), scene.clone(), [false; 2]);
        let mut follow = |it: &mut Self, nth: usize, block, scene: &mut Scene<'a>| {
            returns[nth] = it.block(block, scene, scale, early_returns);
            if returns[nth] {
                it.line(Phrase::new("stop"));
            }
        };
        self.in_case(condition, scene, |it| follow(it, 0, then, &mut taken));
        if !otherwise.is_empty() && self.lines.len() > start {
            self.line(Phrase::new("otherwise"));
            self.under_heading(|it| follow(it, 1, otherwise, scene));
        } else if !otherwise.is_empty() {
            let (opposite, before) = (Expr::Unary(Unary::Not, Box::new(condition.clone())), scene.clone());
            self.in_case(&opposite, &before, |it| follow(it, 1, otherwise, scene));
        }
        match returns {
            [false, false] => scene.merge(taken),
            [false, true] => *scene = taken,
            [true, _] => {}
        }
        returns == [true; 2]
    }

    /// What happens only if `condition` holds.
    pub fn in_case(&mut self, condition: &Expr, scene: &Scene, write: impl FnOnce(&mut Self)) {
        let words = self.condition(condition, scene);
        let [heading, remark] = match (words.key(), words.get("chance")) {
            ("by-chance", Some(chance)) => {
                ["chance", "with-chance"].map(|key| with_chance(key, chance.clone()))
            }
            ("chance-fails", Some(chance)) => [
                Phrase::new("in-case").with("condition", words.clone()),
                Phrase::new("avoidable").with("chance", chance.clone()),
            ],
            _ => ["in-case", "if"].map(|key| Phrase::new(key).with("condition", words.clone())),
        };
        self.qualified(heading, remark, write);
    }

    fn scripted_write(
        &mut self,
        party: Party,
        attribute: AttributeIx,
        op: Op,
        size: &Expr,
        scene: &mut Scene<'a>,
        scale: &Quantity,
    ) {
        let size = self.in_hit(size, scene).stacked(op, scale);
        let size = self.intercepted(party, attribute, size, scene);
        self.write(party, attribute, op, &size, scene);
        scene.is_repeated = true;
    }

    fn scripted_application(
        &mut self,
        effect: EffectIx,
        target: Party,
        args: &[(ArgIx, Expr)],
        options: &[(Act, Expr)],
        scene: &Scene<'a>,
    ) {
        let (mut next, mut stacks) = (self.handing_on(scene, target, &scene.args), Num::ONE.into());
        for (option, size) in options {
            match *option {
                Act::ApplyTo(who) => next.target = self.party(who, scene),
                Act::ApplyFrom(who) => next.source = self.party(who, scene),
                Act::ApplyLevel => next.level = self.in_hit(size, scene),
                _ => stacks = self.in_hit(size, scene).counted(),
            }
        }
        args.iter().for_each(|(arg, value)| next.give(*arg, self.in_hit(value, scene)));
        if stacks.exact() != Some(Num::ZERO) {
            self.application(effect, next, stacks);
        }
    }

    /// Each assignment to `amount` gets a line, which speaks of the amount as the line before has left it.
    fn new_amount(&mut self, value: &Expr, scene: &Scene) {
        let Some((attribute, old)) = &scene.passing else { return };
        let (value, rounding) = match value {
            Expr::Unary(Unary::Floor, inner) => (&**inner, Some("down")),
            Expr::Unary(Unary::Ceil, inner) => (&**inner, Some("up")),
            Expr::Unary(Unary::Round, inner) => (&**inner, Some("nearest")),
            _ => (value, None),
        };
        let (start, new, subject) = (self.lines.len(), self.in_hit(value, scene), Owner::from(*attribute));
        let added = new.binary(Binary::Subtract, old);
        match (value, &new.terms[..]) {
            (Expr::Binary(Binary::Min, operands), _) if operands[0] == Expr::Local(AMOUNT) => {
                let cap = self.in_hit(&operands[1], scene);
                self.line_with(Phrase::new("capped").with("attribute", self.name(subject)), "amount", &cap);
            }
            (_, [only]) if only.what == old.terms[0].what && new.span == Span::ZERO => {
                self.stat(subject, Op::MultiplyAdditive, &new.factor(only.factor));
            }
            _ if added.terms.len() < new.terms.len() => self.stat(subject, Op::Add, &added),
            _ => self.stat(subject, Op::Override, &new),
        }
        rounding.into_iter().for_each(|how| self.remark_from(start, Phrase::new("rounded").with("how", how)));
        // More of the amount is good for the one side and bad for the other.
        self.lines[start..].iter_mut().for_each(|line| line.tone = super::Tone::Neutral);
    }

    fn act(&mut self, act: Act, size: &Expr, scene: &mut Scene<'a>) {
        let (start, size) = (self.lines.len(), self.in_hit(size, scene));
        let is_all = size.exact() == Some(Num::MAX);
        if let Act::TagHit(tag) = act {
            scene.tags.push(self.rules.id_at(tag));
        }
        let of_effect = |key, effect: EffectIx| {
            (!self.is_hidden(effect)).then(|| Phrase::new(key).with("effect", self.name(effect)))
        };
        let of_tag =
            |key, tag: TagIx| (!self.is_hidden(tag)).then(|| Phrase::new(key).with("tag", self.name(tag)));
        let counted = |phrase: Phrase| phrase.with("count", size.clone().counted().plain());
        let phrase = match act {
            Act::Remove { effect, .. } if is_all => of_effect("remove", effect),
            Act::Remove { effect, .. } => of_effect("remove-stacks", effect).map(counted),
            Act::Dispel { tag, .. } if is_all => of_tag("dispel", tag),
            Act::Dispel { tag, .. } => of_tag("dispel-some", tag).map(counted),
            Act::Raise { tag, .. } => of_tag("raise", tag),
            Act::TagHit(tag) => of_tag("counts-as", tag),
            Act::Retime { effect, assign, .. } => {
                let clock = self.clock(&self.defs.effects[effect]);
                of_effect("retime", effect).map(|phrase| self.retimed(phrase, assign, &size, clock))
            }
            Act::Recharge { abilities, assign, .. } => {
                let name = match abilities {
                    Abilities::One(ability) => self.name(ability),
                    Abilities::Tagged(tag) => self.name(tag),
                };
                Some(self.retimed(Phrase::new("recharge").with("ability", name), assign, &size, None))
            }
            Act::Absorb => Some(Phrase::new("absorb-share").with("amount", size.plain())),
            Act::Redirect { who, attribute } => Some(self.redirect(who, attribute, &size, scene)),
            _ => None,
        };
        let Some(phrase) = phrase else { return };
        self.line(phrase).remarks.extend(size.remark());
        let aim =
            act.aim().filter(|_| !matches!(act, Act::Redirect { .. })).map(|who| self.party(who, scene));
        if let Some(party) = aim.filter(|party| party.role != scene.usual) {
            self.remark_from(start, self.about("on", party));
        }
    }

    fn retimed(&self, phrase: Phrase, assign: Assign, size: &Quantity, clock: Option<PhraseValue>) -> Phrase {
        let how = match assign.0 {
            None if size.exact() == Some(Num::ZERO) => "ended",
            None => "set",
            Some(Binary::Add) => "longer",
            Some(Binary::Subtract) => "shorter",
            Some(Binary::Divide) => "divided",
            Some(_) => "multiplied",
        };
        phrase.with("how", how).with("time", self.time(size, clock)).with("factor", size.plain())
    }

    fn redirect(&self, who: Who, attribute: Option<AttributeIx>, size: &Quantity, scene: &Scene) -> Phrase {
        let phrase = match attribute {
            Some(attribute) => {
                self.about("convert", self.party(who, scene)).with("attribute", self.name(attribute))
            }
            None => self.about("redirect", self.party(who, scene)),
        };
        phrase.with("amount", size.plain())
    }
}
