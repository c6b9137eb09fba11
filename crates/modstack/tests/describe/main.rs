//! What rules and worlds say about definitions: tooltips, generated slots and small queries.

mod queries;
mod tooltips;
mod worn;

use modstack::Rules;

fn rules() -> Rules {
    Rules::parse(include_str!("game.toml")).unwrap()
}
