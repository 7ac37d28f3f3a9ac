//! Reads the small JSON files that say what a model is and how its output is pooled.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{CONFIG, MODULES, POOLING, PROMPTS};
use crate::bert::{BLOCK, GROUP};
use crate::error::{Error, Result};
use crate::model::Pooling;

#[derive(Deserialize)]
pub(super) struct Architecture {
    pub(super) hidden_size: usize,
    pub(super) intermediate_size: usize,
    pub(super) num_attention_heads: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) type_vocab_size: usize,
    pub(super) vocab_size: usize,
    pub(super) layer_norm_eps: Option<f32>,
    #[serde(default)]
    architectures: Vec<String>,
}

impl Architecture {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let config: Value = required(folder, CONFIG)?;
        for (key, supported) in
            [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
        {
            if let Some(found) = config[key].as_str().filter(|found| *found != supported) {
                return Err(Error::Unusable(format!(
                    "its {key} is {found:?}, and only {supported:?} is supported"
                )));
            }
        }
        let found = Self::deserialize(config)
            .map_err(|why| Error::Unusable(format!("cannot read {CONFIG}: {why}")))?;
        let whole = |size: usize, unit: usize| size > 0 && size.is_multiple_of(unit);
        if !whole(found.hidden_size, BLOCK)
            || !whole(found.intermediate_size, BLOCK)
            || !whole(found.hidden_size, found.num_attention_heads.saturating_mul(GROUP))
        {
            return Err(Error::Unusable(format!(
                "its layers' widths must be multiples of {BLOCK}, and its heads' widths multiples of {GROUP}"
            )));
        }
        if found.max_position_embeddings < 8 || found.type_vocab_size == 0 {
            return Err(Error::Unusable("it has fewer than 8 positions, or no token types".into()));
        }
        Ok(found)
    }

    pub(super) fn is_cross_encoder(&self) -> bool {
        self.architectures.iter().any(|name| name.ends_with("ForSequenceClassification"))
    }
}

/// How sentence-transformers would pool this model: by the mean, unless its files say otherwise.
pub(super) fn pooling(folder: &Path, name: &str) -> Result<Pooling> {
    for module in optional::<Vec<Value>>(folder, MODULES)?.unwrap_or_default() {
        let kind = module["type"].as_str().and_then(|path| path.rsplit('.').next()).unwrap_or_default();
        if !["Transformer", "Pooling", "Normalize"].contains(&kind) {
            return Err(Error::Unusable(format!("its module {kind:?} is not supported")));
        }
    }
    let config: serde_json::Map<String, Value> = optional(folder, POOLING)?.unwrap_or_default();
    let flagged =
        config.iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let modes: Vec<&str> = flagged.chain(config.get("pooling_mode").and_then(Value::as_str)).collect();
    let first_token = match modes[..] {
        [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => false,
        ["cls" | "cls_token"] => true,
        _ => {
            return Err(Error::Unusable(format!(
                "it pools by {modes:?}, not by the mean or the first token"
            )));
        }
    };

    let prompts: Value = optional(folder, PROMPTS)?.unwrap_or_default();
    // The E5 models were trained with these prefixes, but say so only in their model cards.
    let is_e5 = name.split(['/', '\\', '-', '_']).any(|part| part.eq_ignore_ascii_case("e5"));
    let prefix = |keys: &[&str], of_e5: &str| {
        let stated =
            keys.iter().filter_map(|key| prompts["prompts"][key].as_str()).find(|prompt| !prompt.is_empty());
        stated.unwrap_or(if is_e5 { of_e5 } else { "" }).to_owned()
    };
    Ok(Pooling {
        first_token,
        request_prefix: prefix(&["query"], "query: "),
        text_prefix: prefix(&["document", "passage"], "passage: "),
    })
}

pub(super) fn required<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    optional(folder, name)?.ok_or_else(|| Error::Unusable(format!("it has no {name}")))
}

fn optional<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>> {
    let read = || -> io::Result<T> {
        let text = fs::read_to_string(folder.join(name))?;
        Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
    };
    match read() {
        Ok(value) => Ok(Some(value)),
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(why) => Err(Error::Unusable(format!("cannot read {name}: {why}"))),
    }
}
