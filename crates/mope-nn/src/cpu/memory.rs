//! Aligned buffers that are recycled, so that a training loop stops allocating after its first
//! steps.

use std::cell::RefCell;

use crate::{View, ViewMut};

/// The most that one thread keeps for reuse, in elements.
const POOL_LIMIT: usize = 16 << 20;
/// Elements in a cache line.
const LINE: usize = 16;

#[derive(Default)]
struct Pool {
    /// Free vectors, by the base-two logarithm of their size.
    free: [Vec<Vec<f32>>; 32],
    elements: usize,
}

thread_local!(static POOL: RefCell<Pool> = RefCell::default());

/// `len` elements that start on a cache line.
pub struct Buffer {
    memory: Vec<f32>,
    start: usize,
    len: usize,
}

impl Buffer {
    /// A buffer that holds whatever its last user left.
    pub fn scratch(len: usize) -> Self {
        let size = len.max(LINE).next_power_of_two();
        let recycled = POOL.with_borrow_mut(|pool| {
            let memory = pool.free.get_mut(size.ilog2() as usize)?.pop()?;
            pool.elements -= memory.len();
            Some(memory)
        });
        // Zeroed pages cost nothing until they are touched, so rounding up wastes little.
        let memory = recycled.unwrap_or_else(|| vec![0.0; size + LINE - 1]);
        let start = memory.as_ptr().align_offset(LINE * size_of::<f32>());
        Self { memory, start, len }
    }
}

impl AsRef<[f32]> for Buffer {
    fn as_ref(&self) -> &[f32] {
        &self.memory[self.start..][..self.len]
    }
}

impl AsMut<[f32]> for Buffer {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.memory[self.start..][..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let memory = std::mem::take(&mut self.memory);
        // The pool is gone if the thread is ending, and then the memory is simply freed.
        let _ = POOL.try_with(|pool| {
            let Pool { free, elements } = &mut *pool.borrow_mut();
            if (1..=POOL_LIMIT - *elements).contains(&memory.len()) {
                *elements += memory.len();
                free[memory.len().ilog2() as usize].push(memory);
            }
        });
    }
}

/// Moves a buffer out of a place that must stay valid.
pub fn take(buffer: &mut Buffer) -> Buffer {
    std::mem::replace(buffer, Buffer { memory: Vec::new(), start: 0, len: 0 })
}

/// The elements of a view.
pub fn read(view: View<'_>) -> &[f32] {
    &view.storage().get::<Buffer>().as_ref()[view.span()]
}

/// The elements of a view, to write.
pub fn write(view: ViewMut<'_>) -> &mut [f32] {
    let span = view.span();
    &mut view.into_storage().get_mut::<Buffer>().as_mut()[span]
}
