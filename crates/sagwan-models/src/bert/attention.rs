//! Self-attention within one text.
//!
//! Each SIMD lane holds a different query, so the softmax needs no sum or maximum across lanes.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

use super::curves::exp2;

/// Keys, or a value's dimensions, that are summed side by side. A head's width is a multiple of this.
pub(crate) const GROUP: usize = 8;

/// `projected` has each token's query, key and value in a row; `out` gets a row of `width` for each token.
pub(super) fn attend(projected: &[f32], width: usize, heads: usize, out: &mut [f32]) {
    Attend { projected, width, heads, out }.dispatch();
}

struct Attend<'a> {
    projected: &'a [f32],
    width: usize,
    heads: usize,
    out: &'a mut [f32],
}

impl SimdOp for Attend<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { projected, width, heads, out } = self;
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let (tokens, depth, stride) = (out.len() / width, width / heads, 3 * width);
        let mut queries = vec![0.0; depth * lanes];
        let mut scores = vec![ops.zero(); tokens.next_multiple_of(GROUP)];
        // One head's keys and values, gathered so that each inner loop reads memory in order.
        let mut keys = vec![[0.0; GROUP]; scores.len() / GROUP * depth];
        let mut values = vec![[0.0; GROUP]; depth / GROUP * tokens];

        for head in (0..width).step_by(depth) {
            for (token, row) in projected.chunks_exact(stride).enumerate() {
                for (slot, key) in keys[token / GROUP * depth..].iter_mut().zip(&row[width + head..][..depth])
                {
                    slot[token % GROUP] = *key;
                }
                for (group, value) in row[2 * width + head..][..depth].as_chunks().0.iter().enumerate() {
                    values[group * tokens + token] = *value;
                }
            }
            for (rows, out) in projected.chunks(lanes * stride).zip(out.chunks_mut(lanes * width)) {
                for (lane, row) in rows.chunks_exact(stride).enumerate() {
                    for (slot, query) in queries.chunks_exact_mut(lanes).zip(&row[head..][..depth]) {
                        slot[lane % lanes] = *query;
                    }
                }
                for (scores, keys) in scores.as_chunks_mut().0.iter_mut().zip(keys.chunks_exact(depth)) {
                    let mut sums = [ops.zero(); GROUP];
                    for (query, keys) in queries.chunks_exact(lanes).zip(keys) {
                        accumulate(isa, &mut sums, ops.load(query), keys);
                    }
                    *scores = sums;
                }
                let share =
                    ops.reciprocal(exponentiate(isa, &mut scores[..tokens], (depth as f32).sqrt().recip()));
                for (group, values) in values.chunks_exact(tokens).enumerate() {
                    let mut sums = [ops.zero(); GROUP];
                    for (weight, values) in scores.iter().zip(values) {
                        accumulate(isa, &mut sums, *weight, values);
                    }
                    for sum in &mut sums {
                        *sum = ops.mul(*sum, share);
                    }
                    for (lane, row) in out.chunks_exact_mut(width).enumerate() {
                        for (slot, sum) in row[head + group * GROUP..][..GROUP].iter_mut().zip(&sums) {
                            *slot = sum.to_array()[lane % lanes];
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn accumulate<I: Isa>(isa: I, sums: &mut [I::F32; GROUP], vector: I::F32, factors: &[f32; GROUP]) {
    let ops = isa.f32();
    for (sum, factor) in sums.iter_mut().zip(factors) {
        *sum = ops.mul_add(vector, ops.splat(*factor), *sum);
    }
}

/// Turns `scores` into the numerators of the softmax of `scale` times them, and returns the denominator.
#[inline(always)]
fn exponentiate<I: Isa>(isa: I, scores: &mut [I::F32], scale: f32) -> I::F32 {
    let ops = isa.f32();
    let (mut best, mut total) = (ops.splat(f32::MIN), ops.zero());
    for score in &*scores {
        best = ops.max(best, *score);
    }
    let scale = ops.splat(scale * std::f32::consts::LOG2_E);
    let offset = ops.neg(ops.mul(best, scale));
    for score in scores {
        *score = exp2(isa, ops.mul_add(*score, scale, offset));
        total = ops.add(total, *score);
    }
    total
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn attention_equals_its_definition_with_and_without_simd() {
        let (width, heads, depth) = (48, 3, 16);
        let mut random = fastrand::Rng::with_seed(5);
        for tokens in [1, 2, 7, 8, 9, 17, 40] {
            let projected: Vec<f32> = (0..tokens * 3 * width).map(|_| random.f32() * 8.0 - 4.0).collect();
            let (mut native, mut portable) = (vec![0.0; tokens * width], vec![0.0; tokens * width]);
            attend(&projected, width, heads, &mut native);
            Attend { projected: &projected, width, heads, out: &mut portable }.eval(GenericIsa::new());

            for at in 0..tokens * width {
                let (token, column) = (at / width, at % width);
                let part = |token: usize, part: usize| &projected[(token * 3 + part) * width..];
                let head = column / depth * depth;
                let weights = (0..tokens).map(|other| {
                    let score: f32 =
                        (head..head + depth).map(|at| part(token, 0)[at] * part(other, 1)[at]).sum();
                    (score / 4.0).exp()
                });
                let sum: f32 =
                    weights.clone().enumerate().map(|(other, weight)| weight * part(other, 2)[column]).sum();
                let expected = sum / weights.sum::<f32>();
                assert!((native[at] - expected).abs() < 1e-3 && (portable[at] - expected).abs() < 1e-3);
            }
        }
    }
}
