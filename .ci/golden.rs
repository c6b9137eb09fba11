//! Prints the golden battles' hashes. `targets` compiles it with `rustc` for each platform.

#[path = "../crates/modstack/tests/battle/mod.rs"]
mod battle;
#[path = "../crates/modstack/tests/melee/mod.rs"]
mod melee;
#[path = "../crates/modstack/tests/melee/golden.rs"]
mod melee_golden;

/// Bare WebAssembly has no standard output, so golden.mjs takes the text byte by byte.
#[cfg(target_arch = "wasm32")]
fn print(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put(byte: u32);
    }
    text.bytes().for_each(|byte| put(byte.into()));
}

#[cfg(not(target_arch = "wasm32"))]
fn print(text: &str) {
    print!("{text}");
}

fn main() {
    print(&battle::golden::report().unwrap());
    print(&melee_golden::report().unwrap());
}
