//! The index from an origin to all that carry it.

use super::{Sizes, Soundness, ensure};
use crate::index::*;
use crate::store::{Arena, Links, List, Map, linked, rewind_fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OriginKey {
    pub tag: TagIx,
    pub number: u64,
}

/// What can carry an origin and expire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Carrier {
    Instance(InstanceIx),
    Added(AddedIx),
}

#[derive(Clone, Copy, Debug)]
struct Claim {
    origin: OriginKey,
    carrier: Carrier,
    links: Links<ClaimIx>,
}

linked!(Claim, ClaimIx);

#[derive(Debug)]
pub(crate) struct Origins {
    claims: Arena<ClaimIx, Claim>,
    /// The claims of each origin, and how many there are.
    by_origin: Map<OriginKey, (List<ClaimIx>, u32)>,
}

rewind_fields!(Origins { claims, by_origin });

impl Origins {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { claims: Arena::new(sizes.details), by_origin: Map::new(sizes.details) }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.claims.has_room(more)
    }

    pub(super) fn claim(&mut self, origin: OriginKey, carrier: Carrier) -> ClaimIx {
        let claim = self.claims.insert(Claim { origin, carrier, links: Links::default() });
        let (mut claims, count) = self.by_origin.get(origin).unwrap_or_default();
        claims.push_back(&mut self.claims, claim);
        self.by_origin.set(origin, (claims, count + 1));
        claim
    }

    pub(super) fn release(&mut self, claim: ClaimIx) {
        let origin = self.claims[claim].origin;
        if let Some((mut claims, count)) = self.by_origin.remove(origin).filter(|&(_, count)| count > 1) {
            claims.remove(&mut self.claims, claim);
            self.by_origin.set(origin, (claims, count - 1));
        }
        self.claims.free(claim);
    }

    #[inline]
    pub(super) fn of(&self, claim: Option<ClaimIx>) -> Option<OriginKey> {
        claim.map(|claim| self.claims[claim].origin)
    }

    pub fn count_carrying(&self, origin: OriginKey) -> u32 {
        self.by_origin.get(origin).map_or(0, |(_, count)| count)
    }

    /// An instance comes once for each of its batches that carries it.
    pub fn carriers(&self, origin: OriginKey) -> impl Iterator<Item = Carrier> {
        let (claims, _) = self.by_origin.get(origin).unwrap_or_default();
        claims.iter(&self.claims).map(|(_, claim)| claim.carrier)
    }

    /// Checks that these are all the claims, and that each can be found by its origin.
    pub(super) fn validate(&self, claims: impl Iterator<Item = (ClaimIx, Carrier)>) -> Soundness {
        let (mut count, mut listed) = (0, 0);
        for (index, carrier) in claims {
            let claim = &self.claims[index];
            let (list, length) = self.by_origin.get(claim.origin).unwrap_or_default();
            ensure(claim.carrier == carrier, "an origin is listed for the wrong carrier")?;
            if list.first() == Some(index) {
                let is_whole =
                    list.is_sound(&self.claims) && list.iter(&self.claims).count() == length as usize;
                ensure(is_whole, "an origin's list is broken")?;
                listed += length;
            }
            count += 1;
        }
        ensure(count == self.claims.occupied() && listed == count, "an origin's entry is lost")
    }
}
