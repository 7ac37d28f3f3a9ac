//! Reads `tokenizer.json`.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use spm_precompiled::Precompiled;

use super::{TOKENIZER, settings};
use crate::error::{Error, Result};
use crate::file::Writer;
use crate::table::Table;
use crate::tokenizer::{Splitter, Tokenizer, Unigram, WordPiece};

/// How much less likely than the rarest piece SentencePiece takes an unknown character to be.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Deserialize)]
struct Description {
    #[serde(default)]
    added_tokens: Vec<Added>,
    normalizer: Value,
    model: Pieces,
}

#[derive(Deserialize)]
struct Added {
    id: u32,
    content: String,
    special: bool,
}

#[derive(Deserialize)]
struct Pieces {
    vocab: Box<RawValue>,
    unk_id: Option<u32>,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
}

/// Stores the tokenizer of a model that has `words` word vectors and reads `limit` tokens.
pub(super) fn write(out: &mut Writer<'_>, folder: &Path, words: usize, limit: usize) -> Result<Tokenizer> {
    let description: Description = settings::required(folder, TOKENIZER)?;
    let (mut pieces, splitter) = match (description.model.unk_id, description.model.max_input_chars_per_word)
    {
        (Some(unknown), _) => unigram(out, &description, unknown)?,
        (None, Some(longest_word)) => word_piece(&description, longest_word)?,
        (None, None) => return Err(unusable("only WordPiece and Unigram are supported")),
    };
    if pieces.len() > words {
        return Err(unusable(format!(
            "it has {} tokens, but the model has vectors for {words}",
            pieces.len()
        )));
    }
    let find = |names: [&str; 2]| {
        let id = pieces.iter().position(|piece| names.contains(&piece.as_str()));
        id.map(|id| id as u32).ok_or_else(|| unusable(format!("it has no token {}", names[0])))
    };
    let (open, close) = (find(["[CLS]", "<s>"])?, find(["[SEP]", "</s>"])?);
    // No text can spell a piece that holds a space.
    for added in description.added_tokens.iter().filter(|added| added.special) {
        if let Some(piece) = pieces.get_mut(added.id as usize) {
            *piece = format!(" {}", added.content);
        }
    }
    let vocabulary = out.array(&Table::build(&pieces).ok_or_else(|| unusable("it has too many tokens"))?)?;
    Ok(Tokenizer { vocabulary, splitter, open, close, limit })
}

fn word_piece(description: &Description, longest_word: usize) -> Result<(Vec<String>, Splitter)> {
    let (model, normalizer) = (&description.model, normalizer(description, "BertNormalizer")?);
    let ids: HashMap<String, u32> = serde_json::from_str(model.vocab.get()).map_err(unusable)?;
    let unknown = model.unk_token.as_ref().and_then(|token| ids.get(token).copied());
    let unknown = unknown.ok_or_else(|| unusable("it has no token for unknown words"))?;
    let mut pieces = vec![String::new(); ids.len()];
    for (piece, id) in ids {
        *pieces.get_mut(id as usize).ok_or_else(|| unusable("its ids have gaps"))? = piece;
    }
    let lowercase = normalizer["lowercase"].as_bool().unwrap_or(true);
    let splitter = WordPiece {
        lowercase,
        strip_accents: normalizer["strip_accents"].as_bool().unwrap_or(lowercase),
        split_chinese: normalizer["handle_chinese_chars"].as_bool().unwrap_or(true),
        continuation: model.continuing_subword_prefix.clone().unwrap_or_default(),
        longest_word,
        unknown,
    };
    Ok((pieces, Splitter::WordPiece(splitter)))
}

fn unigram(out: &mut Writer<'_>, description: &Description, unknown: u32) -> Result<(Vec<String>, Splitter)> {
    let character_map =
        normalizer(description, "Precompiled")?["precompiled_charsmap"].as_str().unwrap_or_default();
    let character_map = BASE64_STANDARD.decode(character_map).map_err(unusable)?;
    Precompiled::from(&character_map).map_err(unusable)?;
    let scored: Vec<(String, f32)> = serde_json::from_str(description.model.vocab.get()).map_err(unusable)?;
    let (pieces, scores): (Vec<String>, Vec<f32>) = scored.into_iter().unzip();
    if unknown as usize >= pieces.len() {
        return Err(unusable("it has no token for unknown words"));
    }
    let splitter = Unigram {
        scores: out.array(&scores)?,
        character_map: out.array(&character_map)?,
        longest_piece: pieces.iter().map(|piece| piece.chars().count()).fold(1, usize::max),
        unknown,
        unknown_score: f64::from(scores.iter().copied().fold(0.0, f32::min)) - UNKNOWN_PENALTY,
        normalizer: OnceLock::new(),
    };
    Ok((pieces, Splitter::Unigram(splitter)))
}

/// The normalizer of this kind. Beside it there may only be steps that trim or squeeze spaces, as splitting does.
fn normalizer<'a>(description: &'a Description, kind: &str) -> Result<&'a Value> {
    let all = &description.normalizer;
    let steps = all["normalizers"].as_array().map_or(std::slice::from_ref(all), Vec::as_slice);
    let mut steps =
        steps.iter().filter(|step| step["type"] != "Strip" && step["pattern"]["Regex"] != " {2,}");
    match (steps.next(), steps.next()) {
        (Some(step), None) if step["type"] == kind => Ok(step),
        _ => Err(unusable(format!("only the normalizer {kind} is supported"))),
    }
}

fn unusable(why: impl Display) -> Error {
    Error::Unusable(format!("cannot use {TOKENIZER}: {why}"))
}
