//! Imports a chat, erases one message of it, and shows that importing it again does not bring that back.
//!
//! Run it with `cargo run --example import_and_erase`.

use sagwan_core::{Config, Filter, ImportOptions, Memory, Page, Selection};

const CHAT: &str = r#"
{"role": "user", "content": "The spare key is under the blue flowerpot.", "at": "2026-03-04T14:05:00+09:00"}
{"role": "user", "content": "When is the next firing?", "at": "2026-03-04T14:06:00+09:00"}
{"role": "assistant", "content": "Firing is on Friday.", "at": "2026-03-04T14:07:00+09:00"}
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let space = Memory::ephemeral(Config::new(""))?.space("mina");

    // The format is detected. `Space::import` takes files and folders.
    let import = || space.import_from("chat.jsonl", CHAT.as_bytes(), &ImportOptions::default());
    println!("Imported {} entries.", import()?.added);

    // An erasure cannot be undone, so look first, and then erase exactly what was shown.
    let mut filter = Filter::default();
    filter.text = Some("flowerpot".to_owned());
    let found = space.list(&filter, &Page::default())?.entries;
    found.iter().for_each(|entry| println!("Erasing: {}", entry.text));
    let selection = Selection::Ids(found.iter().map(|entry| entry.id).collect());
    let dry_run = false;
    assert_eq!(space.forget(&selection, dry_run)?.forgotten, 1);

    let again = import()?;
    println!("A second import added {} entries, and left out {} as erased.", again.added, again.erased);
    assert_eq!((again.added, again.erased), (0, 1));
    Ok(())
}
