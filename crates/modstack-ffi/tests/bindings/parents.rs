//! Spawning and importing with parents.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use modstack_ffi::*;

#[test]
fn an_entity_arrives_with_its_parents() {
    let (mut rules, mut world, mut bytes, mut length) = (null_mut(), null_mut(), null_mut(), 0);
    let [mut spawned, mut imported, mut parent] = [Entity::default(); 3];
    unsafe {
        let mut link: ParentLink = zeroed();
        assert_eq!(modstack_rules_parse(c"relations.guild = {}".as_ptr(), &mut rules), Status::Ok);
        assert_eq!(modstack_rules_relation(rules, c"guild".as_ptr(), &mut link.relation), Status::Ok);
        assert_eq!(modstack_world_new(rules, null(), &mut world), Status::Ok);
        let none = KindId::default();
        assert_eq!(modstack_world_spawn(world, none, null(), 0, &mut link.parent), Status::Ok);
        assert_eq!(modstack_world_spawn_linked(world, none, null(), 0, &link, 1, &mut spawned), Status::Ok);
        assert_eq!(modstack_world_export(world, spawned, &mut bytes, &mut length), Status::Ok);
        let status =
            modstack_world_import_linked(world, bytes, length, &link, 1, 0, &mut imported, null_mut());
        assert_eq!(status, Status::Ok);
        for child in [spawned, imported] {
            assert_eq!(modstack_world_parent(world, child, link.relation, &mut parent), Status::Ok);
            assert_eq!(parent, link.parent);
        }
        let status = modstack_world_spawn_linked(world, none, null(), 0, null(), 1, &mut spawned);
        assert_eq!(status, Status::NullPointer);
        modstack_bytes_free(bytes, length);
        assert_eq!([modstack_world_free(world), modstack_rules_free(rules)], [Status::Ok; 2]);
    }
}
