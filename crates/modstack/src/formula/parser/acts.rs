//! The statements that look like calls, other than `cue` and `apply`.

use super::reads::last_segment;
use super::{Parser, Step, Stop};
use crate::Num;
use crate::formula::lexer::{Token, token_at};
use crate::formula::place::Need;
use crate::formula::{Abilities, Act, Assign, Binary, Expr, Problem, Statement, Storage, Type, Who};

const STATEMENTS: [&str; 12] = [
    "cue",
    "apply",
    "if",
    "var",
    "remove",
    "dispel",
    "raise",
    "tag_hit",
    "absorb",
    "redirect",
    "remaining",
    "cooldown",
];
/// The number of an act that needs none.
pub(super) const UNUSED: Expr = Expr::Const(Num::ZERO);
const ALL: Expr = Expr::Const(Num::MAX);

impl<'p> Parser<'p, '_> {
    /// Parses from after the `(` that follows `word`.
    pub(super) fn act(&mut self, word: Token<'p>) -> Step<Option<Statement>> {
        let (act, size) = match word.text {
            "var" => return self.variable_assignment(word),
            _ if last_segment(word).text == "remaining" => return self.time_assignment(word),
            _ if last_segment(word).text == "cooldown" => return self.cooldown_assignment(word),
            "remove" => self.removal()?,
            "dispel" => {
                let (tag, who) = (self.name()?, self.aim()?);
                let count = if self.option("count")? { self.number_given()? } else { ALL };
                (tag.map(|tag| Act::Dispel { tag, who }), count)
            }
            "raise" => {
                let (tag, who) = (self.name()?, self.aim()?);
                (tag.map(|tag| Act::Raise { tag, who }), UNUSED)
            }
            "tag_hit" => {
                self.need(Need::Tagging, "tag_hit", word.span());
                (self.name()?.map(Act::TagHit), UNUSED)
            }
            "absorb" => {
                self.need(Need::Passing, "absorb", word.span());
                (Some(Act::Absorb), self.number_given()?)
            }
            "redirect" => self.redirection(word)?,
            _ => {
                self.unknown("statement", word, STATEMENTS.into_iter());
                return Err(Stop);
            }
        };
        self.expect(")")?;
        Ok(act.map(|act| Statement::Act(act, size)))
    }

    pub(super) fn number_given(&mut self) -> Step<Expr> {
        Ok(self.typed(Type::Number)?.expr)
    }

    /// Parses a `, who`.
    pub(super) fn aim(&mut self) -> Step<Who> {
        if self.eat(",") { self.who() } else { Err(self.expected("`, target` or `, source`")) }
    }

    /// Parses a `, name =`, if a comma follows.
    fn option(&mut self, name: &str) -> Step<bool> {
        if self.eat(",") {
            self.expect(name).and_then(|()| self.expect("=")).map(|()| true)
        } else {
            Ok(false)
        }
    }

    fn removal(&mut self) -> Step<(Option<Act>, Expr)> {
        let (effect, who) = (self.name()?, self.aim()?);
        let (mut stacks, mut from) = (None, None);
        while self.eat(",") {
            if stacks.is_none() && self.eat("stacks") {
                self.expect("=")?;
                stacks = Some(self.number_given()?);
            } else if from.is_none() && self.eat("from") {
                self.expect("=")?;
                from = Some(self.who()?);
            } else {
                return Err(self.expected("`stacks = …` or `from = …`, once each"));
            }
        }
        Ok((effect.map(|effect| Act::Remove { effect, who, from }), stacks.unwrap_or(ALL)))
    }

    fn redirection(&mut self, word: Token) -> Step<(Option<Act>, Expr)> {
        self.need(Need::Passing, "redirect", word.span());
        let who = self.who()?;
        self.expect(",")?;
        let (share, mut attribute) = (self.number_given()?, None);
        if self.eat(",") {
            let name = self.next;
            attribute = self.name()?;
            if attribute.and_then(|it| self.storage(it)).is_some_and(|storage| storage != Storage::Meta) {
                let message = format!("`redirect` sends to a meta attribute, and `{}` is not one", name.text);
                self.report(
                    Problem::new(name.span(), message).help("name an attribute that has `drains` or `fills`"),
                );
            }
        }
        Ok((Some(Act::Redirect { who, attribute }), share))
    }

    /// Parses a `)`, then `=` or its like, then a number.
    fn assigned(&mut self) -> Step<(Assign, Expr)> {
        self.expect(")")?;
        let assign = Assign(match self.next.text {
            "=" => None,
            "+=" => Some(Binary::Add),
            "-=" => Some(Binary::Subtract),
            "*=" => Some(Binary::Multiply),
            "/=" => Some(Binary::Divide),
            _ => return Err(self.expected("`=`, `+=`, `-=`, `*=` or `/=`")),
        });
        self.take();
        Ok((assign, self.number_given()?))
    }

    fn variable_assignment(&mut self, word: Token) -> Step<Option<Statement>> {
        if !self.is_last_argument() {
            let problem = Problem::new(word.span(), "only an effect's own scripts can write its variables");
            return Err(
                self.stop(problem.help("write `var(X)` in that effect's `run`, or in one of its triggers"))
            );
        }
        let (variable, (assign, size)) = (self.variable(None)?, self.assigned()?);
        Ok(variable.map(|variable| Statement::Act(Act::SetVariable(variable, assign), size)))
    }

    /// The prefix of `word`, which is `function` being assigned to.
    fn assigned_whose(&mut self, word: Token<'p>, function: &str, argument: &str) -> Step<Who> {
        match self.split_prefix(word) {
            (Some(who), rest) if rest.text == function => Ok(who),
            _ => {
                let problem = Problem::new(word.span(), format!("cannot assign to `{}`", word.text));
                Err(self
                    .stop(problem.help(format!("say whose it is, as in `target.{function}({argument})`"))))
            }
        }
    }

    fn cooldown_assignment(&mut self, word: Token<'p>) -> Step<Option<Statement>> {
        let who = self.assigned_whose(word, "cooldown", "Ability")?;
        // An ability may itself be called `tag`.
        let abilities = if token_at(self.text, self.next.span().end).text == "=" {
            self.expect("tag")?;
            self.take();
            self.name()?.map(Abilities::Tagged)
        } else {
            self.name()?.map(Abilities::One)
        };
        let (assign, size) = self.assigned()?;
        Ok(abilities.map(|abilities| Statement::Act(Act::Recharge { abilities, who, assign }, size)))
    }

    fn time_assignment(&mut self, word: Token<'p>) -> Step<Option<Statement>> {
        let who = self.assigned_whose(word, "remaining", "Effect")?;
        let (effect, from, (assign, size)) = (self.name()?, self.only_source()?, self.assigned()?);
        Ok(effect.map(|effect| Statement::Act(Act::Retime { effect, who, from, assign }, size)))
    }
}
