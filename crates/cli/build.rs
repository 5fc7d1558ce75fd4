//! Embeds the network that `KIBITZER_EVALFILE` names, if it names one.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=KIBITZER_EVALFILE");
    let expression = match env::var("KIBITZER_EVALFILE") {
        Ok(path) if !path.is_empty() => format!("Some(include_bytes!({path:?}))"),
        Err(error @ env::VarError::NotUnicode(_)) => return Err(io::Error::other(error)),
        _ => "None".to_owned(),
    };
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("embedded_network.rs"), expression)
}
