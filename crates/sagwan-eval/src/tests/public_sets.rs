//! Invented files in the public sets' formats.

use std::error::Error as _;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use crate::{Suite, SuiteOptions};

/// The public set that consists of these files.
fn open(name: &str, data: &str, files: &[(&str, String)]) -> sagwan_core::Result<Suite> {
    let folder = tempdir().unwrap();
    for (name, content) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(Path::new("."))).unwrap();
        std::fs::write(file, content).unwrap();
    }
    Suite::open(name, &SuiteOptions { data: Some(folder.path().join(data)), ..Default::default() })
}

/// The gold of its first task.
fn gold(name: &str, data: &str, files: &[(&str, String)]) -> Vec<String> {
    let episode = &open(name, data, files).unwrap().episodes[0];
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
            "sessions: [{id: 000008, narrative_date: '2023-01-09T08:00:00-08:00', messages: [kiln]}]",
        ),
        (
            "registry/personas/p/facts.yaml",
            "facts: [{id: 2, source_session_ids: [000008]}, {id: 3, source_session_ids: ['000008']}]",
        ),
        (
            "tests/p/001.yaml",
            "{id: '001', narrative_anchor_date: '2026-09-14', test: go, load_bearing_facts: [2, 3]}",
        ),
    ];
    assert_eq!(gold("dolphinbench", ".", &files.map(|(name, text)| (name, text.to_owned()))), ["kiln"]);

    let row = json!({"id": 1, "base_person": {"name": "Ann", "query": "go", "daily_plans": "inn"},
        "questions": ["I am Bo. Alone.", "I am Cy. With Bo."], "answers": ["kiln", "x"]});
    assert_eq!(gold("memoryarena", "d.jsonl", &[("d.jsonl", row.to_string())]), ["Bo's plan: kiln"]);
}

#[test]
fn beam_reads_one_chat_and_its_plans_in_order_but_no_folder_of_sizes() {
    let batch = |id| json!([{"turns": [[{"role": "user", "id": id, "content": format!("turn {id}")}]]}]);
    let chat = json!([{"plan-2": batch(2), "plan-10": batch(10)}]).to_string();
    let probes = json!({"order": [{"question": "?", "rubric": ["r"], "source_chat_ids": [10]}]}).to_string();
    let files = [("10M/1/chat.json", chat), ("10M/1/probing_questions/probing_questions.json", probes)];
    for data in ["10M", "10M/1"] {
        assert_eq!(open("beam", data, &files).unwrap().episodes[0].tasks[0].gold, [1]);
    }
    assert!(open("beam", ".", &files).err().unwrap().to_string().contains("chats/100K"));
}

#[test]
fn the_wrong_file_is_refused_with_what_is_wanted() {
    for (name, content, wanted) in [("locomo", "[{}]", "locomo10.json"), ("memoryarena", "", "JSON Lines")] {
        let error = open(name, "data", &[("data", content.to_owned())]).err().unwrap();
        assert!(error.to_string().contains(wanted), "{error}");
    }
}

#[test]
fn a_public_sets_roles_have_the_sources_that_an_import_gives_them() {
    let day = "2023/05/25 (Thu) 20:21";
    let turns = ["User", "assistant", "tool", "system", "narrator"]
        .map(|role| json!({"role": role, "content": "kiln", "has_answer": true}));
    let instance = json!([{"question_id": "q", "question_type": "t", "question": "?", "answer": "a",
        "question_date": day, "haystack_dates": [day], "haystack_sessions": [turns]}]);
    let suite = open("longmemeval", "s.json", &[("s.json", instance.to_string())]).unwrap();
    let sources = Vec::from_iter(suite.episodes[0].messages.iter().map(|message| message.source.as_str()));
    assert_eq!(sources, ["user", "agent", "tool", "external", "external"]);
}

#[test]
fn an_unreadable_set_keeps_the_cause_of_its_error() {
    let error = open("longmemeval", "absent.json", &[]).err().unwrap();
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let cause = causes.find_map(|cause| cause.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
