//! BERT's forward pass, with eight-bit matrix products.
//!
//! The tokens of several texts are stacked without padding. Every step but attention treats each row alone,
//! and attention stays within a text, so a text's result never depends on the texts beside it.

mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod curves;
mod linear;
mod norm;
mod quantize;
pub(crate) mod words;

use rten_simd::SimdUnaryOp;

use serde::{Deserialize, Serialize};

pub(crate) use attention::GROUP;
pub(crate) use linear::Linear;
pub(crate) use norm::Norm;
pub(crate) use quantize::BLOCK;

use crate::error::Result;
use crate::file::{Mapped, Span};
use crate::tokenizer::Tokens;
use curves::Gelu;
use quantize::Quantized;

/// Rows that go through the feed-forward part at once, so that its wide middle stays in the second-level cache.
const STRIP: usize = 48;

#[derive(Serialize, Deserialize)]
pub(crate) struct Bert {
    pub(crate) width: usize,
    pub(crate) heads: usize,
    pub(crate) words: Span,
    pub(crate) positions: Span,
    pub(crate) segments: Span,
    pub(crate) norm: Norm,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Layer {
    /// The query, key and value projections as one.
    pub(crate) project: Linear,
    pub(crate) merge: Linear,
    pub(crate) attention_norm: Norm,
    pub(crate) widen: Linear,
    pub(crate) narrow: Linear,
    pub(crate) output_norm: Norm,
}

/// What a cross-encoder makes of the first token's state.
#[derive(Serialize, Deserialize)]
pub(crate) struct Classifier {
    pub(crate) pooler: Linear,
    pub(crate) weights: Span,
    pub(crate) bias: f32,
}

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Scratch {
    state: Vec<f32>,
    change: Vec<f32>,
    projected: Vec<f32>,
    attended: Vec<f32>,
    wide: Vec<f32>,
    input: Quantized,
}

impl Bert {
    /// The last layer's state: one row for each token of each text, in order.
    pub(crate) fn run<'a>(
        &self,
        file: &Mapped,
        texts: &[Tokens],
        scratch: &'a mut Scratch,
    ) -> Result<&'a [f32]> {
        self.look_up(file, texts, scratch)?;
        let Scratch { state, change, projected, attended, wide, input } = scratch;
        let width = self.width;
        for layer in &self.layers {
            layer.project.apply(file, state, input, projected);
            attended.resize(state.len(), 0.0);
            let mut start = 0;
            for text in texts {
                let end = start + text.ids.len() * width;
                attention::attend(
                    &projected[3 * start..3 * end],
                    width,
                    self.heads,
                    &mut attended[start..end],
                );
                start = end;
            }
            layer.merge.apply(file, attended, input, change);
            layer.attention_norm.add(file, state, change);

            for strip in state.chunks_mut(STRIP * width) {
                layer.widen.apply(file, strip, input, wide);
                Gelu.map_mut(wide);
                layer.narrow.apply(file, wide, input, change);
                layer.output_norm.add(file, strip, change);
            }
        }
        Ok(state)
    }

    fn look_up(
        &self,
        file: &Mapped,
        texts: &[Tokens],
        Scratch { state, change, .. }: &mut Scratch,
    ) -> Result<()> {
        state.clear();
        change.clear();
        let (positions, segments): (&[f32], &[f32]) = (file.array(self.positions), file.array(self.segments));
        for text in texts {
            for (at, (&id, position)) in text.ids.iter().zip(positions.chunks_exact(self.width)).enumerate() {
                state.extend(words::decode(file.array(self.words), self.width, id)?);
                let segment =
                    if at < text.second_from { segments } else { &segments[segments.len() - self.width..] };
                change.extend(position.iter().zip(segment).map(|(position, segment)| position + segment));
            }
        }
        self.norm.add(file, state, change);
        Ok(())
    }
}

impl Classifier {
    pub(crate) fn logit(&self, file: &Mapped, first_token: &[f32]) -> f32 {
        let mut pooled = Vec::new();
        self.pooler.apply(file, first_token, &mut Quantized::default(), &mut pooled);
        let weights: &[f32] = file.array(self.weights);
        pooled.iter().zip(weights).map(|(value, weight)| value.tanh() * weight).sum::<f32>() + self.bias
    }
}
