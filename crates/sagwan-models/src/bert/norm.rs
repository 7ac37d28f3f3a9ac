//! A residual connection and the layer normalisation after it.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use serde::{Deserialize, Serialize};

use crate::file::{Mapped, Span};

#[derive(Serialize, Deserialize)]
pub(crate) struct Norm {
    pub(crate) gain: Span,
    pub(crate) bias: Span,
    pub(crate) epsilon: f32,
}

impl Norm {
    /// Adds `change` to `state`, and normalises each row.
    pub(super) fn add(&self, file: &Mapped, state: &mut [f32], change: &[f32]) {
        Add {
            gain: file.array(self.gain),
            bias: file.array(self.bias),
            epsilon: self.epsilon,
            state,
            change,
        }
        .dispatch();
    }
}

struct Add<'a> {
    gain: &'a [f32],
    bias: &'a [f32],
    epsilon: f32,
    state: &'a mut [f32],
    change: &'a [f32],
}

impl SimdOp for Add<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes, width) = (isa.f32(), isa.f32().len(), self.gain.len());
        for (row, change) in self.state.chunks_exact_mut(width).zip(self.change.chunks_exact(width)) {
            let (mut sums, mut squares) = (ops.zero(), ops.zero());
            for (part, change) in row.chunks_exact_mut(lanes).zip(change.chunks_exact(lanes)) {
                let x = ops.add(ops.load(part), ops.load(change));
                sums = ops.add(sums, x);
                squares = ops.mul_add(x, x, squares);
                ops.store(x, part);
            }
            // One pass is enough: a row's mean is small beside its spread, so little cancels.
            let mean = ops.sum(sums) / width as f32;
            let variance = (ops.sum(squares) / width as f32 - mean * mean).max(0.0);
            let (mean, factor) = (ops.splat(mean), ops.splat((variance + self.epsilon).sqrt().recip()));
            let affine = self.gain.chunks_exact(lanes).zip(self.bias.chunks_exact(lanes));
            for (part, (gain, bias)) in row.chunks_exact_mut(lanes).zip(affine) {
                let x = ops.mul(ops.sub(ops.load(part), mean), factor);
                ops.store(ops.mul_add(x, ops.load(gain), ops.load(bias)), part);
            }
        }
    }
}
