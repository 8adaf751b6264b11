//! Runs a program's launches, as a CUDA graph if the same kernels have often run in that order.
//!
//! Launch `i` has one parameter, the address of header `i` of the program. So a graph fits any
//! program with its sequence of kernels, whatever the shapes and wherever the matrices lie.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
use cudarc::driver::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
use cudarc::driver::{
    CudaFunction, CudaGraph, CudaModule, CudaSlice, CudaStream, DevicePtr, result, sys,
};
use cudarc::nvrtc::Ptx;

use super::compile::{Module, compile};
use super::gpu::Result;
use super::product::{MAX_STAGES, STAGE_BYTES};
use super::queue::{BLOCK, Kernel, LAUNCH_WORDS, Launch, VECTOR};

/// A capture costs as much as several plain runs, so it waits for this many of them, and a short
/// program is never captured.
const RUNS_BEFORE_CAPTURE: u32 = 3;
const MIN_GRAPH_LAUNCHES: usize = 16;
/// After this many different sequences, all are forgotten.
const MAX_SEQUENCES: usize = 2048;
/// The first room for programs, in words. More room moves them, which makes every graph stale.
const MIN_PROGRAM: usize = 1 << 22;
/// Programmatic dependent launch needs Hopper, and in a graph it needs CUDA 12.3.
const OVERLAP_CAPABILITY: (i32, i32) = (9, 0);
const OVERLAP_DRIVER: i32 = 12_030;

struct Function {
    handle: CudaFunction,
    shared_bytes: u32,
    /// The blocks that the card holds at once.
    max_grid: u32,
}

struct Graph(CudaGraph);

// SAFETY: a graph may be used from any thread if only one does so at a time, and it is not `Sync`.
unsafe impl Send for Graph {}

/// What is known about one sequence of kernels.
#[derive(Default)]
struct Sequence {
    runs: u32,
    /// Each launch's grid in the graph.
    grids: Vec<u32>,
    graph: Option<Graph>,
}

/// The kernels, compiled when they are first needed.
struct Kernels {
    capability: (i32, i32),
    multiprocessors: u32,
    stages: usize,
    overlaps: bool,
    layers: Arc<CudaModule>,
    functions: HashMap<Kernel, Function>,
}

pub struct Launcher {
    stream: Arc<CudaStream>,
    /// Captures get their own stream, since other threads wait on events of the main one.
    capturing: Arc<CudaStream>,
    kernels: Kernels,
    program: CudaSlice<u32>,
    sequences: HashMap<Vec<Kernel>, Sequence>,
}

impl Launcher {
    pub fn new(stream: Arc<CudaStream>) -> Result<Self> {
        Ok(Self {
            capturing: stream.context().new_stream()?,
            kernels: Kernels::new(&stream)?,
            program: stream.alloc_zeros(MIN_PROGRAM)?,
            sequences: HashMap::new(),
            stream,
        })
    }

    pub fn multiprocessors(&self) -> usize {
        self.kernels.multiprocessors as usize
    }

    /// Where the next program will lie, which has at most this many words.
    pub fn reserve(&mut self, words: usize) -> Result<u64> {
        if self.program.len() < words {
            self.sequences.clear();
            self.program = self.stream.alloc_zeros(words.next_power_of_two())?;
        }
        Ok(self.program.device_ptr(&self.stream).0)
    }

    /// Copies a program to the GPU and runs it, without waiting for either.
    ///
    /// # Safety
    /// The program was encoded with these launches, for the address that `reserve` last gave. Its
    /// jobs stay within live memory, and it does not change until the stream has run it.
    pub unsafe fn run(&mut self, program: &[u32], launches: &[Launch]) -> Result {
        let address = self.reserve(program.len())?;
        self.stream.context().bind_to_thread()?;
        // SAFETY: there is room, and the caller keeps the source.
        unsafe { result::memcpy_htod_async(address, program, self.stream.cu_stream()) }?;

        let order: Vec<_> = launches.iter().map(|launch| launch.kernel).collect();
        let grids = launches.iter().map(|launch| self.kernels.grid(&self.stream, launch));
        let grids = grids.collect::<Result<Vec<_>>>()?;
        if self.sequences.len() >= MAX_SEQUENCES {
            self.sequences.clear();
        }
        let sequence = self.sequences.entry(order.clone()).or_default();
        sequence.runs = sequence.runs.saturating_add(1);
        if sequence.runs <= RUNS_BEFORE_CAPTURE || order.len() < MIN_GRAPH_LAUNCHES {
            // SAFETY: the caller's promise.
            return unsafe { self.kernels.launch(&self.stream, address, &order, &grids) };
        }

        // Too small a grid is only slow. Twice what is needed leaves room for later batches.
        sequence.grids.resize(order.len(), 0);
        if grids.iter().zip(&sequence.grids).any(|(needed, captured)| needed > captured) {
            for ((captured, needed), kernel) in sequence.grids.iter_mut().zip(grids).zip(&order) {
                let roomy = (2 * needed).max(self.kernels.multiprocessors);
                *captured = roomy.max(*captured).min(self.kernels.functions[kernel].max_grid);
            }
            self.capturing.begin_capture(CU_STREAM_CAPTURE_MODE_RELAXED)?;
            // SAFETY: nothing runs during a capture.
            let captured =
                unsafe { self.kernels.launch(&self.capturing, address, &order, &sequence.grids) };
            let graph = self.capturing.end_capture(sys::CUgraphInstantiate_flags(0));
            sequence.graph = captured.and(Ok(graph?))?.map(Graph);
        }
        let Graph(graph) = sequence.graph.as_ref().expect("no grid is empty");
        // SAFETY: the graph has the program's kernels in order, on the program's address.
        Ok(unsafe { result::graph::launch(graph.cu_graph_exec(), self.stream.cu_stream()) }?)
    }
}

fn load(stream: &CudaStream, module: Module, capability: (i32, i32)) -> Result<Arc<CudaModule>> {
    Ok(stream.context().load_module(Ptx::from_binary(compile(module, capability)?))?)
}

impl Kernels {
    fn new(stream: &CudaStream) -> Result<Self> {
        let (context, mut driver) = (stream.context(), 0);
        // SAFETY: it writes one integer.
        unsafe { sys::cuDriverGetVersion(&mut driver) }.result()?;
        let capability = context.compute_capability()?;
        let shared = context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
        Ok(Self {
            capability,
            multiprocessors: context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32,
            stages: (shared as usize / STAGE_BYTES).min(MAX_STAGES),
            overlaps: capability >= OVERLAP_CAPABILITY && driver >= OVERLAP_DRIVER,
            layers: load(stream, Module::Layers, capability)?,
            functions: HashMap::new(),
        })
    }

    /// The grid that a launch can use. Its kernel is ready afterwards.
    fn grid(
        &mut self,
        stream: &CudaStream,
        &Launch { kernel, blocks, .. }: &Launch,
    ) -> Result<u32> {
        if let Some(function) = self.functions.get(&kernel) {
            return Ok(blocks.min(function.max_grid));
        }
        let (handle, shared) = match kernel {
            Kernel::Scalar(name) => (self.layers.load_function(&format!("{name}_x1"))?, 0),
            Kernel::Vector(name) => (self.layers.load_function(&format!("{name}_x{VECTOR}"))?, 0),
            Kernel::Product(variant) => {
                let module = load(stream, Module::Product(variant, self.stages), self.capability)?;
                (module.load_function("multiply")?, self.stages * STAGE_BYTES)
            }
        };
        handle.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared as i32)?;
        let resident =
            handle.occupancy_max_active_blocks_per_multiprocessor(BLOCK as u32, shared, None)?;
        let max_grid = resident.max(1) * self.multiprocessors;
        self.functions.insert(kernel, Function { handle, shared_bytes: shared as u32, max_grid });
        Ok(blocks.min(max_grid))
    }

    /// Puts one launch after another on a stream.
    ///
    /// # Safety
    /// When they run, `program` is the address of a valid program with these kernels.
    unsafe fn launch(
        &self,
        stream: &CudaStream,
        program: u64,
        order: &[Kernel],
        grids: &[u32],
    ) -> Result {
        let mut overlap = sys::CUlaunchAttribute {
            id: CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            pad: [0; 4],
            value: sys::CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
        };
        for (index, (kernel, &grid)) in order.iter().zip(grids).enumerate() {
            let Function { handle, shared_bytes, .. } = &self.functions[kernel];
            let config = sys::CUlaunchConfig {
                gridDimX: grid,
                gridDimY: 1,
                gridDimZ: 1,
                blockDimX: BLOCK as u32,
                blockDimY: 1,
                blockDimZ: 1,
                sharedMemBytes: *shared_bytes,
                hStream: stream.cu_stream(),
                attrs: &mut overlap,
                // A kernel reads the program before it waits, so the first must follow the copy.
                numAttrs: (self.overlaps && index > 0).into(),
            };
            let mut header = program + (index * LAUNCH_WORDS * size_of::<u32>()) as u64;
            let (mut parameters, extra) = ([(&raw mut header).cast()], std::ptr::null_mut());
            // SAFETY: every kernel takes one header, and the caller vouches for what it holds.
            unsafe {
                sys::cuLaunchKernelEx(&config, handle.cu_function(), parameters.as_mut_ptr(), extra)
            }
            .result()?;
        }
        Ok(())
    }
}
