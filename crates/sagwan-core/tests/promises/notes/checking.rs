//! Any folder of notes can be checked, and repaired without loss.

use sagwan_core::{diagnose_notes, repair_notes};

use super::Desk;

#[test]
fn the_doctor_follows_links_as_people_write_them() {
    let desk = Desk::new();
    let index = "- [A](a%20b.md#top) [web](https://example.org/x.md)\n- [C](./c d.md) `[no](code.md)`\n- [Gone](gone.md)\n";
    desk.put("MEMORY.md", index);
    desk.put("a b.md", "See [[Deep note]].");
    desk.put("c d.md", "");
    desk.put("sub/deep.md", "---\nname: Deep note\n---\n[back](../MEMORY.md)");
    desk.put("lost.md", "[other](lost too.md)");
    desk.put("lost too.md", "[other](lost.md)");
    let found = diagnose_notes(&desk.dir).unwrap();
    assert_eq!(found.orphans, ["lost too.md", "lost.md"]);
    assert_eq!(
        Vec::from_iter(found.broken_links.iter().map(|link| (link.line, &*link.target))),
        [(3, "gone.md")]
    );
}

#[test]
fn a_repair_reaches_every_file_and_keeps_every_line() {
    for tail in ["", "```\nleft open\n"] {
        let desk = Desk::new();
        let lines =
            String::from_iter((0..if tail.is_empty() { 300 } else { 3 }).map(|n| format!("- line {n}.\n")));
        desk.put("MEMORY.md", &format!("- [Gone](gone.md) matters\n- [Moved](Tea.md)\n{lines}{tail}"));
        desk.put("old/tea.md", "");
        desk.put("my notes (1).md", "---\nname: Kiln\ndescription: how to fire it\n---\n");
        let repair = repair_notes(&desk.dir).unwrap();
        desk.assert_sound();
        let all = desk.read("MEMORY.md") + &repair.overflow.map(|name| desk.read(&name)).unwrap_or_default();
        assert!(lines.lines().all(|line| all.contains(line)));
        for line in
            ["Gone (missing: gone.md) matters", "[Moved](old/tea.md)", "[Kiln](my%20notes%20%281%29.md): how"]
        {
            assert!(all.contains(line), "{all}");
        }
        assert_eq!(repair_notes(&desk.dir).unwrap(), Default::default());
    }
}
