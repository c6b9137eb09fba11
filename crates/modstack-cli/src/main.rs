//! The `modstack` command: the tools, with no natives or hooks.

fn main() -> std::process::ExitCode {
    modstack_tools::Tools::new().main()
}
