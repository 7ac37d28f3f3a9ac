//! A dense layer with eight-bit weights: how they are packed, and which kernel multiplies them.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_tensor::Matrix;
use serde::{Deserialize, Serialize};

use super::quantize::{self, BLOCK, Quantized, ZERO};
use crate::error::Result;
use crate::file::{Mapped, Span, Writer};

/// Outputs that are computed together.
pub(super) const PANEL: usize = 16;

/// The weights from one block of inputs to one panel of outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Block {
    /// What each lane's sum starts from, so that the offset of the stored activations cancels.
    pub(super) start: [[i16; 2]; PANEL],
    /// For every four inputs, the four weights of each output.
    pub(super) steps: [[[i8; 4]; PANEL]; BLOCK / 4],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Linear {
    balance: Span,
    blocks: Span,
    scales: Span,
    bias: Span,
    /// The weights in rten's layout, made on first use by a processor without AVX2.
    #[serde(skip)]
    repacked: OnceLock<PackedBMatrix<i8>>,
}

/// A layer's arrays. The blocks go panel by panel.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    pub(super) blocks: &'a [Block],
    pub(super) scales: &'a [f32],
    pub(super) bias: &'a [f32],
}

impl Linear {
    /// Stores a layer whose `weights` are one row for each output. The rows in `guide` decide its balance.
    pub(crate) fn write(out: &mut Writer<'_>, weights: &[f32], guide: &[f32], bias: &[f32]) -> Result<Self> {
        let balance = quantize::balance(guide, weights.len() / bias.len());
        let weights: Vec<f32> =
            weights.iter().zip(balance.iter().cycle()).map(|(weight, factor)| weight / factor).collect();
        let (blocks, scales) = pack(&weights, bias.len());
        let (blocks, scales, bias) = (out.array(&blocks)?, out.array(&scales)?, out.array(bias)?);
        Ok(Self { balance: out.array(&balance)?, blocks, scales, bias, repacked: OnceLock::new() })
    }

    /// Sets `out` to one row of outputs for each of `rows`. `input` is working memory.
    pub(super) fn apply(&self, file: &Mapped, rows: &[f32], input: &mut Quantized, out: &mut Vec<f32>) {
        input.fill(rows, file.array(self.balance));
        let weights = Weights {
            blocks: file.array(self.blocks),
            scales: file.array(self.scales),
            bias: file.array(self.bias),
        };
        out.resize(input.scales.len() * weights.bias.len(), 0.0);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both.
            return unsafe { super::avx2::multiply(weights, input, out) };
        }
        multiply_with_rten(weights, &self.repacked, input, out);
    }
}

impl Weights<'_> {
    pub(super) fn inputs(&self) -> usize {
        self.blocks.len() * BLOCK * PANEL / self.bias.len()
    }

    /// The plain matrix, with one row for each input.
    fn unpack(&self) -> Vec<i8> {
        let (inputs, outputs) = (self.inputs(), self.bias.len());
        let mut matrix = vec![0; inputs * outputs];
        for (panel, blocks) in self.blocks.chunks(inputs / BLOCK).enumerate() {
            let steps = blocks.iter().flat_map(|block| &block.steps);
            for (step, rows) in steps.zip(matrix.chunks_exact_mut(4 * outputs)) {
                for (input, row) in rows.chunks_exact_mut(outputs).enumerate() {
                    row[panel * PANEL..][..PANEL].copy_from_slice(&step.map(|four| four[input]));
                }
            }
        }
        matrix
    }
}

fn pack(weights: &[f32], outputs: usize) -> (Vec<Block>, Vec<f32>) {
    let inputs = weights.len() / outputs;
    let mut blocks = vec![Block::zeroed(); weights.len() / (BLOCK * PANEL)];
    let mut scales = Vec::with_capacity(outputs);
    for (output, row) in weights.chunks(inputs).enumerate() {
        let (row, scale) = quantize::weights(row);
        scales.push(scale);
        let panel = &mut blocks[output / PANEL * (inputs / BLOCK)..];
        for (block, row) in panel.iter_mut().zip(row.chunks(BLOCK)) {
            for (step, four) in block.steps.iter_mut().zip(row.as_chunks().0) {
                step[output % PANEL] = *four;
                for (start, pair) in block.start[output % PANEL].iter_mut().zip(four.chunks(2)) {
                    *start = start.wrapping_sub(i16::from(ZERO) * (i16::from(pair[0]) + i16::from(pair[1])));
                }
            }
        }
    }
    (blocks, scales)
}

/// rten chooses among its own kernels: Arm's dot products, WebAssembly's, or plain code.
fn multiply_with_rten(
    weights: Weights<'_>,
    repacked: &OnceLock<PackedBMatrix<i8>>,
    input: &Quantized,
    out: &mut [f32],
) {
    let (rows, inputs, outputs) = (input.scales.len(), weights.inputs(), weights.bias.len());
    let gemm = GemmExecutor::<u8, i8, i32>::new();
    let packed =
        repacked.get_or_init(|| gemm.prepack_b(Matrix::from_data([inputs, outputs], &weights.unpack()[..])));
    let zero_point = &vec![ZERO; rows];
    gemm.gemm(
        bytemuck::cast_slice_mut(out),
        GemmInputA::Unpacked(Matrix::from_data([rows, inputs], &input.untiled(inputs)[..])),
        GemmInputB::Packed(packed),
        GemmOptions { a_quant: Some(QuantParams { zero_point }), ..GemmOptions::default() },
    )
    .expect("the shapes agree, since they all come from the weights");
    for (row, row_scale) in out.chunks_exact_mut(outputs).zip(&input.scales) {
        for (value, (scale, bias)) in row.iter_mut().zip(weights.scales.iter().zip(weights.bias)) {
            *value = value.to_bits().cast_signed() as f32 * (scale * row_scale) + bias;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks every kernel against plain integer sums, and those against the unrounded product.
    fn check(inputs: usize, matrix: &[f32], rows: &[f32]) {
        let outputs = matrix.len() / inputs;
        let (blocks, scales) = pack(matrix, outputs);
        let bias: Vec<f32> = (0..outputs).map(|output| output as f32 / 8.0).collect();
        let weights = Weights { blocks: &blocks, scales: &scales, bias: &bias };
        let mut input = Quantized::default();
        input.fill(rows, &vec![1.0; inputs]);

        let length = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>().sqrt();
        let mut expected = Vec::new();
        for ((row, rounded), row_scale) in
            rows.chunks(inputs).zip(input.untiled(inputs).chunks(inputs)).zip(&input.scales)
        {
            for (column, bias) in matrix.chunks(inputs).zip(&bias) {
                let (whole, scale) = quantize::weights(column);
                let sum: i32 =
                    rounded.iter().zip(whole).map(|(&a, b)| (i32::from(a) - 128) * i32::from(b)).sum();
                let product = sum as f32 * (scale * row_scale);
                let exact: f32 = row.iter().zip(column).map(|(a, b)| a * b).sum();
                assert!((product - exact).abs() <= 0.04 * length(row) * length(column));
                expected.push(product + bias);
            }
        }
        let agrees =
            |out: &[f32]| out.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-5 * (1.0 + b.abs()));

        let mut out = vec![f32::NAN; expected.len()];
        multiply_with_rten(weights, &OnceLock::new(), &input, &mut out);
        assert!(agrees(&out), "rten");
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            out.fill(f32::NAN);
            // SAFETY: the processor has both.
            unsafe { super::super::avx2::multiply(weights, &input, &mut out) };
            assert!(agrees(&out), "AVX2");
        }
    }

    #[test]
    fn every_kernel_equals_the_plain_product() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut values = |count| (0..count).map(|_| (random.f32() * 2.0 - 1.0).powi(3)).collect::<Vec<_>>();
        for rows in 1..15 {
            for (inputs, outputs) in [(64, 16), (384, 48), (1536, 32)] {
                check(inputs, &values(inputs * outputs), &values(inputs * rows));
            }
        }
    }

    #[test]
    fn sums_stay_exact_when_inputs_and_weights_line_up() {
        for nonzero in 0..=BLOCK {
            let row =
                |value: f32| (0..BLOCK).map(|at| if at < nonzero { value } else { 0.0 }).collect::<Vec<_>>();
            let both = [row(1.0), row(-1.0)].concat();
            check(BLOCK, &both.repeat(PANEL / 2), &both);
        }
    }
}
