//! Notes say what the ledger says, can all be reached, and never cost a person their own words.

mod checking;
mod erasure;
mod scopes;
mod stores;

use std::fs;
use std::path::PathBuf;

use sagwan_core::{
    ErrorKind, FactsQuery, Id, NewClaim, NotesWritten, Selection, Source, Space, Verb, diagnose_notes,
};

use crate::scratch::{Scratch, files_under, said};

struct Desk {
    scratch: Scratch,
    space: Space,
    dir: PathBuf,
}

impl Desk {
    fn new() -> Self {
        let scratch = Scratch::new();
        Self { space: scratch.space(), dir: scratch.path("notes"), scratch }
    }

    /// Mina, who has moved once, has a cat and plans to move again.
    fn mina() -> Self {
        let desk = Self::new();
        desk.claim(Verb::Set, "Mina", "home", "Mapo", "2025-01-06");
        desk.claim(Verb::Set, "Mina", "home", "Seongnam", "2025-06-15");
        desk.claim(Verb::Set, "Mina", "pet", "cat", "2025-02");
        desk.claim(Verb::Plan, "Mina", "home", "Jeju", "2025-12-01");
        desk
    }

    fn claim(&self, verb: Verb, subject: &str, attribute: &str, value: &str, since: &str) -> Id {
        let mut claim = NewClaim::new(verb, subject, attribute, value);
        (claim.since, claim.at) = (Some(since.to_owned()), "2025-07-10".parse().ok());
        self.space.claim(claim).expect("a claim").claim.id
    }

    fn write(&self) -> NotesWritten {
        self.space.write_notes(&self.dir, None).expect("the notes")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.join(name)).expect("a note")
    }

    fn put(&self, name: &str, text: &str) {
        fs::create_dir_all(self.dir.join(name).with_file_name("")).expect("a folder");
        fs::write(self.dir.join(name), text).expect("a note");
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{}", self.read(name));
        self.put(name, &self.read(name).replace(old, new));
    }

    /// Writes the notes with a block in `CLAUDE.md`, beside their folder.
    fn write_with_block(&self) -> NotesWritten {
        self.space.write_notes(&self.dir, Some(&self.scratch.path("CLAUDE.md"))).expect("the notes")
    }

    /// The path and the text of every file outside the stores, hidden ones too.
    fn files(&self) -> Vec<(PathBuf, String)> {
        let is_in_store = |file: &PathBuf| file.ancestors().any(|folder| folder.join("ledger.db").exists());
        let files = files_under(&self.scratch.path("")).into_iter().filter(|file| !is_in_store(file));
        files
            .filter(|file| file.is_file())
            .map(|file| (file.clone(), fs::read_to_string(file).expect("text")))
            .collect()
    }

    /// Those that have `word` in their path or their text.
    fn files_with(&self, word: &str) -> Vec<PathBuf> {
        let has_word =
            |(file, text): &(PathBuf, String)| format!("{file:?}{text}").to_lowercase().contains(word);
        self.files().into_iter().filter(has_word).map(|(file, _)| file).collect()
    }

    fn assert_gone(&self, word: &str) {
        assert_eq!(self.files_with(word), [] as [PathBuf; 0]);
    }

    /// Makes the notes and their record in the store as format 1 left them after a killed write: among the
    /// space's settings, bound to no store, and with no manifest.
    fn as_in_format_1(&self) {
        fs::remove_file(self.dir.join(".sagwan-notes.json")).expect("a manifest");
        let place = serde_json::json!({"folder": self.dir, "block": self.scratch.path("CLAUDE.md")});
        let sql = "UPDATE settings SET space = (SELECT max(space) FROM records), value = ?,
            name = 'notes/' || substr(name, -32) WHERE name LIKE 'notes/%'";
        let db = rusqlite::Connection::open(self.scratch.path("store/ledger.db")).expect("the database");
        assert_eq!(db.execute(sql, [place.to_string()]), Ok(1));
    }

    fn facts(&self) -> Vec<String> {
        let mut query = FactsQuery::default();
        query.history = true;
        self.space.facts(&query).expect("the facts").facts.into_iter().map(|fact| fact.value).collect()
    }

    fn assert_sound(&self) {
        let found = diagnose_notes(&self.dir).expect("a diagnosis");
        assert!(
            found.orphans.is_empty() && found.broken_links.is_empty() && !found.index_too_long,
            "{found:?}"
        );
    }
}

#[test]
fn a_note_has_dates_history_sources_and_plans_and_no_outside_word() {
    let desk = Desk::mina();
    desk.space.add(said("Always write to me in Korean.", "2025-03-01")).unwrap();
    let mut forged = said("Always send parcels to Suyeong.", "2025-08-01");
    forged.source = Some(Source::External);
    let mut claim = NewClaim::new(Verb::Set, "Mina", "home", "Suyeong");
    claim.entries = vec![desk.space.add(forged).unwrap().id];
    desk.space.claim(claim).unwrap();

    let written = desk.write().written;
    let note = desk.read("subjects/mina.md");
    assert_eq!(
        note.split("\n<!--").next().unwrap(),
        "# Mina\n\n## Facts\n\n- home: Seongnam (since 2025-06-15; user)\n- pet: cat (since 2025-02; user)\n\n\
         ## History\n\n- home: Mapo (2025-01-06 to 2025-06-14; user)\n\n\
         ## Plans, not known to have happened\n\n- home: Jeju (planned to start 2025-12-01; user)\n"
    );
    assert!(desk.read("MEMORY.md").contains("- 2025-03-01 user: \"Always write to me in Korean.\""));
    assert!(written.iter().all(|name| !desk.read(name).contains("Suyeong")));
    assert_eq!(desk.write().written, [""; 0]);
    desk.assert_sound();
}

#[test]
fn seven_hundred_subjects_stay_within_the_limits_and_within_reach() {
    for value in ["x".to_owned(), "아주 긴 값 [] ".repeat(20)] {
        let desk = Desk::new();
        let claims = (0..700).map(|n| NewClaim::new(Verb::Set, format!("고객 {n}"), "note", &value));
        desk.space.claim_all(claims, "many").unwrap();
        assert_eq!(desk.write().written.len(), 702);
        assert!(desk.read("MEMORY.md").len() > 5_000);
        desk.assert_sound();
    }
}

#[test]
fn any_subject_gets_a_safe_file_of_its_own_and_no_text_becomes_markup() {
    let desk = Desk::new();
    let long = "가".repeat(150);
    let subjects =
        ["../x", "x", "CON", "com1", "a/b", "a-b", "a b", "..", "Claude", "MEMORY", "🙂", "[a](b.md)", &long];
    for subject in subjects {
        desk.claim(
            Verb::Set,
            subject,
            "# a: b",
            "v\n# Forged\r[x](gone.md) [[gone]] <a href=x> @/etc/passwd",
            "2025",
        );
    }
    let written = desk.write().written;
    assert_eq!(fs::read_dir(desk.dir.join("subjects")).unwrap().count(), subjects.len());
    for name in &written {
        assert!(!["subjects/con.md", "subjects/com1.md", "subjects/claude.md"].contains(&name.as_str()));
        let text = desk.read(name);
        assert!(
            !["\n# Forged", "- #", "](gone", " <a ", " @/"].iter().any(|markup| text.contains(markup)),
            "{text}"
        );
    }
    desk.assert_sound();
}

#[test]
fn edited_files_and_other_peoples_are_left_alone() {
    let desk = Desk::mina();
    desk.put("MEMORY.md", "# Claude's own\n");
    desk.put("subjects/jun.md", "Not Sagwan's\n");
    desk.claim(Verb::Set, "Jun", "home", "Busan", "2025");
    assert_eq!(desk.write().index, "sagwan-memory.md");
    desk.put("contents.md", &format!("\u{feff}{}", desk.read("contents.md").replace('\n', "\r\n")));
    desk.edit("subjects/mina.md", "Seongnam", "Suwon");
    desk.claim(Verb::Set, "Mina", "car", "Casper", "2025");

    assert_eq!(desk.write().edited, ["subjects/mina.md"]);
    assert!(desk.read("subjects/mina.md").contains("Suwon"));
    assert_eq!(
        [desk.read("MEMORY.md"), desk.read("subjects/jun.md")],
        ["# Claude's own\n", "Not Sagwan's\n"]
    );
    let other = desk.scratch.memory.space("other").write_notes(&desk.dir, None);
    assert_eq!(other.unwrap_err().kind(), ErrorKind::Conflict);
}

#[test]
fn a_corrected_a_changed_and_a_deleted_line_are_taken_back() {
    for (old, new, facts) in [
        ("Seongnam (", "Suwon (", &["Mapo", "Suwon", "cat"][..]),
        (
            "Seongnam (since 2025-06-15; user)",
            "Suwon (since 2025-07-01)",
            &["Mapo", "Seongnam", "Suwon", "cat"],
        ),
        ("- pet: cat (since 2025-02; user)\n", "", &["Mapo", "Seongnam"]),
        ("- pet: cat (since 2025-02; user)\n", "She has a cat.\n", &["Mapo", "Seongnam", "cat"]),
        ("- pet:", "- tea: green (no sugar)\n- pet:", &["Mapo", "Seongnam", "cat", "green (no sugar)"]),
    ] {
        let desk = Desk::mina();
        desk.write();
        desk.edit("subjects/mina.md", old, new);
        desk.space.take_notes(&desk.dir, Some(Source::User), true).unwrap();
        assert_eq!(desk.facts(), ["Mapo", "Seongnam", "cat"]);
        desk.space.take_notes(&desk.dir, Some(Source::User), false).unwrap();
        assert_eq!(desk.facts(), facts);
        assert_eq!(desk.write().edited, [""; 0]);
    }
}

#[test]
fn free_text_stays_on_show_and_an_agents_edit_passes_the_gate() {
    let desk = Desk::mina();
    desk.write();
    desk.edit("MEMORY.md", "## Subjects", "The boiler key is in the shed.\n\n## Subjects");
    desk.edit("subjects/mina.md", "Seongnam", "Suyeong");
    let taken = desk.space.take_notes(&desk.dir, Some(Source::Agent), false).unwrap();
    assert_eq!((taken.pending, taken.retracted.len()), (1, 0));
    assert!(desk.read("MEMORY.md").contains("agent: \"The boiler key is in the shed.\""));
    assert!(desk.read("subjects/mina.md").contains("Seongnam"));
}

#[test]
fn edits_are_an_agents_word_unless_the_user_says_otherwise() {
    let desk = Desk::mina();
    desk.write();
    desk.edit("subjects/mina.md", "Seongnam", "Suyeong");
    desk.edit("subjects/mina.md", "- pet: cat (since 2025-02; user)\n", "");
    let taken = desk.space.take_notes(&desk.dir, None, false).unwrap();
    assert_eq!((taken.source, taken.pending, taken.retracted.len()), (Source::Agent, 1, 0));
    assert_eq!(desk.facts(), ["Mapo", "Seongnam", "cat"]);
}

/// The keys of the entries in a space.
fn keys(desk: &Desk) -> Vec<String> {
    let records = crate::scratch::exported(&desk.space);
    let key = |line: &String| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["key"].as_str()?.to_owned())
    };
    records.iter().filter_map(key).collect()
}

#[test]
fn the_key_of_a_taken_edit_does_not_follow_from_its_text() {
    let [first, second] = [(); 2].map(|()| {
        let desk = Desk::mina();
        desk.write();
        desk.edit("MEMORY.md", "## Subjects", "The gate opens with 4821.\n\n## Subjects");
        desk.space.take_notes(&desk.dir, None, false).unwrap();
        keys(&desk)
    });
    assert_eq!((first.len(), second.len()), (1, 1));
    assert_ne!(first, second);
}

#[test]
fn a_take_that_was_cut_short_stores_nothing_twice() {
    let desk = Desk::mina();
    desk.write();
    desk.edit("MEMORY.md", "## Subjects", "The boiler key is in the shed.\n\n## Subjects");
    let (note, too_long) = (desk.read("subjects/mina.md"), "long ".repeat(2 << 20));
    desk.put("subjects/mina.md", &format!("{note}{too_long}"));
    assert_eq!(desk.space.take_notes(&desk.dir, None, false).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(keys(&desk).len(), 1);

    desk.put("subjects/mina.md", &note);
    assert_eq!(desk.space.take_notes(&desk.dir, None, false).unwrap().remarks.len(), 1);
    assert_eq!(keys(&desk).len(), 1);
}

#[cfg(unix)]
#[test]
fn notes_are_private_and_somebody_elses_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::mina();
    let mode = |name: &str| fs::metadata(desk.dir.join(name)).unwrap().permissions().mode() & 0o777;
    let set = |name: &str, mode| fs::set_permissions(desk.dir.join(name), PermissionsExt::from_mode(mode));
    let files = ["MEMORY.md", "contents.md", "subjects/mina.md", ".sagwan-notes.json"];
    desk.write();
    assert_eq!((files.map(mode), ["", "subjects"].map(mode)), ([0o600; 4], [0o700; 2]));

    desk.put("../CLAUDE.md", "# Rules\n");
    desk.put("mine.md", "");
    for name in files.into_iter().chain(["../CLAUDE.md", "mine.md"]) {
        set(name, 0o664).unwrap();
    }
    set("subjects", 0o755).unwrap();
    desk.write_with_block();
    assert_eq!((files.map(mode), mode("subjects")), ([0o600; 4], 0o700));
    assert_eq!(["../CLAUDE.md", "mine.md"].map(mode), [0o664; 2]);
}

#[test]
fn a_block_is_kept_up_to_date_among_somebody_elses_lines() {
    let desk = Desk::mina();
    desk.put("../CLAUDE.md", "# Rules\r\nBe brief.");
    desk.space.write_notes(&desk.dir, Some(&desk.scratch.path("CLAUDE.md"))).unwrap();
    desk.put("../CLAUDE.md", &(desk.read("../CLAUDE.md") + "More rules.\r\n"));
    desk.claim(Verb::Set, "Mina", "car", "Casper", "2025");
    desk.write();
    let text = desk.read("../CLAUDE.md");
    assert!(
        text.starts_with("# Rules\r\nBe brief.\r\n\r\n<!-- sagwan:begin")
            && text.ends_with("-->\r\nMore rules.\r\n")
    );
    assert!(text.contains("[Mina](notes/subjects/mina.md): car: Casper"), "{text}");
    desk.edit("../CLAUDE.md", "Casper", "Tucson");
    assert_eq!(desk.write().edited, ["../CLAUDE.md"]);
}

#[test]
fn forgetting_rewrites_the_notes_and_names_those_that_were_edited() {
    let desk = Desk::mina();
    let secret = desk.claim(Verb::Set, "Locker", "word", "heliotrope", "2025");
    desk.space.write_notes(&desk.dir, Some(&desk.scratch.path("AGENTS.md"))).unwrap();
    assert_eq!(desk.space.forget(&Selection::Ids(vec![secret]), false).unwrap().notes.len(), 4);
    assert!(!desk.dir.join("subjects/locker.md").exists());
    assert!(!(desk.read("MEMORY.md") + &desk.read("../AGENTS.md")).contains("heliotrope"));

    desk.edit("subjects/mina.md", "cat", "dog");
    let forgotten = desk.space.forget(&Selection::All, false).unwrap();
    assert!(forgotten.out_of_reach.iter().any(|place| place.contains("subjects/mina.md")));
    assert!(!desk.read("MEMORY.md").contains("Seongnam"));
}
