//! The world as a whole: its time, its events, its saves and its recordings.

use modstack::*;

use crate::arguments::{Bytes, Pairs};
use crate::error::{Error, Result};
use crate::results::record;
use crate::{Value, event_as_value};

/// How many timers fire before the host is asked whether to stop.
const TIMERS_AT_ONCE: u64 = 256;

calls! {
    World { world, should_stop }
    now() => world.now();
    next_timer() => world.next_timer();
    advance(time: Num) => advance_until(world.now() + time, u64::MAX, world, should_stop)?;
    advance_until(time: Num, timer_limit: Option<u64>) => {
        advance_until(time, timer_limit.unwrap_or(u64::MAX), world, should_stop)?
    };
    drain_events() => {
        let rules = world.rules().clone();
        let events = world.drain_timed_events().map(|(time, event)| event_as_value(time, &event, &rules));
        Value::List(events.collect::<Result<_>>()?)
    };

    set_seed(seed: u64) => world.set_seed(seed);
    state_hash() => world.state_hash();
    save() => Value::Bytes(world.save());
    load(save: Bytes, drop_misfits: Option<bool>) => world.load(&save.0, misfits(drop_misfits))?;

    export_entity(entity: Entity) => Value::Bytes(world.export(entity)?);
    import_entity(export: Bytes, parents: Pairs<RelationId, Entity>, drop_misfits: Option<bool>) => {
        let (entity, report) = world.import_linked(&export.0, &parents.0, misfits(drop_misfits))?;
        record!(world.rules(); handle: entity, misfits: report)
    };
    export_item(item: ItemHandle) => Value::Bytes(world.export_item(item)?);
    import_item(export: Bytes, owner: Entity, drop_misfits: Option<bool>) => {
        let (item, report) = world.import_item(&export.0, owner, misfits(drop_misfits))?;
        record!(world.rules(); handle: item, misfits: report)
    };

    start_recording(hash_every: Option<u32>) => world.start_recording(hash_every.unwrap_or(1));
    stop_recording() => world.stop_recording().map(Value::Bytes);
    replay(recording: Bytes) => Replay::from_bytes(&recording.0)?.run(world)?;
}

fn misfits(drop_misfits: Option<bool>) -> Misfits {
    if drop_misfits == Some(true) { Misfits::Drop } else { Misfits::Refuse }
}

fn advance_until(
    time: Num,
    mut left: u64,
    world: &mut World,
    should_stop: &mut dyn FnMut() -> bool,
) -> Result<()> {
    loop {
        let (fired, batch) = (world.timers_fired(), left.min(TIMERS_AT_ONCE));
        left -= batch;
        match world.advance_until(time, batch) {
            Err(error) if error.kind() == ErrorKind::Capacity && left > 0 && world.timers_fired() > fired => {
            }
            outcome => return Ok(outcome?),
        }
        if should_stop() {
            return Err(Error::Stopped);
        }
    }
}
