//! Casts, several targets and timed events.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use modstack::num;
use modstack_ffi::*;

const CONTENT: &std::ffi::CStr = c"
    attributes.Mana = { pool = true, max = 50 }
    effects = { Aiming.duration = 2, Bolt.modifiers = [{ attribute = 'Mana', add = 'arg(Size)' }] }
    abilities.Lob = { cast = 'Aiming', cost = { Mana = 5 }, charges = 3, cooldown = 9, args = { Size = 4 }, prepare = ['Bolt'] }
";

#[test]
fn a_cast_shows_on_its_button_and_its_events_have_their_times() {
    let (mut rules, mut world, mut lob, mut count) = (null_mut(), null_mut(), AbilityId::default(), 0);
    let (mut all, none) = ([Entity::default(); 3], Entity::default());
    unsafe {
        assert_eq!(modstack_rules_parse(CONTENT.as_ptr(), &mut rules), Status::Ok);
        assert_eq!(modstack_rules_ability(rules, c"Lob".as_ptr(), &mut lob), Status::Ok);
        assert_eq!(modstack_world_new(rules, null(), &mut world), Status::Ok);
        for entity in &mut all {
            assert_eq!(modstack_world_spawn(world, KindId::default(), null(), 0, entity), Status::Ok);
        }
        let (user, crowd) = (all[0], vec![all[1]; 5_000]);
        assert_eq!(
            modstack_world_use_ability_on(world, user, lob, crowd.as_ptr(), crowd.len(), 0),
            Status::Capacity
        );
        assert_eq!(modstack_world_use_ability_on(world, user, lob, all[1..].as_ptr(), 2, 7), Status::Ok);

        let (mut button, mut cost): (FullAbilityStatus, AbilityCost) = zeroed();
        assert_eq!(modstack_world_full_ability_status(world, user, lob, none, &mut button), Status::Ok);
        assert_eq!((button.charges, button.max_charges, button.cast.context), (2, 3, 7));
        assert_eq!(
            modstack_world_ability_costs(world, user, lob, none, &mut cost, 1, &mut count),
            Status::Ok
        );
        assert_eq!((count, cost.amount.into()), (1, num!(5)));

        assert_eq!(modstack_world_advance(world, num!(10).into()), Status::Ok);
        let (mut event, mut told): (Event, Vec<(EventKind, modstack::Num)>) = (zeroed(), Vec::new());
        while modstack_world_next_event(world, &mut event) == Status::Ok && event.kind != EventKind::None {
            told.push((event.kind, event.time.into()));
            if event.kind == EventKind::EffectPrepared {
                assert_eq!((event.target, event.context), (all[1], 7));
                assert_eq!(modstack_world_release(world, event.prepared), Status::Ok);
            }
        }
        for expected in [
            (EventKind::AbilityArg, num!(0)),
            (EventKind::EffectPrepared, num!(2)),
            (EventKind::ChargeRegained, num!(9)),
        ] {
            assert!(told.contains(&expected), "{expected:?} is not in {told:?}");
        }
        assert_eq!([modstack_world_free(world), modstack_rules_free(rules)], [Status::Ok; 2]);
    }
}
