//! The boundary adds no allocation of its own to a fixed world.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use modstack_ffi::*;

#[test]
fn hits_refusals_and_events_allocate_nothing() {
    let content = c"attributes = { Attack = 10 }
        effects.Rage = { duration = 1, stacking = { limit = 1 }, modifiers = [{ attribute = 'Attack', add = 1 }] }";
    let (mut rules, mut world, mut hero) = (null_mut(), null_mut(), Entity::default());
    unsafe {
        let options = WorldOptions { size: size_of::<WorldOptions>() as u32, max_entities: 4, ..zeroed() };
        let mut rage = Application { size: size_of::<Application>() as u32, stacks: 1, ..zeroed() };
        assert_eq!(modstack_rules_parse(content.as_ptr(), &mut rules), Status::Ok);
        assert_eq!(modstack_rules_effect(rules, c"Rage".as_ptr(), &mut rage.effect), Status::Ok);
        assert_eq!(modstack_world_new(rules, &options, &mut world), Status::Ok);
        assert_eq!(modstack_world_spawn(world, KindId::default(), null(), 0, &mut hero), Status::Ok);
        // A thread's first failure may set up the storage for its message.
        assert_eq!(modstack_world_apply(world, null(), hero, null_mut()), Status::NullPointer);

        let (mut event, mut events): (Event, _) = (zeroed(), 0);
        let counted = allocation_counter::measure(|| {
            for _ in 0..100 {
                assert_eq!(modstack_world_apply(world, &rage, hero, null_mut()), Status::Ok);
                assert_eq!(modstack_world_apply(world, &rage, Entity::default(), null_mut()), Status::Stale);
                assert_eq!(modstack_world_advance(world, modstack_num_from_int(1)), Status::Ok);
            }
            while modstack_world_next_event(world, &mut event) == Status::Ok && event.kind != EventKind::None
            {
                events += 1;
            }
        });
        assert_eq!((counted.count_total, events), (0, 200));
        assert_eq!([modstack_world_free(world), modstack_rules_free(rules)], [Status::Ok; 2]);
    }
}
