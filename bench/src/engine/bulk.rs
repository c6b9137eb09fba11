//! Calls that take many entities, and reads from several threads.

use std::hint::black_box;

use modstack::{Application, Entity, Num, PreparedHandle, Spawn, World};

use super::{Crowd, drain, millionths, rules, sweep};
use crate::allocator;
use crate::job::{self, ENTITIES};
use crate::measure::Runner;

fn filling(fill: impl Fn(&Crowd, &mut [Num]) + 'static) -> Runner {
    let (crowd, mut values) = (Crowd::new(&Crowd::rules(), ENTITIES), vec![Num::ZERO; ENTITIES]);
    Runner::metered(ENTITIES, move |rounds, meter| {
        values.fill(Num::ZERO);
        meter.time(|| (0..rounds).for_each(|_| fill(black_box(&crowd), black_box(&mut values))));
        assert_eq!(values.iter().sum::<Num>(), Num::from_int(job::read_total()));
    })
}

/// Fills a slice with one call.
pub fn values() -> Runner {
    filling(|crowd, values| crowd.world.values(&crowd.entities, crowd.power, values).unwrap())
}

/// Fills it with a call for each entity.
pub fn value_loop() -> Runner {
    filling(|crowd, values| {
        for (&entity, value) in crowd.entities.iter().zip(values) {
            *value = crowd.world.value(entity, crowd.power).unwrap();
        }
    })
}

fn blasting(launch: impl Fn(&mut World, PreparedHandle, &[Entity]) + 'static) -> Runner {
    let rules = rules(
        &[
            "Attack = 2",
            "Defense = 100",
            &format!("Health = {{ pool = true, max = {} }}", job::LASTING_HEALTH),
        ],
        "[effects.Blast]
        modifiers = [{ attribute = 'Health', add = '-snapshot(source.Attack) * 100 / (100 + Defense)' }]",
    );
    let (mut world, health) = (World::new(&rules).unwrap(), rules.attribute("Health").unwrap());
    let targets: Vec<_> = (0..job::BATCH).map(|_| world.spawn(Spawn::any()).unwrap()).collect();
    let caster = world.spawn(Spawn::any()).unwrap();
    let blast = world.prepare(Application::of(rules.effect("Blast").unwrap()).source(caster)).unwrap();
    let mut left = job::LASTING_HEALTH;
    Runner::metered(targets.len(), move |rounds, meter| {
        meter.time(|| {
            for _ in 0..rounds {
                launch(&mut world, blast, &targets);
                drain(&mut world);
            }
        });
        left -= rounds as i32;
        assert!(targets.iter().all(|&target| world.value(target, health).unwrap() == Num::from(left)));
    })
}

/// Launches a prepared effect at many targets with one call.
pub fn launch_all() -> Runner {
    blasting(|world, blast, targets| {
        world.launch_all(blast, targets, |_, result| assert!(result.is_ok())).unwrap()
    })
}

/// Launches it with a call for each.
pub fn launch_loop() -> Runner {
    blasting(|world, blast, targets| {
        targets.iter().for_each(|&target| assert!(world.launch(blast, target).is_ok()))
    })
}

/// Shares the sweeps of `read` among threads that borrow one world.
pub fn threads(threads: usize) -> Runner {
    // Enough that starting the threads is a small part.
    const SWEEPS: usize = 400;
    let Crowd { world, entities, power } = Crowd::new(&Crowd::rules(), ENTITIES);
    let total = millionths(job::read_total());
    Runner::metered(SWEEPS * ENTITIES, move |rounds, meter| {
        let read = || {
            let before = allocator::allocations();
            (0..rounds * SWEEPS / threads).for_each(|_| assert_eq!(sweep(&world, &entities, power), total));
            allocator::allocations() - before
        };
        meter.time_threads(|| {
            std::thread::scope(|scope| {
                let others: Vec<_> = (1..threads).map(|_| scope.spawn(read)).collect();
                read() + others.into_iter().map(|other| other.join().unwrap()).sum::<u64>()
            })
        });
    })
}
