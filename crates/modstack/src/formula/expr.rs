//! A formula with its names resolved, its types checked and its calculations in place.
//!
//! Conditions are numbers here: [`Num::ONE`] for true and [`Num::ZERO`] for false.

use super::Code;
use crate::Num;
use crate::index::*;

/// An expression with its code. Its parts can be read but not changed, so that the two always agree.
#[derive(Clone, Debug)]
pub(crate) struct Formula(FormulaParts);

#[derive(Clone, Debug)]
pub(crate) struct FormulaParts {
    pub code: Code,
    pub expr: Expr,
    /// The place in the content that a fault in it names.
    pub site: SiteIx,
}

impl Formula {
    pub fn new(expr: Expr, site: SiteIx) -> Formula {
        Formula(FormulaParts { code: Code::of(&expr), expr, site })
    }

    /// Another expression from the same place.
    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Formula {
        Formula::new(change(self.0.expr), self.0.site)
    }

    #[inline(always)]
    pub fn constant(&self) -> Option<Num> {
        if let Code::Constant(number) = self.code { Some(number) } else { None }
    }
}

impl std::ops::Deref for Formula {
    type Target = FormulaParts;
    #[inline(always)]
    fn deref(&self) -> &FormulaParts {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Const(Num),
    Read(Read),
    Snapshot(Read),
    Level,
    Stacks,
    Arg {
        arg: ArgIx,
        default: Option<Box<Expr>>,
    },
    /// The value of an item copy's nth rolled stat.
    Roll(u32),
    /// `value` in a `shape`.
    Unshaped,
    HitHas(TagIx),
    /// `amount` in a trigger.
    Amount,
    /// `moved(Pool)` in a trigger.
    Moved(AttributeIx),
    Local(u32),
    Random,
    Chance(Box<Expr>),
    /// `transient(Name)`. The names are numbered across the whole content.
    Transient(TransientIx),
    /// `now` in a query.
    Now,
    /// `cues(Tag)` in a query.
    Cues(TagIx),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// Condition, then, else. `and`, `or` become this too.
    If(Box<[Expr; 3]>),
    Curve(CurveIx, Box<Expr>),
    Native(Box<NativeCall>),
    /// `var(X)`, of the formula's own instance.
    Variable(VariableIx),
    /// The nth number given to the calculation that it is in.
    Parameter(u32),
    /// The numbers given to a calculation, and last its formula.
    Call(Vec<Expr>),
    /// `roll(n, sides)`.
    Dice(Box<[Expr; 2]>),
    /// `same(who, who)`, each as its [`Who::presence`].
    Same(Box<[Expr; 2]>),
    /// A measure of some instances: those that a read of `stacks(Effect)` counts. If the [`Who::presence`] of a
    /// source follows that, only the ones from that source.
    Among(Measure, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Stacks,
    Remaining,
    AbsorbLeft,
    Variable(VariableIx),
}

/// A calculation or execution written in Rust, with the reads that it declares.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NativeCall {
    pub native: NativeIx,
    pub reads: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Pow,
    /// `clamp(x, lo, hi)` is `max(min(x, hi), lo)`.
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Near,
    Remainder,
    /// `round(x, places)`.
    RoundTo,
}

/// One look at one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Read {
    pub who: Who,
    pub what: What,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Who {
    Target,
    Source,
    Global,
    /// The target's parent by this relation.
    Parent(RelationIx),
    Heir,
    HitSource,
    /// Also `target.` in an ability, where [`Who::Target`] is the user.
    HitTarget,
    /// The nth entity given to a query.
    Named(u16),
    /// That entity's parent by this relation.
    NamedParent(u16, RelationIx),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum What {
    Value(AttributeIx),
    Base(AttributeIx),
    Bonus(AttributeIx),
    Has(TagIx),
    Count(TagIx),
    Stacks(EffectIx),
    WearsItem(ItemIx),
    WearsTitle(TitleIx),
    /// `exists(source)`, with [`Who::Source`].
    Exists,
    /// `exists(RELATION)`.
    Linked(RelationIx),
    Sum(RelationIx, AttributeIx),
    Children(RelationIx),
    Remaining(EffectIx),
    /// `showing(Tag)` in a query.
    Showing(TagIx),
    AbsorbLeft(EffectIx),
    Cooldown(AbilityIx),
    Charges(AbilityIx),
}

impl Who {
    /// The read that changes whenever another entity, or nobody, comes to be this one.
    pub fn presence(self) -> Expr {
        Expr::Read(match self {
            Who::Parent(relation) => Read { who: Who::Target, what: What::Linked(relation) },
            Who::NamedParent(name, relation) => Read { who: Who::Named(name), what: What::Linked(relation) },
            who => Read { who, what: What::Exists },
        })
    }
}

impl Expr {
    pub fn children(&self) -> &[Expr] {
        match self {
            Expr::Arg { default: Some(inner), .. }
            | Expr::Chance(inner)
            | Expr::Unary(_, inner)
            | Expr::Curve(_, inner) => std::slice::from_ref(inner),
            Expr::Binary(_, operands) | Expr::Dice(operands) | Expr::Same(operands) => &operands[..],
            Expr::Call(parts) | Expr::Among(_, parts) => parts,
            Expr::If(parts) => &parts[..],
            Expr::Native(call) => &call.reads,
            _ => &[],
        }
    }

    pub(super) fn children_mut(&mut self) -> &mut [Expr] {
        match self {
            Expr::Arg { default: Some(inner), .. }
            | Expr::Chance(inner)
            | Expr::Unary(_, inner)
            | Expr::Curve(_, inner) => std::slice::from_mut(inner),
            Expr::Binary(_, operands) | Expr::Dice(operands) | Expr::Same(operands) => &mut operands[..],
            Expr::Call(parts) | Expr::Among(_, parts) => parts,
            Expr::If(parts) => &mut parts[..],
            Expr::Native(call) => &mut call.reads,
            _ => &mut [],
        }
    }

    /// Calls `visit` on this expression and all within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.children().iter().for_each(|child| child.walk(visit));
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// Calls `visit` on each read that is not frozen.
    pub fn live_reads(&self, mut visit: impl FnMut(Read)) {
        self.walk(&mut |expr| {
            if let Expr::Read(read) = expr {
                visit(*read);
            }
        });
    }

    pub fn height(&self) -> u32 {
        1 + self.children().iter().map(Expr::height).max().unwrap_or(0)
    }

    pub fn draws(&self) -> bool {
        self.any(&|expr| matches!(expr, Expr::Random | Expr::Chance(_) | Expr::Dice(_)))
    }

    pub fn reads_variable(&self) -> bool {
        self.any(&|expr| matches!(expr, Expr::Variable(_)))
    }

    pub fn mentions_hit(&self) -> bool {
        self.any(&|expr| {
            matches!(expr, Expr::HitHas(_) | Expr::Read(Read { who: Who::HitSource | Who::HitTarget, .. }))
        })
    }

    pub fn mentions_hit_target(&self) -> bool {
        self.any(&|expr| matches!(expr, Expr::Read(Read { who: Who::HitTarget, .. })))
    }
}
