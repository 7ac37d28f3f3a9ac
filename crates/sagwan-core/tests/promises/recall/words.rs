//! Keywords alone find what a request names, however it is spelt.

use sagwan_core::Request;

use super::{bury, context, line};
use crate::scratch::Scratch;

#[test]
fn a_request_finds_its_entry_across_endings_spacing_forms_and_slips() {
    let cases = [
        ("주간 회의를 옮겼다", &["회의", "주간회의", "\u{1112}\u{116c}\u{110b}\u{1174}", "뭘 옮기지?"][..]),
        ("Bought a secondhand accordion", &["what did I buy", "acordion", "accordions"]),
        ("parseHttpHeader throws in src/net/wire.rs", &["parse_http_header", "wire.rs"]),
        ("found my pasport at last", &["passport"]),
        ("We write C++ here", &["C++"]),
        ("🎂🎂", &["🎂"]),
    ];
    let scratch = Scratch::new();
    let space = scratch.space();
    bury(
        &space,
        cases
            .iter()
            .map(|(text, _)| line("02-01", text))
            .chain((0..9).map(|n| line("03-01", &format!("🎈 {n}")))),
    );
    for (text, requests) in cases {
        for request in requests {
            assert!(context(&space, request, 90).contains(text), "{request}");
        }
    }
}

#[test]
fn any_text_is_a_request_and_punctuation_asks_for_nothing() {
    let scratch = Scratch::new();
    let space = scratch.space();
    bury(&space, []);
    let longest = "ladder 사다리 9f ".repeat(Request::MAX_BYTES / 20);
    for request in ["don't", "a\\b/c", "NOT", "a:b AND (", "\u{1}s", "ሰላም", "สวัสดี", "*", &longest]
    {
        assert!(context(&space, request, 300).chars().count() <= 300);
    }
    for request in ["", "\"", "(", "\0", "?!…"] {
        assert_eq!(context(&space, request, 300), "");
    }
}
