//! The kernels as plain loops, built by the C++ compiler.

#![allow(unsafe_code)]

use std::process::Command;

use libloading::Library;

use super::Device;
use crate::TrainError;

struct Emulation(Library);

pub fn open(source: &str) -> Result<Box<dyn Device>, TrainError> {
    let scratch = tempfile::tempdir().unwrap();
    let [text, library] = ["kernels.cpp", "kernels.so"].map(|name| scratch.path().join(name));
    // A linter needs the whole source too.
    let text = std::env::var_os("KIBITZER_KERNELS").map_or(text, Into::into);
    std::fs::write(&text, [include_str!("kernels/emulation.cu"), source].concat()).unwrap();
    let flags = "-std=c++17 -O1 -shared -fPIC -fwrapv -ffp-contract=off -fno-strict-aliasing \
                 -Wl,-Bsymbolic -Wall -Wextra -Werror -Wno-unknown-pragmas -o";
    let status = Command::new("c++").args(flags.split(' ')).args([&library, &text]).status();
    assert!(status.expect("a C++ compiler").success());
    // SAFETY: the kernels have no start-up code.
    Ok(Box::new(Emulation(unsafe { Library::new(&library) }.unwrap())))
}

impl Emulation {
    fn variable(&mut self, name: &str) -> &mut [u8] {
        // SAFETY: `EXPORTED` gives each variable its size, and no kernel runs during the borrow.
        unsafe {
            let bytes = **self.0.get::<*const u64>(format!("{name}_bytes")).unwrap();
            std::slice::from_raw_parts_mut(*self.0.get::<*mut u8>(name).unwrap(), bytes as usize)
        }
    }
}

impl Device for Emulation {
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), TrainError> {
        self.variable(name).copy_from_slice(bytes);
        Ok(())
    }

    fn read(&mut self, name: &str, bytes: &mut [u8]) -> Result<(), TrainError> {
        bytes.copy_from_slice(self.variable(name));
        Ok(())
    }

    fn launch(&mut self, kernel: &'static str, threads: u32) -> Result<(), TrainError> {
        // SAFETY: `KERNEL` gives each kernel this type.
        unsafe { self.0.get::<extern "C" fn(u32)>(kernel).unwrap()(threads) };
        Ok(())
    }
}
