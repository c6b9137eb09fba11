//! Says where the plugin's source is.
//!
//! `shared` is a link to `bevy_modstack`'s source, which `cargo package` turns into a folder. Git on Windows turns it
//! into a text file, so a checkout never goes through it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    if std::fs::symlink_metadata("shared").is_ok_and(|shared| shared.is_dir()) {
        println!("cargo::rustc-cfg=packaged");
    }
}
