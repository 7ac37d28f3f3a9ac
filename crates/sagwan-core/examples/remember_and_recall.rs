//! Stores a few messages, and recalls the ones that a request needs.
//!
//! Run it with `cargo run --example remember_and_recall`.

use sagwan_core::{Budget, Config, Memory, NewEntry, Request};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A store is a folder or a postgres:// URL. Add `.model_dir(FOLDER)` to search by meaning too, which
    // downloads a model.
    let folder = tempfile::tempdir()?;
    let memory = Memory::open(Config::new(folder.path().to_string_lossy()))?;
    let mina = memory.space("mina");

    for (day, text) in [
        ("2025-03-03", "I take my latte with oat milk."),
        ("2025-04-12", "The pottery class moved to the studio behind the library, and starts an hour later."),
        (
            "2025-05-20",
            "My brother is flying in from Vancouver with both children, so I need two spare beds.",
        ),
        ("2025-06-02", "The dentist can see me next Friday."),
    ] {
        let mut entry = NewEntry::new(text);
        entry.at = Some(day.parse()?);
        mina.add(entry)?;
    }

    // The context is the text to put in a model's prompt. It never exceeds the budget.
    let mut request = Request::new("Order me a latte");
    request.budget = Budget::Chars(120);
    let recall = mina.recall(&request)?;
    println!("{}", recall.context);
    assert!(recall.context.contains("oat milk") && !recall.context.contains("Vancouver"));

    // Each space is a separate memory.
    assert!(memory.space("omar").recall(&request)?.entries.is_empty());
    Ok(())
}
