//! One GPU's stream, memory and kernels, through `cudarc`.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::cublas::result::CublasError;
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N, CUBLAS_OP_T};
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::sys::CUresult;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaModule, CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr,
    DriverError, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;

use super::compile::{compile, missing};
use crate::device::Operand;
use crate::{DeviceError, View, ViewMut};

/// Threads in a block, a whole number of warps.
const BLOCK: usize = 256;

pub type Result<T = ()> = std::result::Result<T, DeviceError>;

/// What a [`Storage`](crate::Storage) holds: nothing if the device had already failed, and then no
/// kernel runs.
pub type Memory = Option<CudaSlice<f32>>;

impl From<DriverError> for DeviceError {
    fn from(error: DriverError) -> Self {
        Self(match error.0 {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => {
                "the GPU is out of memory; free some, or use --device cpu".into()
            }
            code => format!("the CUDA driver reported {code:?}"),
        })
    }
}

impl From<CublasError> for DeviceError {
    fn from(error: CublasError) -> Self {
        Self(format!("cuBLAS reported {:?}", error.0))
    }
}

/// A kernel's argument.
pub enum Argument<'a> {
    /// A pointer to floats on the device.
    Floats(CudaView<'a, f32>),
    /// A pointer to a copy of these 32-bit words.
    Words(&'a [u32]),
    /// A null pointer.
    Null,
    /// A `u64`.
    Size(usize),
    /// A `float`.
    Real(f32),
}

pub fn read(view: View<'_>) -> CudaView<'_, f32> {
    view.storage().get::<Memory>().as_ref().expect("the device works").slice(view.span())
}

pub fn write(view: ViewMut<'_>) -> CudaViewMut<'_, f32> {
    let span = view.span();
    view.into_storage().get_mut::<Memory>().as_mut().expect("the device works").slice_mut(span)
}

impl<'a> From<View<'a>> for Argument<'a> {
    fn from(view: View<'a>) -> Self {
        Self::Floats(read(view))
    }
}

impl<'a> From<ViewMut<'a>> for Argument<'a> {
    fn from(view: ViewMut<'a>) -> Self {
        view.into_view().into()
    }
}

pub struct Gpu {
    pub stream: Arc<CudaStream>,
    blas: CudaBlas,
    module: Arc<CudaModule>,
    kernels: HashMap<&'static str, CudaFunction>,
}

impl Gpu {
    /// Opens the first GPU.
    pub fn open() -> Result<Self> {
        // SAFETY: these load NVIDIA's libraries. Without the check, cudarc would panic.
        if !unsafe { cudarc::driver::sys::is_culib_present() } {
            return Err(DeviceError("no NVIDIA driver was found".into()));
        }
        // SAFETY: as above.
        if !unsafe { cudarc::cublas::sys::is_culib_present() } {
            return Err(missing("cuBLAS"));
        }
        let context = CudaContext::new(0)?;
        // SAFETY: all work goes through one stream, which orders it.
        unsafe { context.disable_event_tracking() };
        let cubin = Ptx::from_binary(compile(context.compute_capability()?)?);
        let (module, stream) = (context.load_module(cubin)?, context.new_stream()?);
        Ok(Self { blas: CudaBlas::new(stream.clone())?, stream, module, kernels: HashMap::new() })
    }

    /// Memory with arbitrary contents.
    pub fn allocate(&self, elements: usize) -> Result<CudaSlice<f32>> {
        // SAFETY: any bits are a valid `f32`.
        Ok(unsafe { self.stream.alloc(elements.max(1)) }?)
    }

    /// Queues a kernel of `kernels.cu` on this many threads.
    ///
    /// # Safety
    /// The arguments match its parameters after the first, and it stays within what they point to.
    pub unsafe fn launch(
        &mut self,
        name: &'static str,
        threads: usize,
        arguments: &[Argument],
    ) -> Result {
        if threads == 0 {
            return Ok(());
        }
        if !self.kernels.contains_key(name) {
            self.kernels.insert(name, self.module.load_function(name)?);
        }
        // Freeing is ordered on the stream, so these copies outlive the kernel.
        let mut copies = Vec::new();
        // Each value lies in the low bytes of its slot, where the driver reads it.
        let mut parent_rows = vec![threads as u64];
        for argument in arguments {
            parent_rows.push(match argument {
                Argument::Floats(view) => view.device_ptr(&self.stream).0,
                Argument::Words([]) | Argument::Null => 0,
                Argument::Words(words) => {
                    copies.push(self.stream.clone_htod(*words)?);
                    copies[copies.len() - 1].device_ptr(&self.stream).0
                }
                Argument::Size(size) => *size as u64,
                Argument::Real(real) => real.to_bits().into(),
            });
        }
        let mut launch = self.stream.launch_builder(&self.kernels[name]);
        for slot in &parent_rows {
            launch.arg(slot);
        }
        let blocks = u32::try_from(threads.div_ceil(BLOCK)).expect("a grid has under 2³² blocks");
        let config = LaunchConfig {
            grid_dim: (blocks, 1, 1),
            block_dim: (BLOCK as u32, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: the caller's promise.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    /// `out = beta · out + left × right`.
    pub fn multiply(&self, out: ViewMut, left: Operand, right: Operand, beta: f32) -> Result {
        let describe = |operand| match operand {
            Operand::Plain(view) => (view, CUBLAS_OP_N, view.rows(), view.cols()),
            Operand::Transposed(view) => (view, CUBLAS_OP_T, view.cols(), view.rows()),
        };
        let ((left, transb, rows, depth), (right, transa, right_depth, cols)) =
            (describe(left), describe(right));
        assert_eq!((out.rows(), out.cols(), depth), (rows, cols, right_depth));
        // cuBLAS is column-major, so it computes the transpose: right × left.
        let [m, n, k, lda, ldb] = [cols, rows, depth, right.cols(), left.cols()]
            .map(|size| i32::try_from(size).expect("a side is under 2³¹"));
        let config = GemmConfig { transa, transb, m, n, k, alpha: 1.0, lda, ldb, beta, ldc: m };
        self.stream.context().bind_to_thread()?;
        // SAFETY: the sizes are those of the views.
        Ok(unsafe { self.blas.gemm(config, &read(right), &read(left), &mut write(out)) }?)
    }
}
