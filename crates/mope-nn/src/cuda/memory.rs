//! The GPU's memory, recycled so that a training loop stops allocating after its first steps.
#![allow(unsafe_code)]

use std::sync::{Arc, Mutex, MutexGuard};

use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DriverError};

use super::queue::{Argument, History, Queue, Region};
use crate::{View, ViewMut};

/// The smallest block, in floats.
const MIN_BLOCK: usize = 1024;

/// A power of two of floats.
struct Block {
    floats: CudaSlice<f32>,
    address: u64,
    history: History,
}

/// Blocks that were dropped, and that jobs in the queue may still use.
#[derive(Default)]
struct Retired {
    blocks: Vec<Block>,
    floats: usize,
}

/// What a [`Storage`](crate::Storage) holds. It has no block if the device had already failed, and
/// then no job is recorded.
#[derive(Default)]
pub struct Memory(Option<(Block, Arc<Mutex<Retired>>)>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some((block, retired)) = self.0.take()
            && let Ok(mut retired) = retired.lock()
        {
            retired.floats += block.floats.len();
            retired.blocks.push(block);
        }
    }
}

fn region(view: View<'_>) -> Region<'_> {
    let (block, _) = view.storage().get::<Memory>().0.as_ref().expect("the device works");
    assert!(view.span().end <= block.floats.len());
    let address = block.address + (view.span().start * size_of::<f32>()) as u64;
    Region { address, history: &block.history }
}

impl<'a> From<View<'a>> for Argument<'a> {
    fn from(view: View<'a>) -> Self {
        Self::Read(region(view))
    }
}

impl<'a> From<ViewMut<'a>> for Argument<'a> {
    fn from(view: ViewMut<'a>) -> Self {
        Self::Write(region(view.into_view()))
    }
}

/// A caching allocator. A dropped block waits until the queue has been sent, since using it again
/// at once would order jobs that could share a launch.
pub struct Pool {
    stream: Arc<CudaStream>,
    /// By the base-two logarithm of their size.
    free: Vec<Vec<Block>>,
    retired: Arc<Mutex<Retired>>,
}

impl Pool {
    pub fn new(stream: Arc<CudaStream>) -> Self {
        let free = (0..usize::BITS).map(|_| Vec::new()).collect();
        Self { stream, free, retired: Arc::default() }
    }

    /// Memory with arbitrary contents, for jobs of this queue.
    pub fn allocate(&mut self, floats: usize, queue: &Queue) -> Result<Memory, DriverError> {
        let size = floats.max(MIN_BLOCK).next_power_of_two();
        let block = match self.free[size.ilog2() as usize].pop() {
            Some(block) => block,
            None => {
                // SAFETY: any bits are a valid `f32`.
                let floats = unsafe { self.stream.alloc(size) }?;
                let address = floats.device_ptr(&self.stream).0;
                Block { floats, address, history: queue.history() }
            }
        };
        Ok(Memory(Some((block, self.retired.clone()))))
    }

    fn retired(&self) -> MutexGuard<'_, Retired> {
        self.retired.lock().expect("no thread panicked")
    }

    /// The bytes that [`recycle`](Self::recycle) would make available.
    pub fn retired_bytes(&self) -> usize {
        self.retired().floats * size_of::<f32>()
    }

    /// Makes the dropped blocks available. The queue must be empty.
    pub fn recycle(&mut self) {
        let Retired { blocks, .. } = std::mem::take(&mut *self.retired());
        for block in blocks {
            self.free[block.floats.len().ilog2() as usize].push(block);
        }
    }

    /// Returns the available blocks to the driver, after the work that is on the stream.
    pub fn release(&mut self) {
        self.free.iter_mut().for_each(Vec::clear);
    }
}
