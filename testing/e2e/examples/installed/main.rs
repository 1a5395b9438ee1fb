//! Tries an installed package, for `cargo xtask try-install` and `cargo xtask windows`.

mod packages;
#[cfg(unix)]
mod wine;

use std::path::Path;

use anyhow::{Result, bail};

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments.as_slice() {
        ["bundle", folder] => packages::bundle(Path::new(folder)).await?,
        ["store", folder] => packages::store(Path::new(folder)).await?,
        ["upgrade", program, installer, arguments @ ..] => {
            packages::upgrade(Path::new(program), installer, arguments).await?
        }
        #[cfg(unix)]
        ["wine", built] => wine::try_program(Path::new(built)).await?,
        _ => bail!("Run this through `cargo xtask try-install` or `cargo xtask windows`."),
    }
    println!("ok: {}", arguments[0]);
    Ok(())
}
