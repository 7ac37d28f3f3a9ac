//! The matrix product on AVX2, at two instructions for 32 products where the usual kernel takes three.
//!
//! Sums wrap freely within a block. [`super::quantize`] says why they are exact at its end.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::linear::{Block, PANEL, Weights};
use super::quantize::{BLOCK, Quantized, TILE};

#[target_feature(enable = "avx2,fma")]
pub(super) fn multiply(weights: Weights<'_>, input: &Quantized, out: &mut [f32]) {
    let (rows, inputs, outputs) = (input.scales.len(), weights.inputs(), weights.bias.len());
    let per_output = weights.scales.as_chunks::<PANEL>().0.iter().zip(weights.bias.as_chunks::<PANEL>().0);
    // One panel of weights stays in the first-level cache while all the rows pass by.
    for (panel, (blocks, (scales, bias))) in
        weights.blocks.chunks_exact(inputs / BLOCK).zip(per_output).enumerate()
    {
        let (scales, bias): ([__m256; 2], [__m256; 2]) = (cast(*scales), cast(*bias));
        let mut store = |first: usize, sums: &[[__m256i; 2]]| {
            for (row, sums) in (first..).zip(sums) {
                let row_scale = _mm256_set1_ps(input.scales[row]);
                let half = |half: usize| {
                    _mm256_fmadd_ps(
                        _mm256_cvtepi32_ps(sums[half]),
                        _mm256_mul_ps(scales[half], row_scale),
                        bias[half],
                    )
                };
                let values: [f32; PANEL] = cast([half(0), half(1)]);
                out[row * outputs + panel * PANEL..][..PANEL].copy_from_slice(&values);
            }
        };
        for (row, values) in (0..rows).step_by(TILE).zip(input.tiles.chunks_exact(blocks.len())) {
            match rows - row {
                1 => store(row, &tile::<1>(blocks, values)),
                2 => store(row, &tile::<2>(blocks, values)),
                3 => store(row, &tile::<3>(blocks, values)),
                4 => store(row, &tile::<4>(blocks, values)),
                5 => store(row, &tile::<5>(blocks, values)),
                _ => store(row, &tile::<TILE>(blocks, values)),
            }
        }
    }
}

/// The first `ROWS` rows of `values` times one panel. Six rows fill the sixteen registers.
#[target_feature(enable = "avx2,fma")]
#[inline(never)]
fn tile<const ROWS: usize>(blocks: &[Block], values: &[[[u8; BLOCK]; TILE]]) -> [[__m256i; 2]; ROWS] {
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    for (block, rows) in blocks.iter().zip(values) {
        let mut sums: [[__m256i; 2]; ROWS] = [cast(block.start); ROWS];
        for (step, weights) in block.steps.iter().enumerate() {
            let weights: [__m256i; 2] = cast(*weights);
            for (sums, row) in sums.iter_mut().zip(rows) {
                let four = _mm256_set1_epi32(i32::from_ne_bytes(row.as_chunks().0[step]));
                sums[0] = _mm256_add_epi16(sums[0], _mm256_maddubs_epi16(four, weights[0]));
                sums[1] = _mm256_add_epi16(sums[1], _mm256_maddubs_epi16(four, weights[1]));
            }
        }
        for (total, sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(*sum, _mm256_set1_epi16(1)));
        }
    }
    totals
}
