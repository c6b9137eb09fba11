//! The best loadouts for an entity, at the end of a take.

use modstack::Num;
use serde::Deserialize;
use serde_json::{Value, json};

use super::take::Take;
use crate::best::{Search, Stock};
use crate::output::Outcome;

/// Few enough that the page can wait for them.
const TRIES: u64 = 200_000;

#[derive(Deserialize)]
pub struct BestRequest {
    entity: String,
    maximise: String,
    keep: Option<String>,
    owned: bool,
}

pub fn find(take: &Take, request: BestRequest) -> Outcome<Value> {
    let search = Search {
        wearer: &request.entity,
        maximise: &request.maximise,
        keep: request.keep.as_slice(),
        stock: if request.owned { Stock::Owned } else { Stock::Content { quality: Num::ONE } },
        tries: TRIES,
        seed: 0,
        top: 3,
    };
    Ok(json!(search.run(&take.at(usize::MAX)?, &())?))
}
