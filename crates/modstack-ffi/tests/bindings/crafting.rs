//! Levels, affixes and sockets.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use modstack::num;
use modstack_ffi::*;

const CONTENT: &std::ffi::CStr = c"
    attributes.Harm = 0
    slots = { Hand = 1, Gem = 0 }
    affixes.Honed = { pool = 'Prefix', stats = [{ attribute = 'Harm', add = [1, 9] }] }
    items.Axe = { slot = 'Hand', affixes.Prefix = 1, sockets.Gem = 2 }
    items.Ruby = { slot = 'Gem', stats = [{ attribute = 'Harm', add = '10 * level' }] }
";

#[track_caller]
fn ok(status: Status) {
    assert_eq!(status, Status::Ok);
}

#[test]
fn a_copy_is_crafted_listed_and_sent_on() {
    let (mut rules, mut world, mut count) = (null_mut(), null_mut(), 0);
    let (mut hero, mut harm, mut honed, mut pool, mut drawn) = Default::default();
    let (mut axe_id, mut ruby_id, mut axe, mut ruby, mut sent) = Default::default();
    unsafe {
        ok(modstack_rules_parse(CONTENT.as_ptr(), &mut rules));
        ok(modstack_rules_attribute(rules, c"Harm".as_ptr(), &mut harm));
        ok(modstack_rules_affix(rules, c"Honed".as_ptr(), &mut honed));
        ok(modstack_rules_affix_pool(rules, c"Prefix".as_ptr(), &mut pool));
        ok(modstack_rules_item(rules, c"Axe".as_ptr(), &mut axe_id));
        ok(modstack_rules_item(rules, c"Ruby".as_ptr(), &mut ruby_id));
        ok(modstack_world_new(rules, null(), &mut world));
        ok(modstack_world_spawn(world, KindId::default(), null(), 0, &mut hero));

        let (none, level) = ([AffixCount { pool, count: 0, padding: 0 }; 33], num!(2).into());
        ok(modstack_world_give_item(world, axe_id, hero, level, null(), 0, none.as_ptr(), 1, &mut axe));
        ok(modstack_world_give_item(world, ruby_id, hero, level, null(), 0, null(), 0, &mut ruby));
        ok(modstack_world_add_affix(world, axe, honed, &num!(7).into(), 1));
        assert_eq!(modstack_world_add_random_affix(world, axe, pool, null_mut()), Status::Requirement);
        assert_eq!(modstack_world_reroll_item(world, axe, none.as_ptr(), 33), Status::Capacity);
        ok(modstack_world_socket_at(world, ruby, axe, 1, null_mut()));
        ok(modstack_world_equip(world, axe, null_mut()));
        ok(modstack_world_upgrade_item(world, ruby, num!(3).into()));
        let (mut number, mut copy): (Num, ItemCopy) = zeroed();
        ok(modstack_world_value(world, hero, harm, &mut number));
        assert_eq!(num!(37), number.into());
        ok(modstack_world_item(world, ruby, &mut copy));
        assert_eq!((copy.level.into(), copy.host, copy.position, copy.is_equipped), (num!(3), axe, 1, 0));

        let (mut event, mut told): (Event, _) = (zeroed(), Vec::new());
        while modstack_world_next_event(world, &mut event) == Status::Ok && event.kind != EventKind::None {
            told.push((event.kind, event.item, event.affix, event.context));
        }
        assert!(told.contains(&(EventKind::AffixAdded, axe, honed, 0)), "{told:?}");
        assert!(told.contains(&(EventKind::Socketed, ruby, AffixId::default(), axe.bits)), "{told:?}");

        let (mut bytes, mut length, mut sockets) = (null_mut(), 0, [ItemSocket::default(); 2]);
        ok(modstack_world_export_item(world, axe, &mut bytes, &mut length));
        ok(modstack_world_import_item(
            world,
            bytes,
            length,
            hero,
            Misfits::Refuse as u32,
            &mut sent,
            null_mut(),
        ));
        modstack_bytes_free(bytes, length);
        ok(modstack_world_affix_rolls(world, sent, honed, &mut number, 1, &mut count));
        assert_eq!((count, number.into()), (1, num!(7)));
        ok(modstack_world_item_sockets(world, sent, sockets.as_mut_ptr(), 2, &mut count));
        assert_eq!((count, sockets.map(|socket| socket.item.bits != 0)), (2, [false, true]));

        ok(modstack_world_remove_affix(world, sent, honed));
        ok(modstack_world_add_random_affix(world, sent, pool, &mut drawn));
        assert_eq!(drawn, honed);
        ok(modstack_world_reroll_stats(world, sent));
        ok(modstack_world_reroll_item(world, sent, none.as_ptr(), 1));
        ok(modstack_world_item_affixes(world, sent, &mut drawn, 1, &mut count));
        assert_eq!(count, 0);
        assert_eq!([modstack_world_free(world), modstack_rules_free(rules)], [Status::Ok; 2]);
    }
}
