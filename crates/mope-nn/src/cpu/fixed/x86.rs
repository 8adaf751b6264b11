//! The inner loop of the fixed-point product.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, __m512i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32, _mm512_dpwssd_epi32,
    _mm512_set1_epi32,
};

use super::{PANEL, Vectors};

type Line = [u32; PANEL];
type Sums = [i32; PANEL];

/// Proof that the CPU has AVX2, and whether it also has AVX-512 VNNI.
#[derive(Clone, Copy)]
pub struct Kernel {
    vnni: bool,
}

impl Kernel {
    /// The best kernel for this CPU, if it has one.
    pub fn detect() -> Option<Self> {
        let vnni = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
        is_x86_feature_detected!("avx2").then_some(Self { vnni })
    }

    /// The instructions that it uses.
    pub fn name(self) -> &'static str {
        if self.vnni { "AVX-512 VNNI" } else { "AVX2" }
    }

    /// The products of a panel with one left vector for each row of `sums`, from `first` on.
    #[inline(always)]
    pub(super) fn tile(self, left: &Vectors, first: usize, panel: &[Line], sums: &mut [Sums]) {
        match sums.len() {
            1 => self.rows::<1>(left, first, panel, sums),
            2 => self.rows::<2>(left, first, panel, sums),
            3 => self.rows::<3>(left, first, panel, sums),
            4 => self.rows::<4>(left, first, panel, sums),
            5 => self.rows::<5>(left, first, panel, sums),
            _ => self.rows::<6>(left, first, panel, sums),
        }
    }

    #[inline(always)]
    fn rows<const ROWS: usize>(
        self,
        left: &Vectors,
        first: usize,
        panel: &[Line],
        sums: &mut [Sums],
    ) {
        let reach = (panel.len() * left.stride).saturating_sub(left.stride - 1);
        let mut rows = [&[][..]; ROWS];
        for (index, row) in (first..).zip(&mut rows) {
            *row = &left.vector(index)[..reach];
        }
        // SAFETY: `detect` found the instructions, and each row was just sliced to reach its last
        // pair.
        unsafe {
            match self.vnni {
                true => vnni(rows, left.stride, panel, sums),
                false => avx2(rows, left.stride, panel, sums),
            }
        }
    }
}

/// # Safety
/// Each row has an element at `stride` times every index of `panel`.
#[target_feature(enable = "avx2")]
#[inline(never)]
unsafe fn avx2<const ROWS: usize>(
    rows: [&[u32]; ROWS],
    stride: usize,
    panel: &[Line],
    out: &mut [Sums],
) {
    let mut sums = [[_mm256_set1_epi32(0); 2]; ROWS];
    for (at, line) in panel.iter().enumerate() {
        let line: [__m256i; 2] = bytemuck::cast(*line);
        for (sums, row) in sums.iter_mut().zip(rows) {
            // SAFETY: the caller's promise.
            let pair = _mm256_set1_epi32(unsafe { *row.get_unchecked(at * stride) } as i32);
            sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(pair, line[0]));
            sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(pair, line[1]));
        }
    }
    out.copy_from_slice(bytemuck::cast_slice(&sums));
}

/// # Safety
/// As for [`avx2`].
#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn vnni<const ROWS: usize>(
    rows: [&[u32]; ROWS],
    stride: usize,
    panel: &[Line],
    out: &mut [Sums],
) {
    let mut sums = [_mm512_set1_epi32(0); ROWS];
    for (at, line) in panel.iter().enumerate() {
        let line: __m512i = bytemuck::cast(*line);
        for (sums, row) in sums.iter_mut().zip(rows) {
            // SAFETY: the caller's promise.
            let pair = _mm512_set1_epi32(unsafe { *row.get_unchecked(at * stride) } as i32);
            *sums = _mm512_dpwssd_epi32(*sums, pair, line);
        }
    }
    out.copy_from_slice(bytemuck::cast_slice(&sums));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cpu, Device};

    #[test]
    fn each_kernel_that_the_cpu_has_gives_the_integer_sums() {
        let values: Vec<_> = (0..10 * PANEL).map(|at| (at as f32 * 0.7).sin()).collect();
        let vectors = Vectors::columns(Cpu.upload(&values, PANEL).view());
        let panel = vectors.pairs().as_chunks::<PANEL>().0;
        let dot = |a: usize, b: usize| -> i32 {
            let halves = |line: &Line, lane: usize| {
                bytemuck::cast::<u32, [i16; 2]>(line[lane]).map(i32::from)
            };
            panel
                .iter()
                .flat_map(|line| halves(line, a).into_iter().zip(halves(line, b)))
                .map(|(a, b)| a * b)
                .sum()
        };
        for kernel in Kernel::detect().into_iter().flat_map(|best| [best, Kernel { vnni: false }]) {
            for rows in 1..=6 {
                let mut sums = vec![[0; PANEL]; rows];
                kernel.tile(&vectors, 10, panel, &mut sums);
                let expected: Vec<Sums> =
                    (10..10 + rows).map(|row| std::array::from_fn(|col| dot(row, col))).collect();
                assert_eq!(sums, expected, "{}", kernel.name());
            }
        }
    }
}
