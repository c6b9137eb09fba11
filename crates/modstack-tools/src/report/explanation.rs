//! Explanations and traces of hits, with names in place of ids.

use modstack::{Explanation, HitTrace, TraceKind, TraceLine};
use serde::Serialize;

use super::{Exact, Scene};

#[derive(Serialize)]
pub struct ExplanationReport<'a> {
    entity: String,
    attribute: &'a str,
    base: Exact,
    value: Exact,
    lines: Vec<LineReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<TraceLineReport<'a>>,
}

#[derive(Serialize)]
struct LineReport<'a> {
    label: &'a str,
    op: &'static str,
    magnitude: Exact,
    holder: String,
    origin: Option<String>,
    status: &'static str,
    change: Exact,
}

#[derive(Serialize)]
pub struct HitReport<'a> {
    number: u64,
    set_off_by: Option<u64>,
    time: Exact,
    effect: &'a str,
    target: String,
    source: Option<String>,
    stacks: u32,
    lines: Vec<TraceLineReport<'a>>,
    is_cut: bool,
}

#[derive(Serialize)]
struct TraceLineReport<'a> {
    depth: u32,
    kind: &'static str,
    text: String,
    outcome: String,
    value: Option<Exact>,
    before: Option<Exact>,
    entity: Option<String>,
    attribute: Option<&'a str>,
    explanation: Option<ExplanationReport<'a>>,
}

impl<'a> ExplanationReport<'a> {
    pub fn new(scene: &'a impl Scene, explanation: &'a Explanation) -> ExplanationReport<'a> {
        let lines = explanation.lines.iter().map(|line| LineReport {
            label: &line.label,
            op: line.kind.as_str(),
            magnitude: Exact(line.magnitude),
            holder: scene.name_of(line.holder),
            origin: line.origin.map(|origin| format!("{}:{}", scene.id_name(origin.tag()), origin.number())),
            status: line.status.as_str(),
            change: Exact(line.change),
        });
        ExplanationReport {
            entity: scene.name_of(explanation.entity),
            attribute: scene.id_name(explanation.attribute),
            base: Exact(explanation.base),
            value: Exact(explanation.value),
            lines: lines.collect(),
            formula: explanation.formula.as_deref(),
            parts: explanation.parts.iter().map(|part| TraceLineReport::new(scene, part)).collect(),
        }
    }
}

impl<'a> HitReport<'a> {
    pub fn new(scene: &'a impl Scene, hit: &'a HitTrace) -> HitReport<'a> {
        HitReport {
            number: hit.number,
            set_off_by: hit.set_off_by,
            time: Exact(hit.time),
            effect: scene.id_name(hit.effect),
            target: scene.name_of(hit.target),
            source: hit.source.map(|source| scene.name_of(source)),
            stacks: hit.stacks,
            lines: hit.lines.iter().map(|line| TraceLineReport::new(scene, line)).collect(),
            is_cut: hit.is_cut,
        }
    }
}

impl<'a> TraceLineReport<'a> {
    fn new(scene: &'a impl Scene, line: &'a TraceLine) -> TraceLineReport<'a> {
        TraceLineReport {
            depth: line.depth,
            kind: line.kind.as_str(),
            text: line.label(|entity| scene.name_of(entity)),
            outcome: line.outcome(),
            value: line.value.map(Exact),
            before: line.before.map(Exact),
            entity: line.entity.map(|entity| scene.name_of(entity)),
            attribute: line.attribute.map(|attribute| scene.id_name(attribute)),
            explanation: line.explanation.as_deref().map(|it| ExplanationReport::new(scene, it)),
        }
    }
}

/// A hit in one line, with its first few changes.
pub fn hit_in_brief(scene: &impl Scene, hit: &HitTrace) -> String {
    let source = hit.source.filter(|&source| source != hit.target);
    let source = source.map(|source| format!(" from {}", scene.name_of(source))).unwrap_or_default();
    let changes = hit.lines.iter().filter(|line| line.kind == TraceKind::Change).take(3);
    let lead = format!("{} on {}{source}", scene.display(hit.effect), scene.name_of(hit.target));
    changes.fold(lead, |text, line| format!("{text}, {} {}", line.text, line.outcome()))
}
