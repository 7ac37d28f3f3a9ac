//! The caller's guesses find what a request only implies.

use sagwan_core::{ErrorKind, Request, Space};

use super::{bury, line, recall, request};
use crate::scratch::Scratch;

fn history(scratch: &Scratch) -> Space {
    let others = (10..28).map(|n| line(&format!("06-{n}"), &format!("Outing {n} ran late")));
    bury(&scratch.space(), others.chain([line("01-02", "The wheelchair is back from repair")]));
    scratch.space()
}

fn guessing(text: &str, guesses: &[&str]) -> Request {
    let mut asked = request(text, 300);
    asked.guesses = guesses.iter().map(|&guess| guess.to_owned()).collect();
    asked
}

#[test]
fn a_right_guess_among_wrong_ones_finds_the_entry_and_none_is_shown() {
    let scratch = Scratch::new();
    let space = history(&scratch);
    assert!(!recall(&space, &guessing("Plan an outing", &[])).context.contains("wheelchair"));
    let guesses = ["I am vegan", "I use a wheelchair", "고소공포증이 있어", "We have twins"];
    let found = recall(&space, &guessing("Plan an outing", &guesses));
    assert!(found.context.contains("The wheelchair is back"), "{}", found.context);
    let answer = serde_json::to_string(&found).unwrap();
    assert!(guesses.iter().all(|guess| !answer.contains(guess)));
}

#[test]
fn wrong_guesses_do_not_push_out_what_the_request_names() {
    let scratch = Scratch::new();
    let guesses = [
        "The ladder in the attic is crooked",
        "My kettle rattled",
        "The fence needs dusting",
        "Outing ran late",
    ];
    assert!(
        recall(&history(&scratch), &guessing("wheelchair repair", &guesses)).context.contains("wheelchair")
    );
}

#[test]
fn empty_and_repeated_guesses_change_nothing_and_too_many_are_refused() {
    let scratch = Scratch::new();
    let space = history(&scratch);
    let context = |guesses: &[&str]| recall(&space, &guessing("Plan an outing", guesses)).context;
    assert_eq!(context(&["", " ", "?!"]), context(&[]));
    assert_eq!(context(&["A wheelchair", " a wheelchair"].repeat(9)), context(&["A wheelchair"]));
    let (many, long) = (["a", "b", "c", "d", "e", "f", "g", "h", "i"], "가".repeat(501));
    for (guesses, limit) in [(&many[..], "limit of 8"), (&[long.as_str()], "limit of 500")] {
        let error = space.recall(&guessing("Plan an outing", guesses)).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(limit), "{error}");
    }
}
