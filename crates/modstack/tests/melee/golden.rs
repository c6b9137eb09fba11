//! The digests that every platform must arrive at.

use modstack::{Error, Misfits, World};

use crate::melee::{self, Melee};

/// The result is the text of golden.txt.
pub fn report() -> Result<String, Error> {
    let rules = melee::rules();
    let (mut world, mut melee, mut history) =
        (World::builder(&rules).seed(0x5eed_0000_0002).build()?, Melee(1), 0_u64);
    for step in 0..2_000 {
        _ = world.execute(&melee.command(&world));
        history = history.rotate_left(7) ^ world.state_hash() ^ world.drain_events().count() as u64;
        if step % 100 == 0 {
            world.load(&world.save(), Misfits::Refuse)?;
        }
    }
    let lines = [("rules", rules.fingerprint()), ("state", world.state_hash()), ("history", history)];
    Ok(lines.map(|(name, hash)| format!("melee {name:8}{hash:016x}\n")).concat())
}
