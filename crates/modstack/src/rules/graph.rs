//! What depends on what, by name.
//!
//! Every dependency between two things in a world follows a path here, so this graph says in which order
//! to react to a write, what an inherited change can reach, and which few effects can close a cycle.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::definitions::{Definitions, EffectDef, Occasion, Role};
use crate::dense::Dense;
use crate::formula::{Expr, Read, What, Who};
use crate::index::*;

/// Something on an entity that can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Value(AttributeIx),
    /// The base of a derived attribute, when a formula reads it apart from the value.
    DerivedBase(AttributeIx),
    Sum(RelationIx, AttributeIx),
    StoredBase(AttributeIx),
    Tag(TagIx),
    Stacks(EffectIx),
    WearsItem(ItemIx),
    WearsTitle(TitleIx),
    Exists,
    Linked(RelationIx),
    Children(RelationIx),
    /// A node of the parent by this relation, as the child sees it. The last relation leads to `global`.
    Via(RelationIx, Node),
    /// Whether an instance of this effect is inhibited.
    While(EffectIx),
}

/// Whose node an effect's formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Whose {
    Holder,
    Source,
    Heir,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Input {
    pub whose: Whose,
    pub node: Node,
}

/// The reason why one node depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// An attribute's own formula.
    Formula,
    /// A step between a child and its parent.
    Relation,
    Effect(EffectIx, Whose),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub to: Node,
    pub cause: Cause,
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub subjects: Dense<Node, Subject>,
    nodes: BTreeMap<Subject, Node>,
    /// How many of the first nodes have cells.
    pub cells: u32,
    pub global_relation: RelationIx,
    pub edges: Dense<Node, Vec<Edge>>,
    /// Each effect's edges, as (from, edge).
    pub effect_edges: Dense<EffectIx, Vec<(Node, Edge)>>,
    /// Rises along every edge, except within a *cyclic component*: nodes that could all depend on one another.
    pub rank: Dense<Node, u32>,
    pub cyclic: Dense<Node, bool>,
}

impl Graph {
    pub fn new(defs: &Definitions) -> Graph {
        let mut graph = Graph {
            subjects: Dense::default(),
            nodes: BTreeMap::new(),
            cells: 0,
            global_relation: RelationIx::new(defs.relations.count()),
            edges: Dense::default(),
            effect_edges: Dense::filled(Vec::new(), defs.effects.count()),
            rank: Dense::default(),
            cyclic: Dense::default(),
        };
        graph.add_cells(defs);
        for (attribute, def) in defs.attributes.indexed() {
            let base = graph.find(Subject::DerivedBase(attribute));
            for (position, formula) in def.live_formulas().enumerate() {
                let to = base.filter(|_| position == 0).unwrap_or(attribute.into());
                graph.connect(defs, &formula.expr, |_| Some(Edge { to, cause: Cause::Formula }));
            }
            if let Some(base) = base {
                graph.add_edge(base, Edge { to: attribute.into(), cause: Cause::Formula });
            }
        }
        for (effect, def) in defs.effects.indexed() {
            graph.add_effect(defs, effect, def);
        }
        for edges in graph.edges.iter_mut() {
            edges.sort_unstable();
            edges.dedup();
        }
        graph.rank_nodes();
        graph
    }

    /// Gives cells to the attributes, and to the bases and sums that formulas read, so that these are cached too.
    fn add_cells(&mut self, defs: &Definitions) {
        let mut subjects: Vec<_> = defs.attributes.indices().map(Subject::Value).collect();
        let mut note = |expr: &Expr| {
            expr.walk(&mut |expr| match expr {
                Expr::Read(read) | Expr::Snapshot(read) => match read.what {
                    What::Base(attribute) | What::Bonus(attribute)
                        if matches!(defs.attributes[attribute].role, Role::Derived(_)) =>
                    {
                        subjects.push(Subject::DerivedBase(attribute));
                    }
                    What::Sum(relation, attribute) => subjects.push(Subject::Sum(relation, attribute)),
                    _ => {}
                },
                _ => {}
            });
        };
        (defs.attributes.iter().flat_map(|def| def.live_formulas()))
            .chain(defs.effects.iter().flat_map(EffectDef::formulas))
            .chain(defs.abilities.iter().flat_map(|def| def.formulas()))
            .chain(defs.items.iter().flat_map(|def| &def.requires))
            .for_each(|formula| note(&formula.expr));
        defs.executions.iter().for_each(|execution| execution.exprs(&mut note));
        subjects.sort_unstable();
        subjects.dedup();
        for subject in subjects {
            let node = self.node(subject);
            if let Subject::Sum(_, attribute) = subject {
                self.add_edge(attribute.into(), Edge { to: node, cause: Cause::Relation });
            }
        }
        self.cells = self.subjects.count();
    }

    fn add_effect(&mut self, defs: &Definitions, effect: EffectIx, def: &EffectDef) {
        let into = |to| move |whose| Some(Edge { to, cause: Cause::Effect(effect, whose) });
        let own = |to| Edge { to, cause: Cause::Effect(effect, Whose::Holder) };
        let plain = || def.lasting.iter().filter(|modifier| !modifier.is_hit_gated());
        for modifier in plain() {
            modifier
                .formulas()
                .for_each(|formula| self.connect(defs, &formula.expr, into(modifier.attribute.into())));
        }
        if let Some(condition) = &def.active_while {
            let gate = self.node(Subject::While(effect));
            self.connect(defs, &condition.expr, into(gate));
            plain().for_each(|modifier| self.add_edge(gate, own(modifier.attribute.into())));
            for tag in def.grants.iter().flat_map(|grant| defs.tag_and_parents(grant.tag)) {
                let to = self.node(Subject::Tag(tag));
                self.add_edge(gate, own(to));
            }
        }
        // Nothing depends on these conditions, but what they read needs nodes to be noticed by.
        let rises = def.triggers.iter().filter(|trigger| trigger.on == Occasion::Rise);
        for condition in rises.flat_map(|trigger| &trigger.when).chain(&def.until) {
            self.connect(defs, &condition.expr, |_| None);
        }
    }

    fn connect(&mut self, defs: &Definitions, expr: &Expr, edge: impl Fn(Whose) -> Option<Edge>) {
        expr.live_reads(|read| {
            for (whose, relation, subject) in self.subjects_of(defs, read) {
                let mut node = self.node(subject);
                if let Some(relation) = relation {
                    let to = self.node(Subject::Via(relation, node));
                    self.add_edge(node, Edge { to, cause: Cause::Relation });
                    node = to;
                }
                if let Some(edge) = edge(whose) {
                    self.add_edge(node, edge);
                }
            }
        });
    }

    /// What `read` depends on: whose it is, the relation that it is seen through, and the subject.
    fn subjects_of(
        &self,
        defs: &Definitions,
        read: Read,
    ) -> impl Iterator<Item = (Whose, Option<RelationIx>, Subject)> + use<> {
        let base = |attribute: AttributeIx| match defs.attributes[attribute].role {
            Role::Stored(_) => Subject::StoredBase(attribute),
            Role::Derived(_) => Subject::DerivedBase(attribute),
            Role::Pool { .. } | Role::Meta(_) => Subject::Value(attribute),
        };
        let subjects = match read.what {
            What::Value(attribute) => [Some(Subject::Value(attribute)), None],
            What::Base(attribute) => [Some(base(attribute)), None],
            What::Bonus(attribute) => [Some(Subject::Value(attribute)), Some(base(attribute))],
            What::Has(tag) | What::Count(tag) => [Some(Subject::Tag(tag)), None],
            What::Stacks(effect) => [Some(Subject::Stacks(effect)), None],
            What::WearsItem(item) => [Some(Subject::WearsItem(item)), None],
            What::WearsTitle(title) => [Some(Subject::WearsTitle(title)), None],
            What::Exists => [Some(Subject::Exists), None],
            What::Linked(relation) => [Some(Subject::Linked(relation)), None],
            What::Sum(relation, attribute) => [Some(Subject::Sum(relation, attribute)), None],
            What::Children(relation) => [Some(Subject::Children(relation)), None],
            What::Remaining(_) | What::AbsorbLeft(_) | What::Showing(_) => [None, None],
            What::Cooldown(_) | What::Charges(_) => [None, None],
        };
        let place = match read.who {
            Who::Target => Some((Whose::Holder, None)),
            Who::Source => Some((Whose::Source, None)),
            Who::Heir => Some((Whose::Heir, None)),
            Who::Global => Some((Whose::Holder, Some(self.global_relation))),
            Who::Parent(relation) => Some((Whose::Holder, Some(relation))),
            Who::HitSource | Who::HitTarget | Who::Named(_) | Who::NamedParent(..) => None,
        };
        subjects.into_iter().filter_map(move |subject| Some((place?.0, place?.1, subject?)))
    }

    /// The nodes that these live expressions read, each once.
    pub fn inputs<'a>(&self, defs: &Definitions, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for expr in exprs {
            expr.live_reads(|read| {
                inputs.extend(self.subjects_of(defs, read).filter_map(|(whose, relation, subject)| {
                    let node = self.find(subject)?;
                    let node =
                        relation.map_or(Some(node), |relation| self.find(Subject::Via(relation, node)))?;
                    Some(Input { whose, node })
                }));
            });
        }
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    pub fn find(&self, subject: Subject) -> Option<Node> {
        self.nodes.get(&subject).copied()
    }

    fn node(&mut self, subject: Subject) -> Node {
        *self.nodes.entry(subject).or_insert_with(|| {
            self.edges.add(Vec::new());
            self.subjects.add(subject)
        })
    }

    fn add_edge(&mut self, from: Node, edge: Edge) {
        self.edges[from].push(edge);
        if let Cause::Effect(effect, _) = edge.cause {
            self.effect_edges[effect].push((from, edge));
        }
    }

    fn rank_nodes(&mut self) {
        self.rank = Dense::filled(0, self.subjects.count());
        self.cyclic = Dense::filled(false, self.subjects.count());
        for (rank, component) in self.components(|_, _| true).into_iter().enumerate() {
            for &node in &component {
                self.rank[node] = rank as u32;
                self.cyclic[node] =
                    component.len() > 1 || self.edges[node].iter().any(|edge| edge.to == node);
            }
        }
    }

    /// The strongly connected components over the edges kept, inputs before what depends on them.
    pub(super) fn components(&self, keep: impl Fn(Node, &Edge) -> bool) -> Vec<Vec<Node>> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.subjects.len(), 0);
        for _ in self.subjects.iter() {
            graph.add_node(());
        }
        for (from, edges) in self.edges.indexed() {
            graph.extend_with_edges(
                edges.iter().filter(|edge| keep(from, edge)).map(|edge| (from.get(), edge.to.get())),
            );
        }
        let nodes = |component: Vec<petgraph::graph::NodeIndex>| {
            let mut nodes: Vec<_> =
                component.into_iter().map(|node| Node::new(node.index() as u32)).collect();
            nodes.sort_unstable();
            nodes
        };
        kosaraju_scc(&graph).into_iter().rev().map(nodes).collect()
    }

    /// A node as a designer would write it.
    pub fn name(&self, defs: &Definitions, node: Node) -> String {
        let names = &defs.names;
        let relation = |relation: RelationIx| match relation == self.global_relation {
            true => "global",
            false => names.of(relation),
        };
        match self.subjects[node] {
            Subject::Value(attribute) => names.of(attribute).to_owned(),
            Subject::DerivedBase(attribute) | Subject::StoredBase(attribute) => {
                format!("base({})", names.of(attribute))
            }
            Subject::Sum(by, attribute) => {
                format!("sum({}, {})", relation(by), names.of(attribute))
            }
            Subject::Tag(tag) => names.of(tag).to_owned(),
            Subject::Stacks(effect) => format!("stacks({})", names.of(effect)),
            Subject::WearsItem(item) => format!("wears({})", names.of(item)),
            Subject::WearsTitle(title) => format!("wears({})", names.of(title)),
            Subject::Exists => "exists(source)".to_owned(),
            Subject::Linked(by) => format!("exists({})", relation(by)),
            Subject::Children(by) => format!("children({})", relation(by)),
            Subject::Via(by, node) => format!("{}.{}", relation(by), self.name(defs, node)),
            Subject::While(effect) => format!("{}'s `while`", names.of(effect)),
        }
    }
}
