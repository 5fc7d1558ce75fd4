//! An NVIDIA GPU. Its driver and compiler are looked for when it is opened.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use cudarc::driver::{
    self, CudaContext, CudaFunction, CudaModule, CudaStream, DriverError, LaunchConfig,
    PushKernelArg,
};
use cudarc::nvrtc::{self, CompileOptions};

use super::Device;
use crate::TrainError;

const THREADS_PER_BLOCK: u32 = 128;

struct Cuda {
    module: Arc<CudaModule>,
    stream: Arc<CudaStream>,
    kernels: HashMap<&'static str, CudaFunction>,
}

pub fn open(source: &str) -> Result<Box<dyn Device>, TrainError> {
    // SAFETY: this loads NVIDIA's own libraries, whose start-up code asks nothing of the caller.
    if !unsafe { driver::sys::is_culib_present() && nvrtc::sys::is_culib_present() } {
        return Err(TrainError::Gpu(
            "NVIDIA's driver or its NVRTC library is not installed".into(),
        ));
    }
    let context = CudaContext::new(0).map_err(failed)?;
    let (major, minor) = context.compute_capability().map_err(failed)?;
    let options = vec![format!("--gpu-architecture=compute_{major}{minor}"), "--std=c++17".into()];
    // A product that is fused with a sum unasked would round differently.
    let options = CompileOptions { fmad: Some(false), options, ..CompileOptions::default() };
    let compiled = nvrtc::compile_ptx_with_opts(source, options)
        .map_err(|error| TrainError::Gpu(error.to_string()))?;
    let module = context.load_module(compiled).map_err(failed)?;
    Ok(Box::new(Cuda { module, stream: context.default_stream(), kernels: HashMap::new() }))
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
