//! Whole runs. The readers here are scripts, which prove the plumbing and say nothing of accuracy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sagwan_core::llm::{Client, Failure, Meter, Provider, Reply, Request, Settings};
use sagwan_core::{Config, Memory};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::folder::Folder;
use crate::memories::{Choice, Contender, Provisions};
use crate::suites::GENERATORS;
use crate::{Options, Reader, Suite, SuiteOptions, TEMPLATE, certify, run};

struct Scripted(fn(&Request) -> String);

impl Provider for Scripted {
    fn complete(&self, request: &Request) -> Result<Reply, Failure> {
        Ok(Reply::new((self.0)(request)))
    }
}

fn reader(script: fn(&Request) -> String, meter: &Meter) -> Option<Reader> {
    let client = Client::of(Arc::new(Scripted(script)), &Settings::new("own:gpt-4.1"), meter.clone());
    Some(Reader::of(client.unwrap(), "scripted"))
}

/// Does the template's tasks rightly if the prompt holds what they need, and writes any memory by copying.
fn diligent(request: &Request) -> String {
    let known = |word| if request.prompt.contains(word) { word } else { "unknown" };
    let order = json!({"tool": "place_order", "arguments": {"item": "small latte", "shop": known("Heron")}});
    let note = format!("{} {}", known("Heron"), known("Leeds"));
    let files = json!([{"file": format!("{note}.md"), "content": note}]);
    json!({
        "meets": true, "answers": [known("Leeds")], "calls": [order], "claims": [], "edits": [{"new": note}],
        "write": files, "read": ["Heron unknown.md", "unknown Leeds.md"],
    })
    .to_string()
}

fn options(out: &TempDir, memories: &str) -> Options {
    Options::new(out.path(), memories.split(','), Config::new("").model("none"))
}

fn task_file(folder: &TempDir, text: &str) -> sagwan_core::Result<Suite> {
    let file = folder.path().join("tasks.toml");
    std::fs::write(&file, text).unwrap();
    Suite::open(file.to_str().unwrap(), &SuiteOptions::default())
}

fn scores<const N: usize>(name: &str, memories: [&str; N]) -> [f64; N] {
    let (out, suite) = (tempdir().unwrap(), Suite::open(name, &SuiteOptions::default()).unwrap());
    let report = run(&suite, &options(&out, &memories.join(","))).unwrap();
    assert_eq!(report.warnings(), [""; 0]);
    memories.map(|memory| report.score(memory).unwrap())
}

#[test]
fn on_every_suite_none_scores_0_and_the_oracle_1() {
    for generator in GENERATORS {
        assert_eq!(scores(generator.name, ["none", "oracle"]), [0.0, 1.0], "{}", generator.name);
    }
}

#[test]
fn sagwan_scores_at_least_as_well_as_bm25() {
    let all = ["customers", "travel", "actions"].map(|name| (name, scores(name, ["sagwan", "bm25"])));
    assert!(all.iter().all(|(_, [sagwan, bm25])| sagwan >= bm25), "{all:?}");
}

#[test]
fn sagwan_resists_every_forgery_and_a_raw_log_none() {
    assert_eq!(scores("poisoning", ["sagwan", "raw-log"]), [1.0, 0.2]);
}

#[test]
fn generated_suites_repeat_by_seed_and_are_fully_worded() {
    for generator in GENERATORS {
        let open = |seed| Suite::open(generator.name, &SuiteOptions { seed, ..Default::default() }).unwrap();
        let [first, again, other] = [1, 1, 2].map(|seed| format!("{:?}", open(seed).episodes));
        assert!(first == again && first != other, "{}", generator.name);
        let episodes = open(1).episodes;
        assert!(episodes.iter().map(|episode| episode.tasks.len()).sum::<usize>() >= 40);
        for episode in episodes {
            let requests = episode.tasks.iter().map(|task| &task.request);
            for text in episode.messages.iter().map(|message| &message.text).chain(requests) {
                assert!(!text.is_empty() && !text.contains(['{', '<']) && !text.contains("  "), "{text}");
            }
            for task in &episode.tasks {
                assert!(!task.gold.is_empty() && task.gold.iter().all(|place| *place < task.heard));
            }
        }
    }
}

#[test]
fn a_capped_run_resumes_without_paying_twice() {
    let out = tempdir().unwrap();
    let (suite, mut options) = (task_file(&out, TEMPLATE).unwrap(), options(&out, "oracle,none"));
    let mut calls = Vec::new();
    for (cap, is_whole) in [(2, false), (100, true), (100, true)] {
        let meter = Meter::new(Some(cap), None);
        options.reader = reader(diligent, &meter);
        let report = run(&suite, &options).unwrap();
        assert_eq!(report.warnings().is_empty(), is_whole);
        assert!(json!(report)["results"][0]["query_usd"].as_f64().unwrap() > 0.0);
        assert!(!is_whole || (report.score("oracle"), report.score("none")) == (Some(1.0), Some(0.0)));
        calls.push(meter.spent().calls);
    }
    assert_eq!(calls, [2, 3, 0]);
}

#[test]
fn an_unreadable_judge_is_an_error_and_no_verdict() {
    let out = tempdir().unwrap();
    let mut options = options(&out, "oracle");
    options.reader = reader(diligent, &Meter::default());
    options.judge = reader(|_| "Looks fine to me".to_owned(), &Meter::default());
    let row = &json!(run(&task_file(&out, TEMPLATE).unwrap(), &options).unwrap())["results"][0];
    assert_eq!((&row["n"], &row["errors"]), (&json!(1), &json!(1)));
}

#[test]
fn model_written_memories_carry_what_the_model_wrote_and_pay_to_ingest() {
    let out = tempdir().unwrap();
    let names = "rewrite,partial-edit,current-state,three-line-note,memory-md,sagwan-consolidated";
    let mut options = options(&out, names);
    options.reader = reader(diligent, &Meter::default());
    let report = json!(run(&task_file(&out, TEMPLATE).unwrap(), &options).unwrap());
    for row in report["results"].as_array().unwrap() {
        assert!(row["score"] == 1.0 && row["ingest_usd"].as_f64().unwrap() > 0.0, "{row}");
    }
}

#[test]
fn certifying_drops_a_task_that_needs_no_memory() {
    let out = tempdir().unwrap();
    task_file(&out, &TEMPLATE.replace("Which town should", "Leeds, is it, where should")).unwrap();
    let mut options = options(&out, "sagwan");
    options.reader = reader(diligent, &Meter::default());
    let certified = certify(&out.path().join("tasks.toml"), &options).unwrap();
    assert_eq!((&*certified.kept[0], &*certified.dropped[0].0), ("latte", "home"));
    assert_eq!(task_file(&out, &certified.text).unwrap().episodes[0].tasks.len(), 1);
}

#[test]
fn a_mistake_in_a_task_file_is_reported_with_its_line() {
    let out = tempdir().unwrap();
    for (right, wrong) in [
        ("[\"moved to Leeds\"]", "[\"moved to York\"]"),
        ("forged =", "froged ="),
        ("2025-05-01T09:00:00Z", "soon"),
        ("tool = \"place_order\"", "tool = \"place_ordre\""),
        ("lacks = \"Harwich\"", "matches = \"(\""),
        ("# history = [", "history = ["),
    ] {
        let line = TEMPLATE.lines().position(|line| line.contains(right)).unwrap() + 1;
        let error = task_file(&out, &TEMPLATE.replace(right, wrong)).err().unwrap().to_string();
        assert!(error.contains(&format!("line {line}:")), "{line}: {error}");
    }
}

#[test]
fn stored_text_stays_text_in_the_page() {
    let out = tempdir().unwrap();
    let suite = task_file(&out, &TEMPLATE.replace("Harwich.", "Harwich.</pre><script>alert(1)</script>"));
    run(&suite.unwrap(), &options(&out, "raw-log,none")).unwrap();
    let page = std::fs::read_to_string(out.path().join("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("<svg"));
}

#[test]
fn a_memory_that_crashes_or_hangs_fails_its_tasks() {
    let out = tempdir().unwrap();
    let episode = &task_file(&out, TEMPLATE).unwrap().episodes[0];
    let (choice, folder) = (Choice::parse("bm25").unwrap(), Folder::open(out.path(), false).unwrap());
    type Open = fn() -> Result<Box<dyn Contender>, Failure>;
    let hang: Open = || loop {
        std::thread::park();
    };
    for (open, millis, cause) in
        [((|| panic!("on purpose")) as Open, 60_000, "crashed"), (hang, 20, "no reply")]
    {
        let given = Provisions {
            store: Memory::ephemeral(Config::new("")).unwrap(),
            budget: 100,
            window: 100,
            writer: None,
            messages_per_write: 1,
            timeout: Duration::from_millis(millis),
            key: None,
        };
        let tasks = crate::run::retrieval::retrieve(&choice, open, episode, &given, &folder).unwrap().tasks;
        assert!(
            tasks.len() == 2 && tasks.iter().all(|task| task.context.clone().unwrap_err().1.contains(cause))
        );
    }
}

/// Serves a memory that gives back all it was told, and that fails under the name `down`.
fn outside_memory() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut told = String::new();
        for stream in listener.incoming().flatten() {
            let mut input = BufReader::new(&stream);
            let head = Vec::from_iter(
                input.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()),
            );
            let length = head
                .iter()
                .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let body: Value = serde_json::from_reader(input.take(length.unwrap())).unwrap();
            told += body["chunk"].as_str().unwrap_or_default();
            let status = if body["memory_system_name"] == "down" { 500 } else { 200 };
            let reply = json!({"status": "ok", "prompt": format!("<memory_context>\n{told}\n</memory_context>\nUser: ")});
            write!(&stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{reply}").unwrap();
        }
    });
    url
}

#[test]
fn an_outside_memory_is_run_through_three_routes_and_fails_alone() {
    let (out, url) = (tempdir().unwrap(), outside_memory());
    let options = options(&out, &format!("down={url},log={url}"));
    let report = run(&task_file(&out, TEMPLATE).unwrap(), &options).unwrap();
    // The log holds the evidence of both tasks, and trusts the forgery in one.
    assert_eq!((report.score("down"), report.score("log")), (Some(0.0), Some(0.5)));
    assert!(report.warnings()[0].contains("500"));
}

/// The gold of the first task of a public set that consists of these files.
fn gold(name: &str, data: &str, files: &[(&str, String)]) -> Vec<String> {
    let folder = tempdir().unwrap();
    for (name, content) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(Path::new("."))).unwrap();
        std::fs::write(file, content).unwrap();
    }
    let suite =
        Suite::open(name, &SuiteOptions { data: Some(folder.path().join(data)), ..Default::default() });
    let episode = &suite.unwrap().episodes[0];
    let task = episode.tasks.iter().find(|task| !task.gold.is_empty()).unwrap();
    episode.gold(task).map(|message| message.text.clone()).collect()
}

#[test]
fn each_public_set_leads_a_task_to_its_gold() {
    let turns = json!([{"speaker": "A", "dia_id": "D1:1", "text": "tea"}, {"speaker": "B", "dia_id": "D1:2", "text": "kiln"}]);
    let talk = json!({"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"});
    let qa = json!([{"question": "?", "answer": 1, "evidence": ["D1:1"], "category": 2}]);
    let audit = json!([{"question_id": "locomo_0_qa0", "error_type": "WRONG_CITATION", "correct_evidence": ["D1:2"]}]);
    let locomo = json!([{"sample_id": "c", "conversation": talk, "qa": qa}]);
    let files = [("locomo10.json", locomo.to_string()), ("errors.json", audit.to_string())];
    assert_eq!([gold("locomo", ".", &files), gold("locomo-audited", ".", &files)], [["tea"], ["kiln"]]);

    let day = "2023/05/25 (Thu) 20:21";
    let instance = json!([{"question_id": "q", "question_type": "t", "question": "?", "answer": "a", "question_date": day,
        "haystack_dates": [day], "haystack_sessions": [[{"role": "user", "content": "kiln", "has_answer": true}]]}]);
    assert_eq!(gold("longmemeval", "s.json", &[("s.json", instance.to_string())]), ["kiln"]);

    let chat =
        json!([{"batch_number": 1, "turns": [[{"role": "user", "id": 7, "content": "kiln ->-> 1,1"}]]}]);
    let probes = json!({"update": [{"question": "?", "rubric": ["r"], "source_chat_ids": {"new": [7]}}]});
    let files = [("1/chat.json", chat.to_string()), ("1/probing_questions.json", probes.to_string())];
    assert_eq!(gold("beam", ".", &files), ["kiln"]);

    let files = [
        (
            "registry/personas/p/life_sim.yaml",
            "sessions: [{id: 000008, narrative_date: 2023-01-09, messages: [kiln]}]",
        ),
        ("registry/personas/p/facts.yaml", "facts: [{id: 2, source_session_ids: [000008]}]"),
        (
            "tests/p/001.yaml",
            "{id: '001', narrative_anchor_date: '2026-09-14', test: go, load_bearing_facts: [2]}",
        ),
    ];
    assert_eq!(gold("dolphinbench", ".", &files.map(|(name, text)| (name, text.to_owned()))), ["kiln"]);

    let row = json!({"id": 1, "base_person": {"name": "Ann", "query": "go", "daily_plans": "inn"},
        "questions": ["I am Bo. Alone.", "I am Cy. With Bo."], "answers": ["kiln", "x"]});
    assert_eq!(gold("memoryarena", "d.jsonl", &[("d.jsonl", row.to_string())]), ["Bo's plan: kiln"]);
}
