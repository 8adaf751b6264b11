//! Row-major matrices of `f32` in a device's memory.

use std::any::Any;
use std::ops::Range;

use crate::Param;

/// Memory that only the device that made it can read.
pub struct Storage(Box<dyn Any + Send + Sync>);

impl Storage {
    /// Wraps a device's own type.
    pub fn new(memory: impl Any + Send + Sync) -> Self {
        Self(Box::new(memory))
    }

    /// The device's own type. Panics if another kind of device made it.
    pub fn get<T: Any>(&self) -> &T {
        self.0.downcast_ref().expect("the memory belongs to this device")
    }

    /// As [`get`](Self::get), to write.
    pub fn get_mut<T: Any>(&mut self) -> &mut T {
        self.0.downcast_mut().expect("the memory belongs to this device")
    }
}

/// A matrix that owns its memory.
pub struct Matrix {
    storage: Storage,
    rows: usize,
    cols: usize,
}

/// Consecutive rows of a matrix, to read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The memory.
    pub storage: &'a Storage,
    /// Where the first row starts, in elements.
    pub offset: usize,
    /// The number of rows.
    pub rows: usize,
    /// The length of a row.
    pub cols: usize,
}

/// Consecutive rows of a matrix, to write.
pub struct ViewMut<'a> {
    /// The memory.
    pub storage: &'a mut Storage,
    /// Where the first row starts, in elements.
    pub offset: usize,
    /// The number of rows.
    pub rows: usize,
    /// The length of a row.
    pub cols: usize,
}

impl View<'_> {
    /// The elements of the storage that it covers.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.cols
    }
}

impl ViewMut<'_> {
    /// The elements of the storage that it covers.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.cols
    }
}

impl Matrix {
    /// For devices: a matrix over storage of at least `rows * cols` elements.
    pub fn new(storage: Storage, rows: usize, cols: usize) -> Self {
        Self { storage, rows, cols }
    }

    /// For devices: the memory.
    pub fn into_storage(self) -> Storage {
        self.storage
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The length of a row.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The same elements in rows of another length.
    pub fn reshape(self, cols: usize) -> Self {
        let elements = self.rows * self.cols;
        assert_eq!(elements % cols, 0);
        Self { storage: self.storage, rows: elements / cols, cols }
    }

    /// Every row.
    pub fn view(&self) -> View<'_> {
        self.slice(0..self.rows)
    }

    /// Every row, to write.
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        self.slice_mut(0..self.rows)
    }

    /// Some rows.
    pub fn slice(&self, rows: Range<usize>) -> View<'_> {
        self.part(self.locate(rows))
    }

    /// Some rows, to write.
    pub fn slice_mut(&mut self, rows: Range<usize>) -> ViewMut<'_> {
        self.part_mut(self.locate(rows))
    }

    /// One parameter of a flat vector of weights or gradients.
    pub fn part(&self, param: Param) -> View<'_> {
        assert!(param.span().end <= self.rows * self.cols);
        let Param { offset, rows, cols } = param;
        View { storage: &self.storage, offset, rows, cols }
    }

    /// One parameter, to write.
    pub fn part_mut(&mut self, param: Param) -> ViewMut<'_> {
        assert!(param.span().end <= self.rows * self.cols);
        let Param { offset, rows, cols } = param;
        ViewMut { storage: &mut self.storage, offset, rows, cols }
    }

    fn locate(&self, rows: Range<usize>) -> Param {
        Param { offset: rows.start * self.cols, rows: rows.len(), cols: self.cols }
    }
}
