//! Searches the whole dependency graph for a cycle.

use super::formulas::Frame;
use super::*;
use crate::content::Role;
use crate::content::formula::{Formula, What};

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Value(Id, usize),
    Base(Id, usize),
    Tag(Id, usize),
    /// An instance's `while`, by its position.
    While(usize),
}

const NODES_PER_ENTITY: usize = 2 * ATTRIBUTES.len() + TAGS.len();

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnPath,
    Done,
}

impl Model {
    pub fn has_cycle(&self) -> bool {
        let attributes = 0..self.content.attributes.len();
        let values =
            self.living.iter().flat_map(|&entity| attributes.clone().map(move |of| Node::Value(entity, of)));
        let mut visits = vec![Visit::NotYet; self.bodies.len() * NODES_PER_ENTITY + self.instances.len()];
        values
            .chain((0..self.instances.len()).map(Node::While))
            .any(|node| self.leads_back(node, &mut visits))
    }

    fn leads_back(&self, node: Node, visits: &mut [Visit]) -> bool {
        let place = match node {
            Node::Value(entity, attribute) => entity * NODES_PER_ENTITY + attribute,
            Node::Base(entity, attribute) => entity * NODES_PER_ENTITY + ATTRIBUTES.len() + attribute,
            Node::Tag(entity, tag) => entity * NODES_PER_ENTITY + 2 * ATTRIBUTES.len() + tag,
            Node::While(position) => self.bodies.len() * NODES_PER_ENTITY + position,
        };
        if visits[place] != Visit::NotYet {
            return visits[place] == Visit::OnPath;
        }
        visits[place] = Visit::OnPath;
        let mut found = false;
        self.each_dependency(node, &mut |next| found = found || self.leads_back(next, visits));
        visits[place] = Visit::Done;
        found
    }

    fn each_dependency(&self, node: Node, visit: &mut dyn FnMut(Node)) {
        match node {
            Node::Value(entity, attribute) | Node::Base(entity, attribute) => {
                if !self.bodies[entity].has[attribute] {
                    return;
                }
                let (definition, frame) = (&self.content.attributes[attribute], Frame::on(entity));
                if let Role::Derived(base) = &definition.role {
                    self.each_read(base, &frame, visit);
                }
                // A pool's base is its amount, which follows its bounds.
                if matches!(node, Node::Base(..)) && !definition.role.is_pool() {
                    return;
                }
                for formula in [&definition.shape, &definition.min, &definition.max].into_iter().flatten() {
                    self.each_read(formula, &frame, visit);
                }
                self.each_reaching(entity, attribute, |instance, modifier| {
                    if !modifier.is_hit_gated() {
                        let frame = Frame { heir: entity, ..Frame::of(instance) };
                        modifier.formulas().for_each(|formula| self.each_read(formula, &frame, visit));
                        self.visit_while(instance, visit);
                    }
                });
            }
            Node::Tag(entity, tag) => self
                .instances_on(entity)
                .filter(|instance| matches_any(instance.cast.effect.grants.iter().copied(), &[tag]))
                .for_each(|instance| self.visit_while(instance, visit)),
            Node::While(position) => {
                let instance = &self.instances[position];
                if let Some(condition) = &instance.cast.effect.active_while {
                    self.each_read(condition, &Frame::of(instance), visit);
                }
            }
        }
    }

    fn visit_while(&self, instance: &Instance, visit: &mut dyn FnMut(Node)) {
        if instance.cast.effect.active_while.is_some() {
            self.position(instance.age).map(Node::While).into_iter().for_each(visit);
        }
    }

    fn each_read(&self, formula: &Formula, frame: &Frame, visit: &mut dyn FnMut(Node)) {
        formula.walk(&mut |part| {
            let &Formula::Read(Read(who, what)) = part else { return };
            let Some(entity) = self.whose(who, frame).filter(|&entity| self.is_alive(entity)) else { return };
            match what {
                What::Value(attribute) | What::Bonus(attribute) => visit(Node::Value(entity, attribute)),
                What::Base(attribute) => visit(Node::Base(entity, attribute)),
                What::Has(tag) | What::Count(tag) => visit(Node::Tag(entity, tag)),
                What::Sum(relation, of) => {
                    self.children(entity, relation).for_each(|child| visit(Node::Value(child, of)))
                }
                _ => {}
            }
        });
    }

    /// Whether these effects, with nothing else, make a cycle on their target.
    pub fn closes_cycle(content: &Rc<Content>, effects: &[Rc<Effect>], from_itself: bool) -> bool {
        let mut model = Model::new(content.clone(), Rc::new(Coverage::new()), 0);
        let target = model.add_body(None, None);
        for effect in effects {
            let cast = Cast::plain(effect.clone(), from_itself.then_some(target));
            model.add_instance(cast, target, None, vec![Stack { origin: None, ends: None }]);
        }
        model.has_cycle()
    }
}
