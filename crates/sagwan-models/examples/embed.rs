//! Our side of `benchmarks/embedder.py`: `embed MODEL_FOLDER PREPARED_FILE`.
//!
//! Each line of input is a JSON array of calls, each an array of texts. The answer is a line with the token
//! ids and the vector of every text, and the seconds that the calls took.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use std::time::Instant;

use sagwan_models::{Model, prepare};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, prepared] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: embed MODEL_FOLDER PREPARED_FILE".into());
    };
    if !Path::new(prepared).exists() {
        prepare(Path::new(folder), "", "", &mut BufWriter::new(File::create(prepared)?))?;
    }
    let model = Model::open(&File::open(prepared)?)?;
    for line in io::stdin().lines() {
        let calls: Vec<Vec<String>> = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let mut vectors = Vec::new();
        for texts in &calls {
            vectors.extend(model.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?);
        }
        let seconds = start.elapsed().as_secs_f64();
        let ids = calls.iter().flatten().map(|text| model.token_ids(text)).collect::<Result<Vec<_>, _>>()?;
        println!("{}", serde_json::json!({ "ids": ids, "vectors": vectors, "seconds": seconds }));
    }
    Ok(())
}
