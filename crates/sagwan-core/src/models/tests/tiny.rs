//! A BERT of one layer with random weights, laid out as on the hub.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

const WIDTH: usize = 64;
pub(super) const WORDS: [&str; 10] =
    ["[UNK]", "[CLS]", "[SEP]", "tea", "milk", "oat", "##s", "query", "passage", ":"];

pub(super) fn write(folder: &Path, seed: u64) {
    write_as(folder, seed, "F32");
}

/// The weights are sixty-fourths, which every `dtype` holds exactly.
pub(super) fn write_as(folder: &Path, seed: u64, dtype: &str) {
    let mut shapes = vec![
        ("embeddings.word_embeddings.weight".to_owned(), vec![WORDS.len(), WIDTH]),
        ("embeddings.position_embeddings.weight".to_owned(), vec![512, WIDTH]),
        ("embeddings.token_type_embeddings.weight".to_owned(), vec![2, WIDTH]),
    ];
    let in_layer = "attention.self.query attention.self.key attention.self.value attention.output.dense \
        attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm";
    let parts = in_layer.split(' ').map(|part| format!("encoder.layer.0.{part}"));
    for part in parts.chain(["embeddings.LayerNorm".to_owned()]) {
        shapes.push((format!("{part}.weight"), vec![WIDTH; if part.ends_with("Norm") { 1 } else { 2 }]));
        shapes.push((format!("{part}.bias"), vec![WIDTH]));
    }
    let (mut random, mut header, mut data) = (fastrand::Rng::with_seed(seed), Map::new(), Vec::new());
    for (name, shape) in shapes {
        let start = data.len();
        for _ in 0..shape.iter().product() {
            let bits = (f32::from(random.i8(1..32)) / [64.0, -64.0][random.usize(..2)]).to_bits();
            let half = (bits >> 16 & 0x8000) | (((bits & 0x7fff_ffff) >> 13) - (112 << 10));
            match dtype {
                "F16" => data.extend(&half.to_le_bytes()[..2]),
                "BF16" => data.extend(&bits.to_le_bytes()[2..]),
                _ => data.extend(bits.to_le_bytes()),
            }
        }
        header.insert(name, json!({ "dtype": dtype, "shape": shape, "data_offsets": [start, data.len()] }));
    }
    let header = Value::Object(header).to_string();
    let vocab: Map<String, Value> =
        WORDS.iter().zip(0..).map(|(word, id)| (word.to_string(), json!(id))).collect();
    let tokenizer = json!({
        "normalizer": { "type": "BertNormalizer", "lowercase": true },
        "model": { "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocab },
    });
    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 2,
        "num_hidden_layers": 1, "max_position_embeddings": 512, "type_vocab_size": 2, "vocab_size": WORDS.len(),
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    let weights = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat();
    fs::write(folder.join("model.safetensors"), weights).unwrap();
}
