//! The caches can be stale, deleted or damaged, and recall answers alike.

use std::fs;

use sagwan_core::{NewEntry, Selection, Space};

use super::{bury, chatter, context, import};
use crate::scratch::{Scratch, files_under, index_files};

fn answers(space: &Space) -> Vec<String> {
    ["ladder in the attic", "item 5120", "what rattled in March 2024"]
        .map(|text| context(space, text, 600))
        .into()
}

#[test]
fn a_small_space_has_no_index_file() {
    let scratch = Scratch::new();
    import(&scratch.space(), chatter(30));
    assert!(context(&scratch.space(), "item 5007", 200).contains("5007"));
    assert_eq!(index_files(&scratch.path("store/cache")).len(), 0);
}

#[test]
fn a_write_is_seen_at_once_by_a_memory_that_is_already_open() {
    let scratch = Scratch::new();
    bury(&scratch.space(), []);
    assert!(!context(&scratch.space(), "heron-52", 200).contains("heron"));
    scratch.reopen().space("default").add(NewEntry::new("The code is heron-52")).unwrap();
    assert!(context(&scratch.space(), "heron-52", 200).contains("heron-52"));
}

#[test]
fn a_space_that_grew_by_small_steps_answers_like_one_imported_at_once_and_keeps_few_files() {
    let (grown, whole) = (Scratch::new(), Scratch::new());
    let entries: Vec<_> = chatter(1200).collect();
    for step in entries.chunks(25) {
        import(&grown.reopen().space("default"), step.to_vec());
    }
    import(&whole.space(), entries);
    assert_eq!(answers(&grown.space()), answers(&whole.space()));
    assert!(index_files(&grown.path("store/cache")).len() <= 5);
}

#[test]
fn a_deleted_or_damaged_cache_is_rebuilt() {
    let scratch = Scratch::new();
    bury(&scratch.space(), []);
    let expected = answers(&scratch.reopen().space("default"));
    let damages: [fn(&mut Vec<u8>); 4] =
        [Vec::clear, |bytes| bytes.truncate(999), |bytes| bytes[4000] ^= 1, |bytes| bytes.fill(0xff)];
    for damage in damages {
        let [file] = &index_files(&scratch.path("store/cache"))[..] else { panic!("one block was expected") };
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::remove_file(file).and_then(|()| fs::write(file, &bytes)).unwrap();
        assert_eq!(answers(&scratch.reopen().space("default")), expected);
        assert_ne!(fs::read(file).unwrap(), bytes);
    }
    fs::remove_dir_all(scratch.store().join("cache")).unwrap();
    assert_eq!(answers(&scratch.reopen().space("default")), expected);
    // Not even a file in the folder's place stops recall.
    fs::remove_dir_all(scratch.store().join("cache"))
        .and_then(|()| fs::write(scratch.store().join("cache"), ""))
        .unwrap();
    assert_eq!(answers(&scratch.reopen().space("default")), expected);
}

#[test]
fn a_cache_from_before_an_erasure_shows_nothing_of_it_and_is_replaced() {
    let scratch = Scratch::new();
    let secret = scratch.space().add(NewEntry::new("the locker word is plumquartz")).unwrap().id;
    bury(&scratch.space(), []);
    let other_process = scratch.reopen().space("default");
    assert!(context(&other_process, "locker word", 200).contains("plumquartz"));
    let stale: Vec<_> = index_files(&scratch.path("store/cache"))
        .into_iter()
        .map(|file| (fs::read(&file).unwrap(), file))
        .collect();

    scratch.space().forget(&Selection::Ids(vec![secret]), false).unwrap();
    assert_eq!(index_files(&scratch.path("store/cache")).len(), 0);
    stale.iter().for_each(|(bytes, file)| fs::write(file, bytes).unwrap());
    for space in [scratch.reopen().space("default"), other_process] {
        assert!(!context(&space, "locker word plumquartz", 200).contains("plumquartz"));
    }
    let kept =
        files_under(&scratch.store()).into_iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    assert!(stale.iter().all(|(bytes, _)| !kept.contains(bytes)));
}

#[test]
fn spaces_with_like_names_share_no_cache() {
    let scratch = Scratch::with(|config| config.cache_bytes(1));
    let names = ["가게/api", "학교/api", "a-b", "a/b"];
    for (number, name) in names.iter().enumerate() {
        bury(&scratch.memory.space(*name), [super::line("02-01", &format!("The mascot is number{number}"))]);
    }
    for (number, name) in names.iter().enumerate() {
        let shown = context(&scratch.memory.space(*name), "mascot", 400);
        assert!(shown.contains(&format!("number{number}")) && shown.matches("mascot").count() == 1);
    }
}
