//! Compiles the files of `kernels/` with NVRTC.
//!
//! The result is machine code for one architecture. PTX would carry NVRTC's version, and a driver
//! that is older than NVRTC rejects it; a cubin runs on any driver of the same major version.
//! cudarc's safe interface returns only PTX.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};

use cudarc::nvrtc::result::{self, NvrtcError};
use cudarc::nvrtc::sys::{self, nvrtcProgram, nvrtcResult};

use super::product::Variant;
use crate::DeviceError;

/// What one compilation makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Module {
    /// Every kernel but the matrix product.
    Layers,
    /// One variant of that, with this many stages in its pipeline.
    Product(Variant, usize),
}

impl From<NvrtcError> for DeviceError {
    fn from(error: NvrtcError) -> Self {
        Self(format!("NVRTC reported {:?}", error.0))
    }
}

/// A live NVRTC program.
struct Program(nvrtcProgram);

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the program is live, and is not used again.
        let _ = unsafe { result::destroy_program(self.0) };
    }
}

impl Program {
    fn log(&self) -> Result<String, NvrtcError> {
        // SAFETY: the program is live.
        let log = unsafe { result::get_program_log(self.0) }?;
        let log = CStr::from_bytes_until_nul(bytemuck::cast_slice(&log));
        Ok(log.unwrap_or_default().to_string_lossy().into_owned())
    }

    fn cubin(&self) -> Result<Vec<u8>, NvrtcError> {
        let mut size = 0;
        // SAFETY: the program is live.
        unsafe { sys::nvrtcGetCUBINSize(self.0, &mut size) }.result()?;
        let mut cubin = vec![0_u8; size];
        // SAFETY: the buffer has the size that NVRTC gave.
        unsafe { sys::nvrtcGetCUBIN(self.0, cubin.as_mut_ptr().cast()) }.result()?;
        Ok(cubin)
    }
}

/// A module's cubin for a card of this compute capability.
pub fn compile(module: Module, (major, minor): (i32, i32)) -> Result<Vec<u8>, DeviceError> {
    // SAFETY: this loads NVIDIA's library, whose initialisers we trust.
    if !unsafe { sys::is_culib_present() } {
        return Err(DeviceError("the NVRTC library of CUDA 12 or 13 was not found".into()));
    }
    let mut options = vec![format!("--gpu-architecture=sm_{major}{minor}"), "--std=c++17".into()];
    let kernels = match module {
        Module::Layers => include_str!("kernels/layers.cu"),
        Module::Product(variant, stages) => {
            let macros = variant.macros().into_iter().chain([("STAGES", stages)]);
            options.extend(macros.map(|(name, value)| format!("-D{name}={value}")));
            include_str!("kernels/product.cu")
        }
    };
    let source = CString::new([include_str!("kernels/jobs.cu"), kernels].concat());
    let source = source.expect("the source has no NUL");
    let program = Program(result::create_program(&source, None)?);
    // SAFETY: the program is live.
    match unsafe { result::compile_program(program.0, &options) } {
        Ok(()) => Ok(program.cubin()?),
        Err(NvrtcError(nvrtcResult::NVRTC_ERROR_INVALID_OPTION)) => Err(DeviceError(format!(
            "this NVRTC cannot compile for compute capability {major}.{minor}; install a release of \
             CUDA that supports the card"
        ))),
        Err(_) => Err(DeviceError(format!("the CUDA kernels did not compile: {}", program.log()?))),
    }
}
