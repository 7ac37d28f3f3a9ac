//! The environment variables that choose the models.

use std::path::PathBuf;

use anyhow::Result;
use sagwan_core::Config;

use super::variable;
use crate::folders;

type Setter = fn(Config, String) -> Config;

pub fn configure(mut config: Config) -> Result<Config> {
    let options: [(_, Setter); _] = [
        ("SAGWAN_MODEL", Config::model),
        ("SAGWAN_MODEL_KEY", Config::model_key),
        ("SAGWAN_RERANKER", Config::reranker),
        ("HF_ENDPOINT", Config::model_hub),
    ];
    for (name, set) in options {
        if let Some(value) = variable(name)? {
            config = set(config, value);
        }
    }
    if let Some(folder) =
        variable("SAGWAN_MODEL_DIR")?.map(PathBuf::from).or_else(|| folders::cache("models"))
    {
        config = config.model_dir(folder);
    }
    // The values that Hugging Face's own client takes for true.
    let offline = variable("HF_HUB_OFFLINE")?
        .is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_ascii_lowercase().as_str()));
    Ok(config.download_models(!offline))
}
