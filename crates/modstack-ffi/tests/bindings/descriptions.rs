//! Tooltips for players.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};
use std::slice::from_raw_parts;

use modstack::num;
use modstack_ffi::*;

unsafe fn read<'a>(text: *const c_char) -> &'a str {
    unsafe { CStr::from_ptr(text).to_str().unwrap() }
}

#[test]
fn a_tooltip_has_its_text_its_phrases_and_its_data() {
    let content = c"
        attributes = { Power = 4, Mana = { pool = true, max = 50 } }
        abilities.Lob = { cost = { Mana = 'Power * level' }, cooldown = 2, data = { icon = 'lob', range = 7 } }";
    let (mut rules, mut world, mut tooltip) = (null_mut(), null_mut(), null_mut());
    let (mut lob, mut user) = (AbilityId::default(), Entity::default());
    unsafe {
        assert_eq!(modstack_rules_parse(content.as_ptr(), &mut rules), Status::Ok);
        assert_eq!(modstack_rules_ability(rules, c"Lob".as_ptr(), &mut lob), Status::Ok);
        assert_eq!(modstack_world_new(rules, null(), &mut world), Status::Ok);
        assert_eq!(modstack_world_spawn(world, KindId::default(), null(), 0, &mut user), Status::Ok);
        let nothing =
            Topic { size: size_of::<Topic>() as u32, table: Table::Abilities as u32, ..Topic::default() };
        let topic = Topic { id: lob.bits, by: user, level: num!(3).into(), has_level: 1, ..nothing };
        assert_eq!(modstack_world_describe(world, &nothing, null(), &mut tooltip), Status::Invalid);
        assert_eq!(modstack_world_describe(world, &topic, null(), null_mut()), Status::NullPointer);
        assert_eq!(modstack_rules_describe(rules, &topic, null(), &mut tooltip), Status::Invalid);
        assert_eq!(modstack_world_describe(world, &topic, c"de".as_ptr(), &mut tooltip), Status::Ok);
        assert_eq!([modstack_world_free(world), modstack_rules_free(rules)], [Status::Ok; 2]);

        let shown = &*tooltip;
        assert_eq!(read(shown.text), "Lob\n  Level 3\n  Costs 12 Mana\n  Cooldown: 2");
        let cost = &*from_raw_parts(shown.lines, shown.line_count)[1].phrases;
        let value = |name| {
            from_raw_parts(cost.values, cost.value_count).iter().find(|it| read(it.name) == name).unwrap()
        };
        assert_eq!((read(cost.key), value("amount").max.into()), ("cost", num!(12)));
        assert_eq!(read((*value("attribute").phrase).key), "attribute-Mana");
        let [icon, range] = from_raw_parts(shown.data, shown.data_count) else { panic!("it has two values") };
        assert_eq!((read(icon.text), read(range.name), range.min.into()), ("lob", "range", num!(7)));
        assert_eq!(modstack_description_free(tooltip), Status::Ok);
    }
}
