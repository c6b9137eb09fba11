//! Following a server whose rules change.
//!
//! The old rules, and the view under them, stay until the first update under the new ones. So nothing flickers.

use std::sync::Arc;

use modstack::Rules;
use modstack::replica::PredictionRules;

use super::updates::view_of;
use super::{Replica, ReplicaEvent, events};
use crate::NetError;
use crate::wire::{Patch, Update};

/// The rules that a server waits for its client to have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NeededRules {
    /// Their [fingerprint](Rules::fingerprint).
    pub fingerprint: u64,
    /// What the server [offers](crate::Authority::offer_content) to make them from.
    pub content: Option<Vec<u8>>,
}

impl Replica {
    /// After [`RulesNeeded`](ReplicaEvent::RulesNeeded), and until [`reload`](Self::reload) is given them. Meanwhile no
    /// update comes. Requests are still predicted and carried out, and their answers wait.
    pub fn needed_rules(&self) -> Option<&NeededRules> {
        self.needed.as_ref()
    }

    /// Takes the rules that the server has asked for. They come into force with its next update, which raises
    /// [`RulesReloaded`](ReplicaEvent::RulesReloaded). Any other rules are refused, and the connection stays.
    pub fn reload(&mut self, rules: &Rules) -> Result<(), NetError> {
        let latest = self.coming.as_ref().unwrap_or(&self.rules).fingerprint();
        let server = self.needed.as_ref().map_or(latest, |needed| needed.fingerprint);
        if server != rules.fingerprint() {
            return Err(NetError::Rules { server, client: rules.fingerprint() });
        }
        if self.needed.take().is_some() {
            self.connection.take_patch(rules);
            self.coming = Some(rules.clone());
        }
        Ok(())
    }

    pub(super) fn hear_patch(&mut self, Patch { fingerprint, layers, content }: Patch) {
        self.connection.server_layers = layers;
        (self.needed, self.coming) = (Some(NeededRules { fingerprint, content }), None);
        // The server may have gone back to the rules that this client still has.
        if self.reload(&self.rules.clone()).is_err() {
            self.events.push(ReplicaEvent::RulesNeeded { fingerprint });
        }
    }

    /// Takes the first update under `rules`.
    pub(super) fn switch_to(&mut self, rules: Rules, update: Update) -> Result<(), NetError> {
        let ids_changed = rules.names_hash() != self.rules.names_hash();
        if ids_changed {
            self.tell_of_shown_cues(|cue, entity| ReplicaEvent::CueHidden { cue, entity });
        }
        self.events.push(ReplicaEvent::RulesReloaded { ids_changed });
        (self.prediction_rules, self.rules) = (Arc::new(PredictionRules::new(&rules)), rules);
        self.open.iter_mut().for_each(|open| open.is_predicted = false);

        self.events.is_between_ids = ids_changed;
        let outcome = self.take_update(update, true);
        self.events.is_between_ids = false;
        // Reads take each fact to fit the rules.
        outcome.inspect_err(|_| (self.known, self.owned) = Default::default())?;
        if ids_changed {
            self.tell_of_shown_cues(|cue, entity| ReplicaEvent::CueShown { cue, entity });
        }
        Ok(())
    }

    fn tell_of_shown_cues(&mut self, event: impl Fn(modstack::TagId, modstack::Entity) -> ReplicaEvent) {
        for entity in self.known.values().map(|known| known.entity) {
            let view = view_of(&self.known, &self.owned, entity).unwrap_or_default();
            events::shown(&self.rules, view).for_each(|cue| self.events.push(event(cue, entity)));
        }
    }
}
