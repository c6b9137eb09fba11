//! A content file is refused with a report that can be printed, or gives rules that can be played.
#![no_main]

use modstack::{AbilityId, Content, EffectId, ItemId};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Content::new().file("content.toml", bytes).check() {
        Ok(checked) => {
            let rules = checked.rules();
            checked.warnings().iter().for_each(|warning| drop(warning.to_string()));
            rules.ids().for_each(|effect| drop(rules.effect_tooltip(effect).unwrap().to_string()));
            rules.ids().for_each(|item| drop(rules.item_tooltip(item).unwrap().to_string()));
            rules.ids::<EffectId>().for_each(|effect| drop(rules.describe(effect).unwrap().to_string()));
            rules.ids::<AbilityId>().for_each(|ability| drop(rules.describe(ability).unwrap().to_string()));
            rules.ids::<ItemId>().for_each(|item| drop(rules.describe(item).unwrap().to_string()));
            modstack_fuzz::try_out(rules);
        }
        Err(error) => assert!(error.to_string().contains("content.toml")),
    }
});
