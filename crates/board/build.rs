//! Writes the PEXT attack table, which is too large to compute quickly as a constant.

use std::{env, error::Error, fs, path::PathBuf};

#[path = "src/attacks/rays.rs"]
mod rays;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/attacks/rays.rs");
    let mut table = Vec::new();
    for directions in [rays::DIAGONAL, rays::STRAIGHT] {
        for square in 0..64 {
            let mask = rays::blocker_mask(square, &directions);
            // Subsets come in rising order, which is the order of their PEXT indices.
            let mut blockers = 0;
            loop {
                table.extend(rays::walk(square, &directions, blockers).to_le_bytes());
                blockers = blockers.wrapping_sub(mask) & mask;
                if blockers == 0 {
                    break;
                }
            }
        }
    }
    let directory = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(fs::write(directory.join("pext.bin"), table)?)
}
