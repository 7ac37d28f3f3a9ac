//! What a model's name stands for.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

#[derive(Debug, PartialEq)]
pub(super) enum Choice<'a> {
    Local(Place),
    Endpoint { url: String, model: &'a str },
}

/// Where the files of a model that runs in the process come from.
#[derive(Debug, PartialEq)]
pub(super) enum Place {
    /// `owner/name`, of characters that are safe in a URL and in a file's name.
    Hub(String),
    Folder(PathBuf),
}

impl<'a> Choice<'a> {
    pub(super) fn parse(name: &'a str) -> Result<Self> {
        if name.contains("://") {
            return Self::endpoint(name);
        }
        let path = Path::new(name);
        if path.is_dir() {
            let folder = path.canonicalize().map_err(|cause| Error::io("read", path, cause))?;
            return Ok(Self::Local(Place::Folder(folder)));
        }
        if path.exists() {
            return Err(Error::invalid("it is a file: name the folder that holds model.safetensors"));
        }
        // sentence-transformers reads a name without an owner in the same way.
        let (owner, model) = name.split_once('/').unwrap_or(("sentence-transformers", name));
        if is_hub_word(owner) && is_hub_word(model) {
            return Ok(Self::Local(Place::Hub(format!("{owner}/{model}"))));
        }
        Err(Error::invalid(
            "there is no such folder, and it is not a hub name (owner/name), an endpoint or none",
        ))
    }

    fn endpoint(name: &'a str) -> Result<Self> {
        let parts =
            name.split_once('#').filter(|(base, model)| super::http::is_url(base) && !model.is_empty());
        let (base, model) = parts.ok_or_else(|| {
            Error::invalid(
                "write an endpoint as its URL, # and the model, like http://localhost:11434/v1#all-minilm",
            )
        })?;
        let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
        let path = path.trim_end_matches('/').trim_end_matches("/embeddings");
        let version = if path.matches('/').count() == 2 { "/v1" } else { "" };
        Ok(Self::Endpoint { url: format!("{path}{version}/embeddings{query}"), model })
    }
}

/// The hub forbids a doubled hyphen, which leaves it free to join the two words in a folder's name.
fn is_hub_word(word: &str) -> bool {
    word.len() <= 96
        && word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && !word.contains("--")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_may_be_written_in_the_usual_ways() {
        for base in ["", "/", "/v1", "/v1/", "/v1/embeddings"] {
            let url = "http://localhost:1/v1/embeddings".to_owned();
            let name = format!("http://localhost:1{base}#a/b:c");
            assert_eq!(Choice::parse(&name).unwrap(), Choice::Endpoint { url, model: "a/b:c" });
        }
    }

    #[test]
    fn a_path_that_is_not_there_is_never_sent_to_the_hub() {
        for name in [
            "./gone",
            "../gone",
            "/gone/away",
            "~/gone",
            "a/b/c",
            "a/b?c",
            "a b",
            "ftp://localhost#a",
            "http://localhost",
        ] {
            assert!(Choice::parse(name).is_err(), "{name}");
        }
        let hub = Place::Hub("sentence-transformers/all-MiniLM-L12-v2".into());
        assert_eq!(Choice::parse("all-MiniLM-L12-v2").unwrap(), Choice::Local(hub));
    }
}
