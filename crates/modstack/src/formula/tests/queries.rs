use super::*;
use crate::Rules;
use crate::definitions::Definitions;
use crate::rules::graph::Graph;
use crate::{Query, QueryError};

fn rules() -> Rules {
    let mut defs = Definitions::default();
    let graph = Graph::new(&defs);
    defs.names = names();
    Rules::compile(defs, graph)
}

fn query(text: &str) -> Result<Query, QueryError> {
    rules().query(text, |name| ["imp", "mage", "source", "hit"].contains(&name))
}

#[test]
fn entity_names_are_the_prefixes() {
    for (text, expr) in [
        ("base(imp.Armor)", read(Who::Named(0), What::Base(ix(ARMOR)))),
        ("source.Health", read(Who::Named(0), What::Value(ix(HEALTH)))),
        ("hit.has(Big)", read(Who::Named(0), What::Has(ix(0)))),
        ("imp.owner.Armor", read(Who::NamedParent(0, ix(0)), What::Value(ix(ARMOR)))),
        ("exists(imp.owner)", read(Who::Named(0), What::Linked(ix(0)))),
        ("imp.showing(Big)", read(Who::Named(0), What::Showing(ix(0)))),
        ("global.remaining(Burning)", read(Who::Global, What::Remaining(ix(0)))),
        ("cues(State)", Expr::Cues(ix(1))),
        ("now", Expr::Now),
    ] {
        assert_eq!(query(text).unwrap().expr, expr, "{text}");
    }
}

#[test]
fn terms_are_the_sides_and_the_attributes() {
    let query = query("mage.Armor + global.Health > 3 and imp.Armor == mage.Armor").unwrap();
    assert!(query.is_condition());
    assert_eq!(query.names(), ["mage", "imp"]);
    let rules = rules();
    let (armor, health) = (rules.attribute("Armor").unwrap(), rules.attribute("Health").unwrap());
    let terms: Vec<_> = query.terms().iter().map(|term| (term.text(), term.attribute())).collect();
    let expected = [
        ("mage.Armor + global.Health", None),
        ("mage.Armor", Some((Some(0), armor))),
        ("global.Health", Some((None, health))),
        ("3", None),
        ("imp.Armor", Some((Some(1), armor))),
    ];
    assert_eq!(terms, expected);
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("Armor", "as a prefix"),
        ("has(Big)", "as a prefix"),
        ("ogre.Armor", "unknown entity `ogre`"),
        ("ogre.has(Big)", "unknown entity `ogre`"),
        ("imp.Armr", "did you mean `Armor`"),
        ("level", "cannot be used"),
        ("calc(Any)", "cannot be used"),
    ] {
        let error = query(text).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
