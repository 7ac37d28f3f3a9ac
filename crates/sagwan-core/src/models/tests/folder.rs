//! A model in a folder, and its prepared file.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Process, Settings, settings, tiny};

fn tiny_model(name: &str) -> (TempDir, PathBuf, Settings) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(name);
    tiny::write(&folder, 1);
    let settings = settings(&root.path().join("models"), folder.to_str().unwrap());
    (root, folder, settings)
}

fn id(settings: &Settings) -> String {
    Process::new(settings).embedder().id().to_owned()
}

#[test]
fn a_vector_has_unit_length_and_does_not_depend_on_its_batch() {
    let (_root, _, settings) = tiny_model("tiny");
    let embedder = Process::new(&settings).embedder();
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |words| (0..words).map(|_| tiny::WORDS[random.usize(3..6)]).collect::<Vec<_>>().join(" ");
    let texts: Vec<String> = (0..24).map(|number| text(number * 7 % 24)).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let together = embedder.embed(&texts).unwrap();
    assert_eq!(together, texts.iter().map(|text| embedder.embed_request(text).unwrap()).collect::<Vec<_>>());
    assert!(together.iter().all(|vector| (vector.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-5));
    assert_ne!(together[1], together[2]);
    assert!(embedder.embed(&[]).unwrap().is_empty());
}

#[test]
fn only_the_start_of_a_huge_text_counts() {
    let (_root, _, settings) = tiny_model("tiny");
    let embedder = Process::new(&settings).embedder();
    let vector = |text: &str| embedder.embed_request(text).unwrap();
    assert_eq!(vector(&"tea ".repeat(1 << 18)), vector(&"tea ".repeat(254)));
    assert_eq!(vector(&"한".repeat(1 << 18)), vector("unknown"));
    assert_eq!(vector(&format!("{}milk", " ".repeat(1 << 20))), vector("milk"));
}

#[test]
fn the_id_follows_the_content_and_not_the_place() {
    let (_root, folder, settings) = tiny_model("tiny");
    let (_other_root, other_folder, other) = tiny_model("copy");
    let first = id(&settings);
    assert_eq!(id(&other), first);
    for dtype in ["F16", "BF16"] {
        tiny::write_as(&other_folder, 1, dtype);
        assert_eq!(id(&other), first, "{dtype}");
    }
    tiny::write(&folder, 2);
    assert_ne!(id(&settings), first);
}

#[test]
fn pooling_and_prefixes_are_read_from_the_folder() {
    let (_root, folder, plain) = tiny_model("tiny");
    let mean = Process::new(&plain).embedder();
    let expected = mean.embed(&["query: tea", "passage: tea", "tea"]).unwrap();

    let (_e5_root, _, e5) = tiny_model("e5-tiny");
    let e5 = Process::new(&e5).embedder();
    assert_eq!([e5.embed_request("tea").unwrap(), e5.embed(&["tea"]).unwrap().concat()], expected[..2]);

    fs::write(folder.join("config_sentence_transformers.json"), r#"{"prompts": {"query": "query: "}}"#)
        .unwrap();
    assert_eq!(Process::new(&plain).embedder().embed_request("tea").unwrap(), expected[0]);

    fs::create_dir(folder.join("1_Pooling")).unwrap();
    fs::write(folder.join("1_Pooling/config.json"), "\u{feff}{\"pooling_mode_cls_token\": true}\r\n")
        .unwrap();
    let first_token = Process::new(&plain).embedder();
    assert_ne!(first_token.embed(&["tea"]).unwrap()[0], expected[2]);
    assert!(first_token.id() != mean.id() && e5.id() != mean.id());
}

#[test]
fn a_damaged_prepared_file_is_made_again() {
    let (root, _, settings) = tiny_model("tiny");
    let vector = || Process::new(&settings).embedder().embed_request("oat milks").unwrap();
    let expected = vector();
    let home = root.path().join("models").read_dir().unwrap().next().unwrap().unwrap().path();
    let file = home.join(format!("prepared-{}.bin", sagwan_models::FORMAT));
    let whole = fs::read(&file).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    // The first is in the vector of the word "milk", which is checked only when it is used.
    let places =
        [4 * 72 + 30, whole.len() / 2, whole.len() - 40, whole.len() - 20, whole.len() - 12, whole.len() - 1];
    for damaged in places.map(flipped).into_iter().chain([Vec::new(), whole[..whole.len() / 2].to_vec()]) {
        fs::write(&file, damaged).unwrap();
        assert_eq!(vector(), expected);
        assert!(fs::read(&file).unwrap() == whole);
    }
}

#[test]
fn a_folder_works_with_nowhere_to_keep_its_prepared_file() {
    let (_root, folder, settings) = tiny_model("tiny");
    for dir in [None, Some(folder.join("config.json/models"))] {
        assert_eq!(id(&Settings { dir, ..settings.clone() }), id(&settings));
    }
}

#[test]
fn an_unusable_model_is_refused_with_the_reason() {
    for (file, content, reason) in [
        ("config.json", r#"{"model_type": "mpnet"}"#, "\"mpnet\""),
        ("config.json", "{", "cannot read config.json"),
        ("tokenizer.json", r#"{"normalizer": null, "model": {"vocab": {}}}"#, "only WordPiece and Unigram"),
        ("model.safetensors", "version 1 of a pointer to the weights", "Git LFS pointer"),
        ("modules.json", r#"[{"type": "sentence_transformers.models.Dense"}]"#, "\"Dense\""),
    ] {
        let (_root, folder, settings) = tiny_model("tiny");
        fs::write(folder.join(file), content).unwrap();
        let warning = Process::new(&settings).refusal();
        assert!(warning.contains(reason) && warning.contains("keywords"), "{warning}");
    }
    let (root, folder, _) = tiny_model("tiny");
    let weights = fs::read(folder.join("model.safetensors")).unwrap();
    fs::write(folder.join("model.safetensors"), &weights[..weights.len() - 1]).unwrap();
    for (path, reason) in [
        ("gone", "no such folder"),
        ("", "no config.json"),
        ("tiny/config.json", "is a file"),
        ("tiny", "cut short"),
    ] {
        let warning =
            Process::new(&settings(root.path(), root.path().join(path).to_str().unwrap())).refusal();
        assert!(warning.contains(reason), "{warning}");
    }
}

#[test]
fn an_embedder_is_not_taken_for_a_reranker() {
    let (_root, _, settings) = tiny_model("tiny");
    let process = Process::new(&Settings { reranker: settings.embedder.clone(), ..settings });
    assert!(process.models.reranker().is_none());
    assert!(process.heard("warning").concat().contains("not a cross-encoder"));
}
