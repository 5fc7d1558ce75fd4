//! An NVIDIA GPU. Its driver and compiler are looked for when it is opened.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::CString;
use std::sync::Arc;

use cudarc::driver::{
    self, CudaContext, CudaFunction, CudaModule, CudaStream, DriverError, LaunchConfig,
    PushKernelArg,
};
use cudarc::nvrtc::{Ptx, result, sys};

use super::Device;
use crate::TrainError;

const THREADS_PER_BLOCK: u32 = 128;
/// The least compute capability that NVRTC 13 compiles for.
const OLDEST: (i32, i32) = (7, 5);

struct Cuda {
    module: Arc<CudaModule>,
    stream: Arc<CudaStream>,
    kernels: HashMap<&'static str, CudaFunction>,
}

pub fn open(source: &str) -> Result<Box<dyn Device>, TrainError> {
    // SAFETY: this loads NVIDIA's own libraries, whose start-up code asks nothing of the caller.
    if !unsafe { driver::sys::is_culib_present() && sys::is_culib_present() } {
        return Err(TrainError::Gpu(
            "NVIDIA's driver or its NVRTC library is not installed".into(),
        ));
    }
    let context = CudaContext::new(0).map_err(failed)?;
    let (major, minor) = context.compute_capability().map_err(failed)?;
    if (major, minor) < OLDEST {
        let (least_major, least_minor) = OLDEST;
        return Err(TrainError::Gpu(format!(
            "its compute capability is {major}.{minor}, and CUDA 13 needs {least_major}.{least_minor}"
        )));
    }
    let cubin = compile(source, &format!("sm_{major}{minor}")).map_err(TrainError::Gpu)?;
    let module = context.load_module(Ptx::from_binary(cubin)).map_err(failed)?;
    Ok(Box::new(Cuda { module, stream: context.default_stream(), kernels: HashMap::new() }))
}

/// Machine code for one kind of GPU. A driver refuses PTX from an NVRTC that is newer than itself,
/// but takes a CUBIN of the same major version.
fn compile(source: &str, architecture: &str) -> Result<Vec<u8>, String> {
    let source = CString::new(source).map_err(|error| error.to_string())?;
    let program = result::create_program(&source, None).map_err(|error| error.to_string())?;
    // A product that is fused with a sum unasked would round differently.
    let options = [&format!("--gpu-architecture={architecture}"), "--std=c++17", "--fmad=false"];
    // SAFETY: the program is alive until the last call, and the buffer has the size that NVRTC named.
    unsafe {
        let cubin = result::compile_program(program, &options).and_then(|()| {
            let mut size = 0;
            sys::nvrtcGetCUBINSize(program, &mut size).result()?;
            let mut cubin = vec![0_u8; size];
            sys::nvrtcGetCUBIN(program, cubin.as_mut_ptr().cast()).result().map(|()| cubin)
        });
        let log = result::get_program_log(program).unwrap_or_default();
        let _ = result::destroy_program(program);
        let log = String::from_utf8_lossy(bytemuck::cast_slice(&log));
        cubin.map_err(|error| format!("{error}: {}", log.trim_end_matches(['\0', '\n'])))
    }
}

fn failed(error: DriverError) -> TrainError {
    TrainError::Gpu(error.to_string())
}

impl Device for Cuda {
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), TrainError> {
        let mut variable = self.module.get_global(name, &self.stream).map_err(failed)?;
        self.stream.memcpy_htod(bytes, &mut variable).map_err(failed)
    }

    fn read(&mut self, name: &str, bytes: &mut [u8]) -> Result<(), TrainError> {
        let variable = self.module.get_global(name, &self.stream).map_err(failed)?;
        self.stream.memcpy_dtoh(&variable, bytes).map_err(failed)?;
        self.stream.synchronize().map_err(failed)
    }

    fn launch(&mut self, kernel: &'static str, threads: u32) -> Result<(), TrainError> {
        let kernel = match self.kernels.entry(kernel) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.module.load_function(kernel).map_err(failed)?),
        };
        let config = LaunchConfig {
            grid_dim: (threads.div_ceil(THREADS_PER_BLOCK), 1, 1),
            block_dim: (THREADS_PER_BLOCK, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: every kernel takes this one argument, and has the address of no memory of ours.
        unsafe { self.stream.launch_builder(kernel).arg(&threads).launch(config) }
            .map_err(failed)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::source::{self, Shape};
    use super::{OLDEST, compile};
    use crate::trainer::weights::Weights;
    use crate::{Kings, Settings};

    #[test]
    #[ignore = "needs NVRTC 13 on the library path, but no GPU"]
    fn the_kernels_compile_to_a_cubin_for_the_oldest_gpu() {
        let mut settings = Settings::new(128, 1);
        settings.kings = Kings::ZonesAndThreats;
        let weights = Weights::random(settings.width, settings.kings, 0);
        let source = source::of(&Shape::new(&settings, None), &settings, &weights);
        let cubin = compile(&source, &format!("sm_{}{}", OLDEST.0, OLDEST.1)).unwrap();
        assert!(cubin.starts_with(b"\x7fELF"));
        assert!(compile(&source, "sm_72").unwrap_err().contains("architecture"));
    }
}
