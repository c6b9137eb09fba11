//! Explanations, as a table of text and as lines.

use std::ffi::{CString, c_char};

use crate::*;

/// One line of an explanation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ExplanationLine {
    /// What it does.
    pub kind: LineKind,
    /// Whether it counts.
    pub status: LineStatus,
    /// A modifier's magnitude, scaled by its stacks; else the value after this line.
    pub magnitude: Num,
    /// What it adds at its place in the formula.
    pub change: Num,
    /// The entity that holds it: the one explained, an ancestor or the global one.
    pub holder: Entity,
    /// The instance that it belongs to, or none.
    pub effect: EffectHandle,
    /// Where it came from.
    pub origin: Origin,
    /// That instance's stacks, else 1.
    pub stacks: u32,
    /// Room for later versions.
    pub reserved: [u32; 5],
    /// The display name of its effect, item, set or title.
    pub label: *const c_char,
}

/// How an attribute comes by its value. Only the library makes these, so later versions may add fields.
#[repr(C)]
#[derive(Debug)]
pub struct Explanation {
    /// The value before modifiers.
    pub base: Num,
    /// The value: exactly `base` plus every line's `change`.
    pub value: Num,
    /// All of it as a table, for a tooltip or a log.
    pub text: *const c_char,
    /// The lines, in the order in which they act.
    pub lines: *const ExplanationLine,
    /// How many lines there are.
    pub line_count: usize,
}

/// The caller holds a pointer to the first field, and the others keep alive what that points to.
#[repr(C)]
struct Owner {
    shown: Explanation,
    strings: Vec<CString>,
    lines: Vec<ExplanationLine>,
}

pub(crate) fn owned_explanation(explanation: &modstack::Explanation) -> *mut Explanation {
    let labels = explanation.lines.iter().map(|line| c_string(&line.label));
    let strings: Vec<_> = [c_string(explanation)].into_iter().chain(labels).collect();
    let line = |(line, label): (&modstack::ExplanationLine, &CString)| ExplanationLine {
        kind: line.kind.into(),
        status: line.status.into(),
        magnitude: line.magnitude.into(),
        change: line.change.into(),
        holder: line.holder.into(),
        effect: line.effect.into(),
        origin: line
            .origin
            .map(|it| Origin { tag: it.tag().into(), number: it.number() })
            .unwrap_or_default(),
        stacks: line.stacks,
        reserved: [0; 5],
        label: label.as_ptr(),
    };
    let lines: Vec<_> = explanation.lines.iter().zip(&strings[1..]).map(line).collect();
    let shown = Explanation {
        base: explanation.base.into(),
        value: explanation.value.into(),
        text: strings[0].as_ptr(),
        lines: lines.as_ptr(),
        line_count: lines.len(),
    };
    boxed(Owner { shown, strings, lines }).cast()
}

/// Explains a value. Free the result with `modstack_explanation_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_explain(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    explanation: *mut *mut Explanation,
) -> Status {
    reading(world, |world| {
        let place = required(explanation, "explanation")?;
        let explained = world.explain(entity.get(), attribute.get())?;
        place.give(|| owned_explanation(&explained))
    })
}

/// Frees an explanation with its lines and strings. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_explanation_free(explanation: *mut Explanation) -> Status {
    free(explanation.cast::<Owner>())
}
