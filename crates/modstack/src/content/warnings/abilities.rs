//! Abilities whose effects can never be applied.

use crate::Table;
use crate::content::document::Node;
use crate::content::report::Report;
use crate::definitions::{AbilityDef, Definitions};
use crate::formula::Expr;

pub(super) fn check(node: &Node, defs: &Definitions, report: &mut Report) -> Option<()> {
    let ability = &defs.abilities[defs.names.find(Table::Abilities, node.key())?];
    let mut effects = ability.on_self.iter().chain(&ability.on_target);
    let (effect, arg) = effects.find_map(|&effect| Some((effect, missing_arg(ability, effect, defs)?)))?;
    let (effect, arg) = (defs.names.name(Table::Effects, effect), defs.names.name(Table::Args, arg));
    report.warn(
        node,
        format!(
            "`{effect}` reads `arg({arg})`, so it is always refused; give `{arg}` in this ability's `args`"
        ),
    );
    Some(())
}

fn missing_arg(ability: &AbilityDef, effect: u32, defs: &Definitions) -> Option<u32> {
    let (effect, mut missing) = (&defs.effects[effect], None);
    let mut look = |expr: &Expr| {
        expr.walk(&mut |expr| match *expr {
            Expr::Arg { arg, default: None } if ability.args.iter().all(|given| given.0 != arg) => {
                missing = missing.or(Some(arg));
            }
            _ => {}
        });
    };
    effect.formulas().for_each(|formula| look(&formula.expr));
    effect.executions.iter().for_each(|&execution| defs.executions[execution].exprs(&mut look));
    missing
}
