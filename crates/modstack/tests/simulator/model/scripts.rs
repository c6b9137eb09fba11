//! Runs a script, which lists deeds, and then does them.

use super::formulas::{Frame, binary};
use super::passing::Passing;
use super::values::scaled;
use super::*;
use crate::action::Ending;
use crate::content::Op;
use crate::content::formula::{Formula, Who};
use crate::content::script::{Abilities, Order, Sign, Statement};

/// On whose behalf a script acts.
pub struct Actor {
    /// What its applications are unless they say otherwise.
    pub usual: Request,
    /// That of its writes.
    pub hit: Hit,
    pub own: Option<Age>,
    pub scale: u32,
}

/// A statement that does something, with its number.
struct Deed<'a> {
    statement: &'a Statement,
    size: Fixed,
    /// What an `apply` asks for.
    request: Option<Request>,
}

#[derive(Default)]
struct Run<'a> {
    locals: Vec<Fixed>,
    amount: Fixed,
    deeds: Vec<Deed<'a>>,
    faulted: bool,
    returned: bool,
}

/// `None` for a division by zero.
fn assigned(old: Fixed, sign: Sign, operand: Fixed) -> Option<Fixed> {
    if sign == "=" { Some(operand) } else { binary(&sign[..1], old, operand) }
}

impl Model {
    pub(super) fn run_script(
        &mut self,
        script: &[Statement],
        frame: &Frame,
        actor: &mut Actor,
        mut passing: Option<&mut Passing>,
    ) {
        let mut run = Run { amount: frame.subject, ..Run::default() };
        self.run(script, frame, (actor, passing.as_deref()), &mut run);
        if run.faulted {
            self.report_fault();
        }
        if let Some(passing) = &mut passing {
            passing.left = run.amount.max(Fixed::ZERO);
        }
        run.deeds.into_iter().for_each(|deed| self.carry_out(deed, frame, actor, passing.as_deref_mut()));
    }

    fn number(&self, formula: &Formula, frame: &Frame, run: &mut Run) -> Fixed {
        self.evaluate(
            formula,
            &Frame { locals: &run.locals, subject: run.amount, ..*frame },
            &mut run.faulted,
        )
    }

    fn run<'a>(
        &self,
        statements: &'a [Statement],
        frame: &Frame,
        (actor, passing): (&Actor, Option<&Passing>),
        run: &mut Run<'a>,
    ) {
        for statement in statements {
            if run.returned {
                return;
            }
            if let Statement::Apply(order) = statement {
                let request = Some(self.ordered(order, actor.usual, frame, run));
                run.deeds.push(Deed { statement, size: Fixed::ZERO, request });
                continue;
            }
            let given = statement.formulas().first().map(|formula| self.number(formula, frame, run));
            let size = given.unwrap_or_default();
            let mut change = |number: &mut Fixed, sign| {
                let result = assigned(*number, sign, size);
                run.faulted |= result.is_none();
                *number = result.unwrap_or_default();
            };
            match *statement {
                Statement::Let(..) => run.locals.push(size),
                Statement::Assign(local, sign, _) => change(&mut run.locals[local], sign),
                Statement::SetAmount(sign, _) => change(&mut run.amount, sign),
                Statement::If(_, ref then, ref otherwise) => {
                    self.run(
                        if size != Fixed::ZERO { then } else { otherwise },
                        frame,
                        (actor, passing),
                        run,
                    );
                }
                Statement::Return => run.returned = true,
                Statement::Redirect { who, attribute, .. }
                    if self.share(who, attribute, frame, passing).is_none() => {}
                Statement::Absorb(_) | Statement::Redirect { .. } => {
                    let size = size.min(run.amount).max(Fixed::ZERO);
                    run.amount = run.amount.minus(size);
                    run.deeds.push(Deed { statement, size, request: None });
                }
                Statement::Remove { .. } | Statement::Dispel { .. } => {
                    run.deeds.push(Deed { statement, size: given.unwrap_or(Fixed::LARGEST), request: None });
                }
                _ => run.deeds.push(Deed { statement, size, request: None }),
            }
        }
    }

    fn ordered(&self, order: &Order, mut request: Request, frame: &Frame, run: &mut Run) -> Request {
        request.effect = order.effect;
        request.stacks = order.stacks.as_ref().map_or(1, |stacks| self.number(stacks, frame, run).count());
        request.level = order.level.as_ref().map_or(request.level, |level| self.number(level, frame, run));
        request.source = order.from.map_or(request.source, |who| self.somebody(who, frame));
        order.args.iter().for_each(|(arg, value)| request.args[*arg] = Some(self.number(value, frame, run)));
        request
    }

    /// Where a redirect would send its share.
    fn share(
        &self,
        who: Who,
        meta: Option<usize>,
        frame: &Frame,
        passing: Option<&Passing>,
    ) -> Option<Passing> {
        let (entity, meta) = (self.somebody(who, frame)?, meta.unwrap_or(passing?.meta));
        passing?.redirected(entity, meta).filter(|_| self.bodies[entity].has[meta])
    }

    fn carry_out(&mut self, deed: Deed, frame: &Frame, actor: &mut Actor, passing: Option<&mut Passing>) {
        let size = deed.size;
        match (deed.statement, passing) {
            (&Statement::Cue(tag, _), _) => {
                self.happenings.push(Happening::Cue {
                    tag,
                    target: frame.own,
                    source: actor.hit.source,
                    amount: size,
                });
            }
            (&Statement::TagHit(tag), passing) => {
                self.seen.saw(if passing.is_some() { Feature::PassingTagged } else { Feature::HitTagged });
                let hit = passing.and_then(|passing| passing.hit.as_mut()).unwrap_or(&mut actor.hit);
                hit.tags = hit.tags.with(tag);
            }
            (Statement::Absorb(_), Some(passing)) => {
                self.seen.saw_if(size > Fixed::ZERO, Feature::AbsorbedByScript);
                passing.absorbed = passing.absorbed.plus(size);
            }
            (&Statement::Redirect { who, attribute, .. }, Some(passing)) => {
                if let Some(mut share) =
                    self.share(who, attribute, frame, Some(passing)).filter(|_| size > Fixed::ZERO)
                {
                    self.seen.saw(if share.meta == passing.meta {
                        Feature::Redirected
                    } else {
                        Feature::Converted
                    });
                    (share.left, share.hit) =
                        (size, passing.hit.map(|hit| Hit { target: Some(share.entity), ..hit }));
                    self.queue(Task::Pass(share), share.entity);
                }
            }
            (&Statement::SetVariable(variable, sign, _), _) => {
                if let Some(position) = actor.own.and_then(|own| self.position(own)) {
                    self.seen.saw(Feature::VariableSet);
                    let value = &mut self.instances[position].cast.variables[variable];
                    *value = assigned(*value, sign, size).unwrap_or(*value);
                    self.settle();
                }
            }
            (statement, _) => {
                if let Some(entity) = statement.aim().and_then(|who| self.somebody(who, frame)) {
                    self.act_on(entity, deed, frame, actor);
                }
            }
        }
    }

    fn act_on(&mut self, entity: Id, Deed { statement, size, request }: Deed, frame: &Frame, actor: &Actor) {
        match *statement {
            Statement::Write { attribute, sign, .. } => {
                self.write_by_script(entity, attribute, (sign, size), actor)
            }
            Statement::Apply(_) => {
                if let Some(request) = request.filter(|request| request.stacks > 0) {
                    self.seen.saw(Feature::ScriptApply);
                    self.queue(Task::Apply(request), entity);
                }
            }
            Statement::Raise(tag, _) => self.queue(Task::Raise { tag, source: actor.hit.source }, entity),
            Statement::Remove { effect, from, .. } => {
                let mut left = size.count();
                self.each_applied(self.instances_of(entity, effect, from, frame), |model, position| {
                    let taken = left.min(model.instances[position].count());
                    left -= taken;
                    model.seen.saw_if(taken > 0, Feature::RemovedByScript);
                    model.drop_stacks(position, taken as usize, Ending::Removed);
                });
            }
            Statement::Dispel { tag, .. } => {
                let doomed = self
                    .instances_on(entity)
                    .filter(|one| Some(one.age) != actor.own && one.answers_to(&[tag]));
                let mut left = size.count();
                self.each_applied(doomed.map(|one| one.age).collect(), |model, position| {
                    if left > 0 {
                        left -= 1;
                        model.seen.saw(Feature::DispelledByScript);
                        model.end(position, Ending::Dispelled);
                    }
                });
            }
            Statement::Retime { effect, from, sign, .. } => {
                self.each_applied(self.instances_of(entity, effect, from, frame), |model, position| {
                    model.retime(position, |left| assigned(left, sign, size).unwrap_or(left));
                });
            }
            Statement::SetCooldown { abilities, sign, .. } => {
                for ability in 0..self.content.abilities.len() {
                    let feature = match abilities {
                        Abilities::Named(named) if named == ability => Feature::CooldownChanged,
                        Abilities::Tagged(tag)
                            if self.content.abilities[ability].has_tag(tag)
                                && self.missing(entity, ability).count > 0 =>
                        {
                            Feature::CooldownChangedByTag
                        }
                        _ => continue,
                    };
                    self.seen.saw(feature);
                    // A change that does nothing leaves a charge that is due to be announced by its timer.
                    if let Some(left) = assigned(self.cooldown(entity, ability), sign, size)
                        && (left > Fixed::ZERO || self.missing(entity, ability).count > 0)
                    {
                        self.set_cooldown(entity, ability, left);
                    }
                }
            }
            _ => unreachable!("`{statement}` is aimed at no entity"),
        }
    }

    fn write_by_script(&mut self, entity: Id, attribute: usize, (sign, size): (Sign, Fixed), actor: &Actor) {
        let (op, magnitude) = match sign {
            "+=" => (Op::Add, size),
            "-=" => (Op::Add, Fixed::ZERO.minus(size)),
            "*=" => (Op::MultiplyCompound, size),
            "/=" => (Op::DivideAdditive, size),
            _ => (Op::Override, size),
        };
        let magnitude = scaled(op, magnitude, actor.scale).1;
        if self.is_firing && self.content.attributes[attribute].role.is_meta() {
            self.seen.saw(Feature::WritePutOff);
            let hit = Hit { target: Some(entity), ..actor.hit };
            return self.queue(Task::Write { attribute, op, magnitude, hit }, entity);
        }
        let is_own = Some(entity) == actor.hit.target;
        self.seen.saw(if is_own { Feature::ScriptWrite } else { Feature::ScriptWriteToOther });
        self.write(entity, attribute, op, magnitude, Some(actor.hit));
    }
}
