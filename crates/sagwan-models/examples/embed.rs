//! Sagwan's side of `benchmarks/embedder.py`: `embed MODEL_FOLDER PREPARED_FILE`.
//!
//! Each line of input is a [`Job`], and is answered by one line.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use sagwan_models::{Model, prepare};

#[derive(serde::Deserialize)]
struct Job {
    /// The texts of each call to the model.
    calls: Vec<Vec<String>>,
    /// Whether the answer lists the vectors. A timed job does without.
    vectors: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, prepared] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: embed MODEL_FOLDER PREPARED_FILE".into());
    };
    if !Path::new(prepared).exists() {
        prepare(Path::new(folder), "", "", &mut BufWriter::new(File::create(prepared)?))?;
    }
    let model = Model::open(&File::open(prepared)?)?;
    for line in io::stdin().lines() {
        let job: Job = serde_json::from_str(&line?)?;
        let mut vectors = Vec::new();
        for texts in &job.calls {
            vectors.extend(model.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?);
        }
        println!("{}", serde_json::to_string(&job.vectors.then_some(vectors))?);
    }
    Ok(())
}
