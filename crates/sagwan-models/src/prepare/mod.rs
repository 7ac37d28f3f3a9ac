//! Turns a model's folder, as Hugging Face lays it out, into the file that [`Model`](crate::Model) maps.

mod settings;
mod tensors;
mod vocabulary;

use std::io::Write;
use std::path::Path;

use crate::bert::{Bert, Classifier, Layer, Linear, Norm, words};
use crate::error::Result;
use crate::file::{Span, Writer};
use crate::model::{Head, Manifest};
use settings::Architecture;
use tensors::Tensors;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const PROMPTS: &str = "config_sentence_transformers.json";

/// The files that a model's folder must hold, from the smallest to the largest.
pub const REQUIRED_FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
/// The files that are read if they are there.
pub const OPTIONAL_FILES: [&str; 3] = [MODULES, POOLING, PROMPTS];

/// The most tokens of a text that count. Attention costs their square, and these models saw few longer texts.
const MOST_TOKENS: usize = 256;
/// Word vectors that are converted at once.
const WORDS_AT_ONCE: usize = 2048;

/// Fails if the folder's `config.json` describes a model that cannot be run, which can spare a download.
pub fn check_architecture(folder: &Path) -> Result<()> {
    Architecture::read(folder).map(drop)
}

/// Writes the prepared form of the model in `folder` to `out`.
///
/// `name` is what the model is called, which alone tells that some need prefixes. `origin` is kept for the
/// caller, to tell later whether the folder has changed.
pub fn prepare(folder: &Path, name: &str, origin: &str, out: &mut dyn Write) -> Result<()> {
    let shape = Architecture::read(folder)?;
    let limit = shape.max_position_embeddings.min(MOST_TOKENS);
    let mut converter = Converter { tensors: Tensors::open(folder)?, out: Writer::new(out), shape };
    let bert = converter.bert(limit)?;
    let tokenizer = vocabulary::write(&mut converter.out, folder, converter.shape.vocab_size, limit)?;
    let head = if converter.shape.is_cross_encoder() {
        Head::Score(converter.classifier()?)
    } else {
        Head::Vector(settings::pooling(folder, name)?)
    };
    let digest = converter.out.digest(&(&tokenizer, &bert, &head))?;
    converter.out.finish(&Manifest { digest, origin: origin.to_owned(), tokenizer, bert, head })
}

struct Converter<'a> {
    shape: Architecture,
    tensors: Tensors,
    out: Writer<'a>,
}

impl Converter<'_> {
    fn bert(&mut self, limit: usize) -> Result<Bert> {
        let Architecture { hidden_size: width, vocab_size, type_vocab_size, .. } = self.shape;
        let words = self.out.unchecked((0..vocab_size).step_by(WORDS_AT_ONCE).map(|start| {
            let rows = start..vocab_size.min(start + WORDS_AT_ONCE);
            let vectors =
                self.tensors.read_rows("embeddings.word_embeddings.weight", &[vocab_size, width], rows)?;
            Ok(words::encode(&vectors, width))
        }))?;
        Ok(Bert {
            width,
            heads: self.shape.num_attention_heads,
            words,
            positions: self.table("position_embeddings", self.shape.max_position_embeddings, limit)?,
            segments: self.table("token_type_embeddings", type_vocab_size, type_vocab_size.min(2))?,
            norm: self.norm("embeddings")?,
            layers: (0..self.shape.num_hidden_layers)
                .map(|number| self.layer(number))
                .collect::<Result<_>>()?,
        })
    }

    fn table(&mut self, name: &str, rows: usize, kept: usize) -> Result<Span> {
        let name = format!("embeddings.{name}.weight");
        self.out.array(&self.tensors.read_rows(&name, &[rows, self.shape.hidden_size], 0..kept)?)
    }

    fn layer(&mut self, number: usize) -> Result<Layer> {
        let Architecture { hidden_size: width, intermediate_size: wide, .. } = self.shape;
        let part = |name: &str| format!("encoder.layer.{number}.{name}");
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"].map(part);
        Ok(Layer {
            project: self.linear(&projections, width, width)?,
            merge: self.linear(&[part("attention.output.dense")], width, width)?,
            attention_norm: self.norm(&part("attention.output"))?,
            widen: self.linear(&[part("intermediate.dense")], width, wide)?,
            narrow: self.linear(&[part("output.dense")], wide, width)?,
            output_norm: self.norm(&part("output"))?,
        })
    }

    fn classifier(&mut self) -> Result<Classifier> {
        let width = self.shape.hidden_size;
        Ok(Classifier {
            pooler: self.linear(&["pooler.dense".to_owned()], width, width)?,
            weights: self.out.array(&self.tensors.read("classifier.weight", &[1, width])?)?,
            bias: self.tensors.read("classifier.bias", &[1])?[0],
        })
    }

    /// One layer with the outputs of all that are named.
    fn linear(&mut self, names: &[String], inputs: usize, outputs: usize) -> Result<Linear> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(self.tensors.read(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.tensors.read(&format!("{name}.bias"), &[outputs])?);
        }
        // Of the three projections the value's is last, and an error there does the most harm.
        Linear::write(&mut self.out, &weights, &weights[weights.len() - outputs * inputs..], &bias)
    }

    fn norm(&mut self, after: &str) -> Result<Norm> {
        let read =
            |part: &str| self.tensors.read(&format!("{after}.LayerNorm.{part}"), &[self.shape.hidden_size]);
        let (gain, bias) = (read("weight")?, read("bias")?);
        let epsilon = self.shape.layer_norm_eps.unwrap_or(1e-12);
        Ok(Norm { gain: self.out.array(&gain)?, bias: self.out.array(&bias)?, epsilon })
    }
}
