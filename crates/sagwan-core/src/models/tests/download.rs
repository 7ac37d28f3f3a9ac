//! Downloading from a hub.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use tempfile::TempDir;

use super::server::{Request, Server, response};
use super::{Process, Settings, settings, tiny};
use crate::ErrorCode;
use crate::models::hub::{Download, Pin, sha256};
use crate::models::{ENGLISH_MODEL, Listener, MULTILINGUAL_MODEL};

const WEIGHTS: &str = "model.safetensors";

struct Hub {
    root: TempDir,
    server: Server,
    settings: Settings,
}

impl Hub {
    /// Serves the tiny model's main branch as `acme/tiny`. `spoil` may change the first response with the weights.
    fn start(spoil: fn(&mut Vec<u8>)) -> Self {
        let root = tempfile::tempdir().unwrap();
        let source = root.path().join("source");
        tiny::write(&source, 1);
        let mut spoil = Some(spoil);
        let server = Server::start(move |request: &Request| {
            let file =
                request.path.strip_prefix("/acme/tiny/resolve/main/").map(|name| fs::read(source.join(name)));
            let from =
                request.header("range").map(|range| range[6..range.len() - 1].parse::<usize>().unwrap());
            let mut answer = match (file, from) {
                (Some(Ok(file)), None) => response("200 OK", file),
                (Some(Ok(file)), Some(from)) => response("206 Partial Content", &file[from..]),
                _ => return response("404 Not Found", ""),
            };
            if let Some(spoil) = spoil.take_if(|_| request.path.ends_with(WEIGHTS)) {
                spoil(&mut answer);
            }
            answer
        });
        let settings = online(&root, &server, "acme/tiny");
        Self { root, server, settings }
    }

    fn pinned(&self) -> Download {
        let listener: Listener = Arc::new(|_| ());
        let mut download = Download::new("acme/tiny", &self.settings, &listener).unwrap();
        let sum =
            |name: &str| (name.to_owned(), sha256(&self.root.path().join("source").join(name)).unwrap());
        download.pin =
            Some(Pin { commit: "c0ffee".into(), sha256: sagwan_models::REQUIRED_FILES.map(sum).into() });
        download
    }

    fn weights(&self) -> PathBuf {
        self.root.path().join("models/acme--tiny").join(WEIGHTS)
    }
}

fn online(root: &TempDir, server: &Server, model: &str) -> Settings {
    Settings { hub: Some(server.url.clone()), offline: false, ..settings(&root.path().join("models"), model) }
}

#[test]
fn a_download_is_announced_and_happens_once_among_many_processes() {
    let hub = Hub::start(|_| ());
    let processes: Vec<Process> = (0..4).map(|_| Process::new(&hub.settings)).collect();
    assert!(hub.server.requests("").is_empty());
    thread::scope(|scope| {
        for process in &processes {
            scope.spawn(|| process.embedder().embed_request("tea").unwrap());
        }
    });
    assert_eq!(hub.server.requests(WEIGHTS).len(), 1);
    let heard: Vec<String> = processes.iter().flat_map(|process| process.heard("")).collect();
    assert_eq!(
        heard.iter().filter(|event| event.contains("downloading the model acme/tiny (1 MB)")).count(),
        1
    );
    assert!(heard.contains(&"progress: 100%".to_owned()));

    let (requests, later) = (hub.server.requests("").len(), Process::new(&hub.settings));
    later.embedder();
    assert_eq!((hub.server.requests("").len(), later.heard("").len()), (requests, 0));
}

#[test]
fn an_interrupted_download_is_never_used() {
    let hub = Hub::start(|answer| answer.truncate(answer.len() / 2));
    assert!(Process::new(&hub.settings).refusal().contains("cannot download model.safetensors"));
    assert!(!hub.weights().exists());
    Process::new(&hub.settings).embedder();
}

#[test]
fn a_pinned_download_resumes_where_it_broke_off() {
    let hub = Hub::start(|answer| answer.truncate(answer.len() / 2));
    assert!(hub.pinned().complete().is_err());
    hub.pinned().complete().unwrap();
    assert!(hub.server.requests(WEIGHTS).last().unwrap().header("range").is_some());
    assert_eq!(hub.server.requests("")[0].path, "/acme/tiny/resolve/c0ffee/config.json");
}

#[test]
fn a_pinned_file_with_other_content_is_refused_and_fetched_again() {
    let hub = Hub::start(|answer| *answer.last_mut().unwrap() ^= 1);
    assert!(hub.pinned().complete().unwrap_err().to_string().contains("checksum"));
    assert!(!hub.weights().exists());
    hub.pinned().complete().unwrap();
    let whole = fs::read(hub.weights()).unwrap();
    fs::write(hub.weights(), "damaged on the disk").unwrap();
    hub.pinned().complete().unwrap();
    assert!(fs::read(hub.weights()).unwrap() == whole);
}

#[test]
fn a_dead_hub_is_soon_left_alone_by_every_process() {
    let (hub, dead) = (Hub::start(|_| ()), Server::start(|_| Vec::new()));
    let settings = online(&hub.root, &dead, "acme/tiny");
    let warnings: Vec<String> = (0..5).map(|_| Process::new(&settings).refusal()).collect();
    assert_eq!(dead.requests("").len(), 2);
    assert!(warnings[4].contains("cannot download") && warnings[4].contains("the next try"), "{warnings:?}");
    Process::new(&hub.settings).embedder();
}

#[test]
fn nothing_is_asked_of_the_hub_when_downloads_are_off() {
    let hub = Hub::start(|_| ());
    let offline = Settings { offline: true, ..hub.settings.clone() };
    assert!(Process::new(&offline).refusal().contains("downloads are off"));
    assert!(hub.server.requests("").is_empty());
    Process::new(&hub.settings).embedder();
    Process::new(&offline).embedder();
}

#[test]
fn a_model_that_is_absent_or_unsupported_is_refused_before_its_weights() {
    let hub = Hub::start(|_| ());
    assert!(
        Process::new(&online(&hub.root, &hub.server, "acme/typo"))
            .refusal()
            .contains("no public config.json")
    );
    fs::write(hub.root.path().join("source/config.json"), r#"{"model_type": "mpnet"}"#).unwrap();
    assert!(Process::new(&hub.settings).refusal().contains("mpnet"));
    assert!(hub.server.requests(WEIGHTS).is_empty());
}

#[test]
fn a_model_that_cannot_be_had_says_why_by_its_code_and_cause() {
    use std::error::Error as _;

    let failure = |settings: &Settings| Process::new(settings).models.load(false).unwrap_err();
    let hub = Hub::start(|answer| answer.truncate(answer.len() / 2));
    let offline = Settings { offline: true, ..hub.settings.clone() };
    assert_eq!(failure(&offline).code(), ErrorCode::ModelNotDownloaded);
    assert!(failure(&hub.settings).source().unwrap().is::<std::io::Error>());

    fs::write(hub.root.path().join("source/config.json"), r#"{"model_type": "mpnet"}"#).unwrap();
    let unusable = failure(&hub.settings);
    assert_eq!(unusable.code(), ErrorCode::UnusableModel);
    assert!(unusable.source().unwrap().is::<sagwan_models::Error>());
}

#[test]
fn each_language_has_a_pinned_default() {
    let hub = Hub::start(|_| ());
    Process::new(&Settings { embedder: Some(String::new()), ..hub.settings.clone() }).refusal();
    for model in [ENGLISH_MODEL, MULTILINGUAL_MODEL] {
        let requests = hub.server.requests("config.json");
        assert!(
            requests.iter().any(|request| request.path.contains(model) && !request.path.contains("/main/"))
        );
    }
}
