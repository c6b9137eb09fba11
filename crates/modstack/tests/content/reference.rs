//! The language reference stays true.

use modstack::Rules;

pub const REFERENCE: &str = include_str!("../../../../docs/language.md");

pub fn examples() -> impl Iterator<Item = &'static str> {
    REFERENCE.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap())
}

#[test]
fn every_example_compiles_on_its_own() {
    assert!(examples().count() >= 10);
    for example in examples() {
        Rules::parse(example).unwrap();
    }
}
