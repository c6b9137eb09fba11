//! Estimates a formula. Every read of an entity is the engine's evaluator's, and every operator the engine's own.

use super::outcomes::whole_numbers;
use super::quantity::Quantity;
use super::scene::{Scene, Viewpoint};
use super::span::Span;
use super::writer::Writer;
use crate::definitions::{Joins, Role};
use crate::formula::{Code, Expr, Formula, Measure, NativeCall, Read, Unary, What, Who, truth};
use crate::index::*;
use crate::read::{Context, Evaluator, Extra, Hit};
use crate::state::Capture;
use crate::words::Owner;
use crate::{Num, Phrase, PhraseValue, TagId, limits};

/// What lies deeper in a formula is only said to vary, which bounds the stack.
const DEEPEST: u32 = 96;

fn kept<K: PartialEq>(values: &[(K, Quantity)], key: K) -> Option<Quantity> {
    values.iter().find(|value| value.0 == key).map(|value| value.1.clone())
}

impl Writer<'_> {
    pub fn now(&mut self, formula: &Formula, scene: &Scene) -> Quantity {
        self.estimate(&formula.expr, scene, Viewpoint::Now.max(scene.viewpoint))
    }

    pub fn estimate(&mut self, expr: &Expr, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        if !self.afford(1) || self.height == DEEPEST {
            return Quantity::based_on(&[]);
        }
        self.height += 1;
        let estimate = match expr {
            Expr::Const(number) => (*number).into(),
            Expr::Binary(operator, operands) => self
                .estimate(&operands[0], scene, viewpoint)
                .binary(*operator, &self.estimate(&operands[1], scene, viewpoint)),
            Expr::Native(call) => self.native(call, scene, viewpoint),
            _ if expr.children().is_empty() => self.leaf(expr, scene, viewpoint),
            _ => self.compound(expr, scene, viewpoint),
        };
        self.height -= 1;
        estimate
    }

    fn compound(&mut self, expr: &Expr, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let mut of = |expr| self.estimate(expr, scene, viewpoint);
        match expr {
            Expr::Arg { arg, default: Some(default) } => {
                kept(&scene.args, *arg).unwrap_or_else(|| of(default))
            }
            Expr::Unary(Unary::Not, inner) => {
                of(inner).truth().map_or(Span::EITHER, |it| truth(!it).into()).into()
            }
            Expr::Unary(operator, inner) => of(inner).unary(*operator),
            Expr::If(parts) => match of(&parts[0]).truth() {
                Some(holds) => of(&parts[if holds { 1 } else { 2 }]),
                None => of(&parts[1]).or(&of(&parts[2])),
            },
            Expr::Chance(share) => match of(share).bounds() {
                Some(share) if share.min >= Num::ONE => Span::ONE.into(),
                Some(share) if share.max <= Num::ZERO => Span::ZERO.into(),
                _ => Span::EITHER.into(),
            },
            Expr::Dice(operands) => {
                let (count, sides) = (of(&operands[0]), of(&operands[1]));
                let roll = Quantity::derived(&[&count, &sides], count.number().zip(sides.number()).map(dice));
                let Span { min, max } = roll.span;
                roll.with_outcomes(|| whole_numbers(min, max))
            }
            Expr::Curve(curve, x) => {
                let x = of(x);
                Quantity::derived(&[&x], x.number().and_then(|x| x.through(&self.defs.curves[*curve])))
            }
            Expr::Call(parts) => {
                self.calling(parts, scene, viewpoint, |it, body| it.estimate(body, scene, viewpoint))
            }
            _ => self.among_instances(expr, scene, viewpoint),
        }
    }

    /// Gives `with` the formula of a calculation, once its parameters are set.
    pub fn calling<T>(
        &mut self,
        parts: &[Expr],
        scene: &Scene,
        viewpoint: Viewpoint,
        with: impl FnOnce(&mut Self, &Expr) -> T,
    ) -> T {
        let (body, given) = parts.split_last().unwrap_or((&Expr::Const(Num::ZERO), &[]));
        let given = given.iter().map(|expr| self.estimate(expr, scene, viewpoint)).collect();
        let outer = std::mem::replace(&mut self.parameters, given);
        let result = with(self, body);
        self.parameters = outer;
        result
    }

    fn leaf(&mut self, expr: &Expr, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let known = match *expr {
            Expr::Read(read) => Some(self.read(read, scene, viewpoint)),
            Expr::Snapshot(read) => Some(self.snapshot(read, scene, viewpoint)),
            Expr::Level => Some(scene.level.clone()),
            Expr::Stacks if viewpoint == Viewpoint::Rule => Some(Quantity::named(Phrase::new("own-stacks"))),
            Expr::Stacks => Some(scene.stacks.clone()),
            Expr::Arg { arg, .. } => kept(&scene.args, arg).or_else(|| Some(Quantity::named(self.name(arg)))),
            Expr::Variable(variable) => (kept(&scene.variables, variable)
                .filter(|_| viewpoint < Viewpoint::Later))
            .or_else(|| Some(Quantity::named(self.name(Owner::Variable(variable))))),
            Expr::Local(slot) => scene.locals.get(slot as usize).map(|local| local.0.clone()),
            Expr::Parameter(position) => self.parameters.get(position as usize).cloned(),
            Expr::Amount => scene.passing.as_ref().map(|passing| passing.1.clone()),
            Expr::Moved(pool) => Some(self.moved(pool, scene)),
            Expr::HitHas(tag) => Some(self.hit_has(tag, scene, viewpoint).into()),
            Expr::Random => Some(Span { min: Num::ZERO, max: Num::ONE - Num::from_raw(1) }.into()),
            Expr::Transient(name) => self.joined(Num::ZERO, Joins::Transient(name), scene, viewpoint),
            _ => None,
        };
        known.unwrap_or_else(|| Quantity::based_on(&[]))
    }

    /// Runs the evaluator in the context that the engine would give it.
    fn evaluated<T>(
        &self,
        scene: &Scene,
        hit: &Hit,
        viewpoint: Viewpoint,
        run: impl FnOnce(&mut Evaluator, &Context) -> T,
    ) -> Option<T> {
        let (mut evaluator, scoped) = (self.world?.evaluator(), Extra::Scoped(&scene.scoped));
        let context = match viewpoint {
            Viewpoint::InHit => evaluator.within(scene.context(), Some(hit)).with(&scoped),
            _ => scene.context().seeing(Some(hit)),
        };
        Some(run(&mut evaluator, &context))
    }

    fn read(&self, read: Read, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let is_known = viewpoint < Viewpoint::Later
            && self.can_read(read, scene)
            && !scene.unsure_reads.contains(&Joins::Read(read));
        let value = is_known
            .then(|| self.evaluated(scene, &scene.hit(), viewpoint, |it, context| it.read(read, context)));
        value.flatten().map_or_else(|| self.unknown(read, scene, viewpoint), Quantity::from)
    }

    fn snapshot(&self, read: Read, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let taken = match self.world.zip(scene.instance) {
            Some((world, instance)) => world.state.captures.get(instance.captures, Capture::Snapshot(read)),
            None if self.can_read(read, scene) => {
                // A source's are taken before there is a target.
                let target = scene.target.entity.filter(|_| read.who != Who::Source);
                let hit = Hit { effect: scene.effect, source: scene.source.entity, target, ..scene.hit() };
                self.world.map(|world| {
                    let mut evaluator = world.evaluator();
                    evaluator.read(read, &evaluator.within(scene.context(), Some(&hit)))
                })
            }
            None => None,
        };
        let joined = taken.and_then(|taken| self.joined(taken, Joins::Snapshot(read), scene, viewpoint));
        joined.unwrap_or_else(|| self.unknown(read, scene, viewpoint))
    }

    /// `base` with the scoped modifiers that join it.
    fn joined(&self, base: Num, joins: Joins, scene: &Scene, viewpoint: Viewpoint) -> Option<Quantity> {
        if scene.unsure_reads.contains(&joins) {
            return None;
        } else if scene.scoped.is_empty() {
            return Some(base.into());
        }
        self.evaluated(scene, &scene.hit(), viewpoint, |it, context| {
            it.with_scoped(base, joins, context).into()
        })
    }

    fn unknown(&self, read: Read, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let of = |key, variable, owner: Owner| {
            PhraseValue::from(Phrase::new(key).with(variable, self.name(owner)))
        };
        let what = match read.what {
            What::Value(attribute) => self.name(attribute).into(),
            What::Base(attribute) => of("base-of", "attribute", attribute.into()),
            What::Bonus(attribute) => of("bonus-of", "attribute", attribute.into()),
            What::Count(tag) => of("count-of", "tag", tag.into()),
            What::Stacks(effect) => of("stacks-of", "effect", effect.into()),
            What::Remaining(effect) => of("time-left-of", "effect", effect.into()),
            What::AbsorbLeft(effect) => of("absorb-left-of", "effect", effect.into()),
            What::Sum(_, attribute) => of("total-of", "attribute", attribute.into()),
            What::Children(_) => Phrase::new("subjects").into(),
            What::Cooldown(ability) => of("cooldown-of", "ability", ability.into()),
            What::Charges(ability) => of("charges-of", "ability", ability.into()),
            What::Has(_)
            | What::WearsItem(_)
            | What::WearsTitle(_)
            | What::Exists
            | What::Linked(_)
            | What::Showing(_) => {
                return Span::EITHER.into();
            }
        };
        let what = self.whose(read.who, what, scene);
        match read.what {
            What::Value(_) if viewpoint != Viewpoint::Rule => Quantity::attribute(what),
            _ => Quantity::named(what),
        }
    }

    fn whose(&self, who: Who, what: PhraseValue, scene: &Scene) -> Phrase {
        self.about("whose", self.party(who, scene)).with("what", what)
    }

    fn moved(&self, pool: AttributeIx, scene: &Scene) -> Quantity {
        let role = scene.passing.as_ref().map(|passing| &self.defs.attributes[passing.0].role);
        let how = if matches!(role, Some(Role::Meta(meta)) if meta.fills) { "filled" } else { "drained" };
        Quantity::named(Phrase::new("moved").with("how", how).with("pool", self.name(pool)))
    }

    fn hit_has(&self, tag: TagIx, scene: &Scene, viewpoint: Viewpoint) -> Span {
        let Some(effect) = scene.hitting.filter(|_| viewpoint != Viewpoint::Rule) else {
            return Span::EITHER;
        };
        let is_among =
            |tags: &[TagId]| tags.iter().any(|it| self.defs.tag_is_within(TagIx::new(it.index), tag));
        if self.defs.effects[effect].tags.iter().any(|&it| self.defs.tag_is_within(it, tag))
            || is_among(&scene.tags)
        {
            Span::ONE
        } else if is_among(&scene.possible_tags) {
            Span::EITHER
        } else {
            Span::ZERO
        }
    }

    /// `same(…)`, or a measure of some instances.
    fn among_instances(&self, expr: &Expr, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let mut is_known = viewpoint < Viewpoint::Later && self.is_told.is_none();
        expr.live_reads(|read| is_known &= self.can_read(read, scene));
        let evaluate = || {
            self.evaluated(scene, &scene.hit(), Viewpoint::Now, |it, context| {
                it.evaluate(&Code::of(expr), context)
            })
        };
        if let Some(value) = is_known.then(evaluate).flatten() {
            return value.into();
        }
        let (Expr::Among(measure, _), [Expr::Read(Read { who, what: What::Stacks(effect) }), ..]) =
            (expr, expr.children())
        else {
            return Span::EITHER.into();
        };
        let what = match *measure {
            Measure::Stacks => What::Stacks(*effect),
            Measure::Remaining => What::Remaining(*effect),
            Measure::AbsorbLeft => What::AbsorbLeft(*effect),
            Measure::Variable(it) => {
                return Quantity::named(self.whose(*who, self.name(Owner::Variable(it)).into(), scene));
            }
        };
        self.unknown(Read { who: *who, what }, scene, viewpoint)
    }

    fn native(&mut self, call: &NativeCall, scene: &Scene, viewpoint: Viewpoint) -> Quantity {
        let reads: Vec<_> = call.reads.iter().map(|read| self.estimate(read, scene, viewpoint)).collect();
        let calculate = || {
            let numbers: Vec<_> = reads.iter().map(Quantity::exact).collect::<Option<_>>()?;
            let args = scene.args.iter().map(|(arg, value)| Some((Capture::Arg(*arg), value.exact()?)));
            let tags = scene.tags.iter().map(|tag| Some((Capture::Tag(TagIx::new(tag.index)), Num::ZERO)));
            let (given, mut context): (Vec<_>, _) =
                (args.chain(tags).collect::<Option<_>>()?, scene.context());
            (context.level, context.stacks) = (scene.level.exact()?, scene.stacks.exact()?.to_count());
            Some(self.world.filter(|_| self.is_told.is_none())?.evaluator().calculate_from(
                call.native,
                &numbers,
                given.into_iter(),
                &context,
            ))
        };
        calculate().map_or_else(|| Quantity::based_on(&reads.iter().collect::<Vec<_>>()), Quantity::from)
    }
}

fn dice((count, sides): (Span, Span)) -> Span {
    let count = count.map(|count| count.to_count().min(limits::DICE).into());
    let sides = sides.map(|sides| Num::from_int(sides.to_int().max(0)));
    Span { min: count.min * sides.min.min(Num::ONE), max: count.max * sides.max }
}
