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
///
/// The fields are private because kernels index by the shape without bounds checks. Only a
/// [`Matrix`] makes a view, after checking that it lies within its elements.
#[derive(Clone, Copy)]
pub struct View<'a> {
    storage: &'a Storage,
    region: Param,
}

/// Consecutive rows of a matrix, to write.
pub struct ViewMut<'a> {
    storage: &'a mut Storage,
    region: Param,
}

macro_rules! shape_accessors {
    () => {
        /// The number of rows.
        #[inline]
        pub fn rows(&self) -> usize {
            self.region.rows
        }

        /// The length of a row.
        #[inline]
        pub fn cols(&self) -> usize {
            self.region.cols
        }

        /// The elements of the storage that it covers.
        #[inline]
        pub fn span(&self) -> Range<usize> {
            self.region.span()
        }
    };
}

impl<'a> View<'a> {
    shape_accessors!();

    /// For devices: the memory.
    #[inline]
    pub fn storage(self) -> &'a Storage {
        self.storage
    }
}

impl<'a> ViewMut<'a> {
    shape_accessors!();

    /// For devices: the memory.
    #[inline]
    pub fn into_storage(self) -> &'a mut Storage {
        self.storage
    }

    /// The same rows, for a shorter time.
    pub fn reborrow(&mut self) -> ViewMut<'_> {
        ViewMut { storage: self.storage, region: self.region }
    }

    /// The same rows, only to read.
    pub fn into_view(self) -> View<'a> {
        View { storage: self.storage, region: self.region }
    }
}

impl Matrix {
    /// For devices: a matrix over storage of at least `rows * cols` elements.
    ///
    /// # Panics
    /// If that product overflows.
    pub fn new(storage: Storage, rows: usize, cols: usize) -> Self {
        assert!(rows.checked_mul(cols).is_some(), "the matrix is too large");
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
        View { storage: &self.storage, region: param }
    }

    /// One parameter, to write.
    pub fn part_mut(&mut self, param: Param) -> ViewMut<'_> {
        assert!(param.span().end <= self.rows * self.cols);
        ViewMut { storage: &mut self.storage, region: param }
    }

    fn locate(&self, rows: Range<usize>) -> Param {
        assert!(rows.start <= rows.end && rows.end <= self.rows);
        Param { offset: rows.start * self.cols, rows: rows.len(), cols: self.cols }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "the parameter is too large")]
    fn a_part_whose_size_would_wrap_is_refused() {
        let wraps_to_zero = Param { offset: 0, rows: 1 << (usize::BITS - 1), cols: 2 };
        Matrix::new(Storage::new(()), 1, 4).part(wraps_to_zero);
    }
}
