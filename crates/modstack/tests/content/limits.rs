//! Content at each limit loads, and content past it is refused.

use modstack::{Content, Rules, limits};

use crate::{errors_of, with_common};

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[track_caller]
fn assert_limit(limit: usize, content: impl Fn(usize) -> String) {
    with_common(&content(limit)).compile().unwrap();
    let errors = errors_of(&with_common(&content(limit + 1)));
    assert!(matches!(&errors[..], [only] if only.message().contains(&limit.to_string())), "{errors:?}");
}

#[test]
fn lists() {
    for (limit, start, entry) in [
        (limits::MODIFIERS, "[effects.E]\nmodifiers", "{ attribute = 'Attack', add = 1 },"),
        (limits::MODIFIERS, "[items.I]\nslot = 'Hand'\nstats", "{ attribute = 'Attack', add = [1, 2] },"),
        (limits::SCOPED, "[effects.E]\nexecution = 'Hit'\nscoped", "{ read = 'source.Attack', add = 1 },"),
        (
            limits::TRIGGERS,
            "[effects.E]\nduration = 1\ntriggers",
            "{ on = 'rise', when = true, apply = 'Zap' },",
        ),
        (limits::NATIVE_READS, "[executions.X]\nnative = true\nreads", "'Attack',"),
    ] {
        assert_limit(limit, |count| format!("{start} = [{}]", entry.repeat(count)));
    }
}

#[test]
fn tables() {
    assert_limit(limits::RELATIONS, |count| repeated(count - 1, |n| format!("[relations.r{n}]\n")));
    assert_limit(limits::INDEPENDENT_STACKS as usize, |count| {
        format!("[effects.E]\nduration = 1\nstacking = {{ duration = 'independent', limit = {count} }}")
    });
    let square = repeated(4_100, |n| format!("attributes.A{n} = 1\nkinds.k{n} = {{}}\n"));
    assert!(errors_of(&with_common(&square))[0].message().contains("kinds when it has 4104 attributes"));
}

#[test]
fn a_file() {
    let errors = errors_of(&Content::new().file("a.toml", vec![b' '; limits::FILE_BYTES + 1]));
    assert!(errors[0].message().contains("at most 64 MiB"));
}

#[test]
fn paths_to_a_hit_gated_modifier() {
    let doubling = repeated(20, |n| format!("A{} = 'A{n} + A{n}'\n", n + 1));
    let gated =
        "[effects.E]\nduration = 1\nmodifiers = [{ attribute = 'A0', add = 1, when = 'hit.has(State)' }]";
    let errors = errors_of(&with_common(&format!("[attributes]\nA0 = 1\n{doubling}{gated}")));
    assert!(errors[0].message().contains("too costly to read during a hit"));
}

#[test]
fn depth_does_not_overflow_the_stack() {
    let deep = 100_000;
    for text in [
        format!("tags = {}", "[".repeat(deep)),
        format!("attributes = {}", "{ a = ".repeat(deep)),
        format!("[attributes]\n{}A = 1", "A.".repeat(deep)),
        format!("[effects.{}A]", "A.".repeat(deep)),
        format!("[attributes]\nA = {}1{}", format!("{{ {}A = ", "A.".repeat(70)).repeat(70), " }".repeat(70)),
    ] {
        assert!(Rules::parse(&text).unwrap_err().to_string().contains("may nest 64 deep"));
    }
    let chain = repeated(10_000, |n| format!("kinds.k{n}.extends = 'k{}'\n", n + 1));
    assert!(Rules::parse(&format!("{chain}kinds.k10000 = {{}}")).unwrap().kind("k0").is_ok());
}
