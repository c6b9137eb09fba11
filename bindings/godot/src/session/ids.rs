//! Ids by `StringName`, found without reading the text.

use godot::builtin::StringName;
use modstack::{Error, Id, Rules};

pub struct Ids<I> {
    names_hash: u32,
    /// Sorted by the addresses of the names, which stay put while they are held here.
    known: Vec<(StringName, I)>,
}

impl<I> Default for Ids<I> {
    fn default() -> Ids<I> {
        Ids { names_hash: 0, known: Vec::new() }
    }
}

impl<I: Id> Ids<I> {
    #[inline]
    pub fn get(&mut self, name: &StringName, rules: &Rules) -> Result<I, Error> {
        if self.names_hash != rules.names_hash() {
            *self = Ids { names_hash: rules.names_hash(), known: Vec::new() };
        }
        match self.known.binary_search_by(|(known, _)| known.transient_ord().cmp(&name.transient_ord())) {
            Ok(place) => Ok(self.known[place].1),
            Err(place) => {
                let id = rules.id(&name.to_string())?;
                self.known.insert(place, (name.clone(), id));
                Ok(id)
            }
        }
    }
}
