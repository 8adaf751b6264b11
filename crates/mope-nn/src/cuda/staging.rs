//! Page-locked host memory, which holds a program on its way to the GPU and receives its outputs.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::{self, CU_MEMHOSTALLOC_DEVICEMAP};
use cudarc::driver::{CudaContext, CudaEvent, CudaStream, DriverError, result};

/// The smallest buffer, in words. Locking pages is slow, so they are made large and kept.
const MIN_WORDS: usize = 1 << 18;
/// No more are kept, unless their outputs are still to be read.
const MAX_BUFFERS: usize = 32;

/// A buffer that the GPU uses until `done`.
pub struct Staging {
    words: *mut u32,
    capacity: usize,
    /// Where the GPU sees it.
    pub address: u64,
    done: CudaEvent,
}

// SAFETY: it owns its memory, which any thread may free.
unsafe impl Send for Staging {}
// SAFETY: shared references only read, and only once the GPU has finished.
unsafe impl Sync for Staging {}

impl Staging {
    fn new(context: &Arc<CudaContext>, capacity: usize) -> Result<Self, DriverError> {
        let done = context.new_event(None)?;
        // SAFETY: the memory is zeroed below, before anything reads it.
        let memory =
            unsafe { result::malloc_host(capacity * size_of::<u32>(), CU_MEMHOSTALLOC_DEVICEMAP) }?;
        let mut staging = Self { words: memory.cast(), capacity, address: 0, done };
        // SAFETY: the memory has `capacity` words, and was allocated as mapped.
        unsafe {
            staging.words.write_bytes(0, capacity);
            sys::cuMemHostGetDevicePointer_v2(&mut staging.address, memory, 0).result()?;
        }
        Ok(staging)
    }

    /// The words, once the GPU has finished with them.
    pub fn words_mut(&mut self) -> Result<&mut [u32], DriverError> {
        self.done.synchronize()?;
        // SAFETY: the memory has `capacity` words, and neither the GPU nor another thread uses it.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.words, self.capacity) })
    }

    /// Says that the work which is now on the stream uses it.
    pub fn lend(&mut self, stream: &CudaStream) -> Result<(), DriverError> {
        self.done.record(stream)
    }

    /// Waits for the GPU, and copies some outputs.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<f32>, DriverError> {
        self.done.synchronize()?;
        // SAFETY: as in `words_mut`, and lending it again would need a unique reference.
        Ok(unsafe { std::slice::from_raw_parts(self.words.cast::<f32>(), self.capacity) }[range]
            .to_vec())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If the wait fails then the context is dead, and runs nothing more.
        let _ = self.done.synchronize();
        // SAFETY: the memory came from `malloc_host`, and is not used again.
        let _ = unsafe { result::free_host(self.words.cast()) };
    }
}

/// The buffers that have been used, the oldest first.
#[derive(Default)]
pub struct StagingPool(Vec<Arc<Staging>>);

impl StagingPool {
    /// A buffer of at least this many words, that nothing else uses.
    pub fn take(
        &mut self,
        context: &Arc<CudaContext>,
        words: usize,
    ) -> Result<Staging, DriverError> {
        let unshared = |staging: &Arc<Staging>| Arc::strong_count(staging) == 1;
        let idle = self
            .0
            .iter()
            .position(|it| unshared(it) && it.capacity >= words && it.done.is_complete());
        let oldest = || self.0.iter().position(unshared).filter(|_| self.0.len() >= MAX_BUFFERS);
        let used = idle.or_else(oldest).and_then(|at| Arc::into_inner(self.0.remove(at)));
        match used.filter(|staging| staging.capacity >= words) {
            Some(staging) => Ok(staging),
            None => Staging::new(context, words.max(MIN_WORDS).next_power_of_two()),
        }
    }

    /// Keeps a buffer, to use again when the reference that this returns is gone.
    pub fn keep(&mut self, staging: Staging) -> Arc<Staging> {
        let staging = Arc::new(staging);
        self.0.push(staging.clone());
        staging
    }
}
