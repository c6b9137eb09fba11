//! `times` and `plus`.

use crate::Num;
use crate::content::document::shape::Shape;
use crate::content::document::{Node, Value};
use crate::content::report::{Place, Report, listed};

pub(super) fn scale<'a>(
    under: Option<Node<'a>>,
    edit: &Node<'a>,
    shape: Shape,
    report: &mut Report,
) -> Node<'a> {
    let [times, plus] = ["times", "plus"].map(|key| edit.get(key).and_then(Node::number));
    let under = under.ok_or_else(|| no_number(edit, "there is nothing here"));
    under.and_then(|under| scaled(under, edit, (times, plus), shape)).unwrap_or_else(|message| {
        report.at_value(edit, message);
        edit.with(Value::Invalid)
    })
}

fn no_number(edit: &Node, what: &str) -> String {
    let keys = listed(edit.children().iter().rev().map(Node::key), "and");
    format!("{what} for {keys} to change; give `{}` a value of its own", edit.key())
}

fn scaled<'a>(
    under: Node<'a>,
    edit: &Node<'a>,
    by: (Option<Num>, Option<Num>),
    shape: Shape,
) -> Result<Node<'a>, String> {
    let (times, plus) = by;
    let mut place = edit.place;
    let value = match under.value {
        Value::Invalid => Value::Invalid,
        Value::Number(number) => {
            let product = number * times.unwrap_or(Num::ONE);
            let result = product + plus.unwrap_or(Num::ZERO);
            if [product, result].iter().any(|it| [Num::MIN, Num::MAX].contains(it) && *it != number) {
                return Err(format!(
                    "this takes {number} out of range: numbers run from {} to {}",
                    Num::MIN,
                    Num::MAX
                ));
            } else if !shape.admits(result) {
                return Err(format!(
                    "this turns {number} into {result}, and it must be {}",
                    shape.describe()
                ));
            }
            Value::Number(result)
        }
        Value::Code(code) if edit.key() == "duration" && code.trim() == "infinite" => {
            return Err(no_number(edit, "an infinite duration is no number"));
        }
        Value::Code(code) => {
            // Any error in it is in the formula as it was written.
            place = under.place;
            let ending = if code.contains('#') { "\n" } else { "" };
            let times = times.map(|times| format!(" * {times}")).unwrap_or_default();
            let plus = plus.map(|plus| format!(" + {plus}").replace("+ -", "- ")).unwrap_or_default();
            Value::Code(format!("({code}{ending}){times}{plus}").into())
        }
        Value::List(ends) => {
            let ends = ends.into_iter().map(|end| scaled(end, edit, by, shape.within("")));
            let mut ends = ends.collect::<Result<Vec<_>, _>>()?;
            if times.is_some_and(|times| times < Num::ZERO) {
                ends.reverse();
            }
            Value::List(ends)
        }
        _ => return Err(no_number(edit, "there is no number here")),
    };
    Ok(Node { place: Place { scalings: place.scalings.saturating_add(1), ..place }, ..edit.with(value) })
}
