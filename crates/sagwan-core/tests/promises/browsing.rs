//! Lists show each entry and each space once, and spaces never mix.

use sagwan_core::{ErrorKind, Filter, NewEntry, Page, Space};

use crate::scratch::{Scratch, said};

fn texts(space: &Space, filter: &Filter, newest_first: bool) -> Vec<String> {
    let (mut page, mut texts) = (Page::default(), Vec::new());
    (page.limit, page.newest_first) = (1, newest_first);
    loop {
        let found = space.list(filter, &page).expect("a page");
        texts.extend(found.entries.into_iter().map(|entry| entry.text));
        page.cursor = found.next;
        if page.cursor.is_none() {
            return texts;
        }
    }
}

#[test]
fn pages_follow_the_time_said_and_days_are_the_speakers() {
    let scratch = Scratch::new();
    let space = scratch.space();
    space.add(said("CAFÉ", "2026-03-01T00:30+09:00")).unwrap();
    space.add(said("tied", "2026-02-28T15:30Z")).unwrap();
    space.add(said("old cafe\u{301}", "1965-01-01")).unwrap();
    let mut filter = Filter::default();
    assert_eq!(texts(&space, &filter, true), ["tied", "CAFÉ", "old cafe\u{301}"]);
    filter.text = Some("café".into());
    assert_eq!(texts(&space, &filter, false), ["old cafe\u{301}", "CAFÉ"]);
    (filter.text, filter.from) = (None, "2026-03-01".parse().ok());
    filter.to = filter.from;
    assert_eq!(texts(&space, &filter, false), ["CAFÉ"]);
    assert_eq!(Vec::from_iter(space.stats().unwrap().months.into_keys()), ["1965-01", "2026-02", "2026-03"]);
}

#[test]
fn names_that_look_alike_are_separate_spaces() {
    let scratch = Scratch::new();
    let names = ["", "../x", "A-B", "a\0b", "a\0c", "a-b", "a/b", "가게/api", "학교/api"];
    std::thread::scope(|threads| {
        for name in names {
            let memory = scratch.reopen();
            threads.spawn(move || memory.space(name).add(NewEntry::new(format!("in {name}"))).unwrap());
        }
    });
    let mut page = Page::default();
    page.limit = 1;
    for name in names {
        assert_eq!(texts(&scratch.memory.space(name), &Filter::default(), false), [format!("in {name}")]);
        let found = scratch.memory.spaces("", &page).unwrap();
        assert_eq!(found.spaces[0].name.as_str(), name);
        page.cursor = found.next;
    }
    assert_eq!(page.cursor, None);
    assert_eq!(scratch.memory.spaces("API", &Page::default()).unwrap().spaces.len(), 2);
}

#[test]
fn nesting_is_kept_up_to_the_limit_and_refused_past_it() {
    let scratch = Scratch::new();
    let mut entry = NewEntry::new("deep");
    entry.meta = Some((0..63).fold(1.into(), |inner, _| serde_json::Value::Array(vec![inner])));
    let id = scratch.space().add(entry.clone()).unwrap().id;
    assert_eq!(scratch.space().show(id).unwrap().record.get("meta"), entry.meta.as_ref());
    entry.meta = Some(serde_json::json!([entry.meta]));
    assert_eq!(scratch.space().add(entry).unwrap_err().kind(), ErrorKind::TooLarge);
}
