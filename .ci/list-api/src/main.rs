//! Prints a crate's public items, given the path of its rustdoc JSON.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a crate's rustdoc JSON")?;
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    print!("{api}");
    Ok(())
}
