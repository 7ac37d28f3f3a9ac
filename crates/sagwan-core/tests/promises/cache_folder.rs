//! The cache folder stays within its bound, and no fault of it changes an answer.

use std::fs;
use std::path::Path;

use sagwan_core::{Budget, Request, Space};

use crate::scratch::{Scratch, fill, index_files};

fn size(cache: &Path) -> u64 {
    index_files(cache).iter().map(|file| fs::metadata(file).expect("a file").len()).sum()
}

fn recall(space: &Space) -> String {
    let mut request = Request::new("note 77");
    request.budget = Budget::Chars(400);
    space.recall(&request).expect("a recall").context
}

#[test]
fn past_the_bound_the_spaces_least_recently_used_lose_their_files() {
    let sample = Scratch::new();
    fill(&sample.space(), "quartz", 200);
    let bound = size(&sample.path("store/cache")) * 7 / 2;
    let scratch = Scratch::with(|config| config.cache_disk_bytes(bound));
    let (cache, words) = (scratch.path("store/cache"), ["quartz", "zircon", "jasper", "garnet", "basalt"]);
    let written = words.map(|word| {
        let before = index_files(&cache);
        fill(&scratch.memory.space(word), word, 200);
        recall(&scratch.memory.space("quartz"));
        assert!(size(&cache) <= bound);
        index_files(&cache).into_iter().find(|file| !before.contains(file)).unwrap()
    });
    assert_eq!(written.map(|file| file.exists()), [true, false, false, true, true]);
    assert!(recall(&scratch.reopen().space("zircon")).contains("zircon note 77"));
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_changes_no_answer() {
    let scratch = Scratch::new();
    fill(&scratch.space(), "quartz", 200);
    let (cache, ask) = (scratch.path("store/cache"), || recall(&scratch.reopen().space("default")));
    let expected = ask();
    let harms: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().take(999).for_each(|b| *b ^= 1),
    ];
    for harm in harms {
        assert!(size(&cache) > 0);
        for file in index_files(&cache) {
            let mut bytes = fs::read(&file).unwrap();
            harm(&mut bytes);
            fs::remove_file(&file).and_then(|()| fs::write(&file, bytes)).unwrap();
        }
        assert_eq!(ask(), expected);
    }
    fs::remove_dir_all(&cache).and_then(|()| fs::write(&cache, "in the way")).unwrap();
    assert_eq!(ask(), expected);
}
