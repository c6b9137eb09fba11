//! docs/limits.md and docs/determinism.md agree with the code.

use modstack::{Num, limits};

use crate::start;

const LIMITS: &str = include_str!("../../../../docs/limits.md");
const DETERMINISM: &str = include_str!("../../../../docs/determinism.md");

#[test]
fn the_tables_give_every_limit_with_its_value() {
    macro_rules! values {
        ($($name:ident)*) => { vec![$((stringify!($name), limits::$name.to_string())),*] };
    }
    let mut actual = values!(
        FILE_BYTES TABLE_CELLS WORKBOOK_TABS NAME_BYTES NAMES KIND_ATTRIBUTE_PAIRS RELATIONS GROUPS NESTING
        LAYERS PACK_FILES PACK_BYTES INHERITED_VALUES EDITED_ENTRIES
        FORMULA_HEIGHT FORMULA_TERMS EXPANDED_TERMS LOCALS NATIVE_READS MODIFIERS SCOPED TRIGGERS POSITIONS
        HIT_PATHS APPLICATION_EXTRAS SPAWN_BASES ANCESTORS CHAIN INDEPENDENT_STACKS TIME COUNTDOWN HOOK_WRITES SAVE_BYTES RECORDING_BYTES
        FOLLOW_UP_DEPTH FOLLOW_UPS NATIVE_OUTPUTS SHORTEST_PERIOD WORK PILED_INSTANCES
        AFFIXES AFFIX_POOLS SOCKETS LOCAL_STATS TARGETS PREPARED_BY_ABILITY
        VARIABLES PARAMETERS APPLICATION_TABLES REPEATS DICE RISES
        TRACE_LINES TRACE_CHILDREN SAMPLES ESTIMATE_WORK
        DATA_VALUES FIGURES LANGUAGES MESSAGE_BYTES PLACEABLES TOOLTIP_LINES TOOLTIP_WORK
    );
    let declared = include_str!("../../src/limits.rs").matches("pub const ").count();
    assert_eq!(actual.len(), declared, "list each limit here and on the page");

    let row = |line: &'static str| {
        let (name, rest) = line.strip_prefix("| `")?.split_once("` | ")?;
        let value = rest.split_once(" |")?.0.replace(',', "");
        name.starts_with(char::is_uppercase).then_some((name, value))
    };
    let mut stated: Vec<_> = LIMITS.lines().filter_map(row).collect();
    stated.sort();
    actual.sort();
    assert_eq!(stated, actual);
}

#[test]
fn draws_follow_the_stated_formula() {
    fn mix(input: u64) -> u64 {
        let mut z = input.wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }
    assert!(DETERMINISM.contains("mix(mix(seed ^ mix(entity.to_bits())) + n)"));
    let (mut world, names, [hero]) = start(
        "attributes.Roll = 0\nexecutions.Roll = 'target.Roll = random()'\neffects.Roll.execution = 'Roll'",
    );
    for (n, seed) in (0..).zip([0, 0, 7, u64::MAX]) {
        world.set_seed(seed);
        world.apply(names.effect("Roll"), hero).unwrap();
        let draw = mix(mix(seed ^ mix(hero.to_bits())).wrapping_add(n));
        let expected = Num::from_raw(((u128::from(draw) * 1_000_000) >> 64) as i64);
        assert_eq!(world.value(hero, names.id("Roll")).unwrap(), expected);
    }
}
