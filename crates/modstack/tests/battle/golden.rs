//! The digests that every platform must arrive at.

use modstack::{Error, Event, Misfits, Snapshot, World};

use super::chaos::Chaos;

/// Wider than 32 bits, so that a platform which cut it short would show.
pub const SEED: u64 = 0x5eed_0000_0001;

/// FNV-1a.
struct Digest(u64);

impl Digest {
    const NEW: Digest = Digest(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn add_events_and_values(&mut self, world: &mut World) {
        for event in world.drain_events() {
            // The digest outlasts the fields that events gain.
            let newer = if let Event::AbilityUsed { .. } = event { ", context: 0" } else { "" };
            self.add(format!("{event:?}").replace(newer, "").as_bytes());
        }
        for entity in world.entities() {
            for attribute in world.rules().ids() {
                self.add(&world.value(entity, attribute).unwrap().raw().to_le_bytes());
            }
        }
    }
}

/// Plays the scripted battle, then a seeded brawl with rewinds and loads. The result is the text of golden.txt.
pub fn report() -> Result<String, Error> {
    let rules = super::rules();
    let mut world = super::builder(&rules).seed(SEED).trace(true).build()?;
    let (mut history, mut chaos, mut snapshot) = (Digest::NEW, Chaos::new(1, 7), Snapshot::default());
    super::script::fight(&mut world, |world| history.add_events_and_values(world))?;
    for _ in 0..20 {
        world.snapshot(&mut snapshot);
        (0..10).for_each(|_| _ = chaos.step(&mut world));
        world.restore(&snapshot)?;
        (0..100).for_each(|_| _ = chaos.step(&mut world));
        history.add_events_and_values(&mut world);
        history.add(&world.state_hash().to_le_bytes());
        world.load(&world.save(), Misfits::Refuse)?;
    }
    let mut save = Digest::NEW;
    save.add(&world.save());
    let lines = [
        ("rules", rules.fingerprint()),
        ("state", world.state_hash()),
        ("save", save.0),
        ("history", history.0),
    ];
    Ok(lines.map(|(name, hash)| format!("{name:8}{hash:016x}\n")).concat())
}
