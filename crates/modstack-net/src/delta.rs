//! Differences between lists of facts, which are kept in the order of their keys.

use modstack::replica::{Fact, Key};

pub(crate) fn find(facts: &[Fact], key: Key) -> Option<&Fact> {
    facts.binary_search_by_key(&key, Fact::key).ok().map(|place| &facts[place])
}

/// The old and the new fact for each key on which they differ.
pub(crate) fn differences<'a>(
    old: &'a [Fact],
    new: &'a [Fact],
) -> impl Iterator<Item = (Key, Option<&'a Fact>, Option<&'a Fact>)> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    let pairs = std::iter::from_fn(move || {
        let key = old.peek().into_iter().chain(new.peek()).map(|fact| fact.key()).min()?;
        Some((key, old.next_if(|fact| fact.key() == key), new.next_if(|fact| fact.key() == key)))
    });
    pairs.filter(|(_, old, new)| old != new)
}

/// What [`apply`] needs to turn `old` into `new`.
pub(crate) fn changes(old: &[Fact], new: &[Fact]) -> Vec<Fact> {
    if new.is_empty() && !old.is_empty() {
        return vec![Fact::Gone(Key::Is)];
    }
    differences(old, new).map(|(key, _, new)| new.cloned().unwrap_or(Fact::Gone(key))).collect()
}

pub(crate) fn apply(facts: &mut Vec<Fact>, changes: Vec<Fact>) {
    for change in changes {
        match (facts.binary_search_by_key(&change.key(), Fact::key), change) {
            (_, Fact::Gone(Key::Is)) => facts.clear(),
            (Ok(place), Fact::Gone(_)) => _ = facts.remove(place),
            (Err(_), Fact::Gone(_)) => {}
            (Ok(place), fact) => facts[place] = fact,
            (Err(place), fact) => facts.insert(place, fact),
        }
    }
}
