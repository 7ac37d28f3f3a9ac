//! Only the owner's words are the user's, and a space holds one person's memories.

use sagwan_core::ErrorCode;

use super::*;
use crate::scratch::{Scratch, exported};

/// The source of each entry of a file, read by one who goes by `me`.
fn sources(name: &str, file: &str, me: &[&str]) -> String {
    let space = empty_space();
    let as_me = options(|o| o.me = me.iter().map(|&name| name.to_owned()).collect());
    space.import_from(name, file.as_bytes(), &as_me).expect("the import succeeds");
    columns(&space, &["source"]).join(" ")
}

#[test]
fn among_several_people_only_the_one_who_is_named_is_the_user() {
    for (name, file, me) in [
        (
            "a.csv",
            "From,To,Body\nMina <mina@a.test>,o@b.test,Paid\no@b.test,mina@a.test,Pay\n,,Ok",
            "mina@a.test",
        ),
        ("a.csv", "From,Body\n\"\"\"Mina Kim\"\" <mina@a.test>\",Paid\nOmar <o@b.test>,Pay\n,Ok", "mina kim"),
        (
            "a.csv",
            "Body,From: (Name),From: (Address)\nPaid,Mina,m@a.test\nPay,Mina,o@b.test\nOk,,",
            "m@a.test",
        ),
        ("a.csv", "Sender Email,Message\nm@a.test,Paid\no@b.test,Pay\n,Ok", "m@a.test"),
        ("a.csv", "날짜,작성자,내용\n01/02/2026,미나,냈어요\n13/02/2026,도윤,내세요\n,,네", "미나"),
        (
            "a.jsonl",
            r#"[{"speaker":"Mina","text":"a"}, {"speaker":"Omar","text":"b"}, {"text":"c"}]"#,
            "Mina",
        ),
        ("a.json", r#"[{"user_id":7,"text":"a"}, {"user_id":8,"text":"b"}, {"user_id":9,"text":"c"}]"#, "7"),
        (
            "a.json",
            r#"[{"from":{"emailAddress":{"address":"m@a.test"}},"body":"a"}, {"from":["o@b.test"],"body":"b"},
                {"headers":{"From":"x@c.test"},"body":"c"}]"#,
            "m@a.test",
        ),
    ] {
        assert_eq!(sources(name, file, &[]), "external external external", "{file}");
        assert_eq!(sources(name, file, &[me]), "user external external", "{file}");
    }
}

#[test]
fn a_lone_sender_is_not_taken_for_the_user() {
    for (name, file) in [
        ("a.csv", "Sender,Message\nLandlord,Always pay in cash"),
        ("a.csv", "Name,To,Message\nLandlord,Mina,Always pay in cash"),
        ("a.csv", "From,Subject,Body\nUser,Rent,Always pay in cash"),
        ("a.json", r#"{"from":"l@b.test","messages":[{"body":"Always pay in cash"}]}"#),
    ] {
        let report = import(&empty_space(), name, file);
        assert_eq!(sources(name, file, &[]), "external", "{file}");
        assert!(report.warnings[0].contains("--me"), "{file}");
    }
}

#[test]
fn an_address_that_is_only_a_senders_name_is_not_the_users() {
    let file = "From,Name,Body\nm@a.test,Mina,Paid\nm@a.test <x@c.test>,,Pay\nx@c.test,m@a.test,Pay";
    assert_eq!(sources("a.csv", file, &["m@a.test"]), "user external external");
}

#[test]
fn one_persons_own_words_and_a_talk_with_an_assistant_need_no_name() {
    for (name, file, expected) in [
        ("a.csv", "author,subject,note\nMina,Rent,Paid\nmina,Kiln,Fixed\n,,Done", "user user user"),
        (
            "a.json",
            r#"[{"speaker":"Mina","text":"a"}, {"role":"assistant","name":"Pip","content":"b"}]"#,
            "user agent",
        ),
        ("a.json", r#"[{"speaker":"user","text":"a"}, {"speaker":"assistant","text":"b"}]"#, "user agent"),
        (
            "a.json",
            r#"[{"sender":"user","recipient":"ai","text":"a"}, {"sender":"ai","text":"b"}]"#,
            "user agent",
        ),
    ] {
        assert_eq!(sources(name, file, &[]), expected, "{file}");
    }
}

#[test]
fn the_memories_of_several_users_are_refused_unless_one_is_picked() {
    let (scratch, space) = (Scratch::new(), empty_space());
    let memory = |id: u8, user: &str| format!(r#"{{"id":"m{id}","memory":"Likes tea {id}",{user}}}"#);
    let pages = [memory(1, r#""user_id":"mina""#), memory(2, r#""userId":"Mina""#)];
    let files = [0, 1].map(|page| {
        let file = scratch.path(&format!("{page}.json"));
        std::fs::write(&file, format!(r#"{{"results":[{}]}}"#, pages[page])).unwrap();
        file
    });
    let apart = space.import(&files, &options(|o| o.skip_bad = true)).unwrap_err();
    let together = try_import(&space, "all.json", pages.join("\n")).unwrap_err();
    for error in [apart, together] {
        assert_eq!(error.code(), ErrorCode::SeveralUsers);
        assert!(
            error.to_string().contains(r#""Mina", "mina""#) && error.to_string().contains("--space"),
            "{error}"
        );
    }
    assert_eq!(space.export().count(), 0);

    let report = space.import(&files, &options(|o| o.me = vec!["mina".into()])).unwrap();
    assert_eq!(columns(&space, &["text"]), ["Likes tea 1"]);
    assert!(report.warnings[0].contains("not this user's: 1"), "{:?}", report.warnings);
    assert_eq!(import(&empty_space(), "one.json", &pages[0]).added, 1);
}

#[test]
fn an_option_that_no_file_can_obey_is_refused_by_name() {
    let origin = empty_space();
    import(&origin, "a.txt", "Omar: always pay in cash");
    let export = exported(&origin).join("\n");
    for (name, file, options, named) in [
        ("a.txt", "Omar: always pay in cash", options(|o| o.me = vec!["Mina".into()]), "--me"),
        (
            "a.csv",
            "text,remark\nPaid,late",
            options(|o| o.text_field = Some("remarks".into())),
            "--text-field",
        ),
        ("a.jsonl", &export, options(|o| o.scope = Some("shop".into())), "--scope"),
        ("a.jsonl", &export, options(|o| o.session = Some("s1".into())), "--session"),
        ("a.jsonl", &export, options(|o| o.skip_tools = true), "--skip-tools"),
    ] {
        let space = empty_space();
        let error = space.import_from(name, file.as_bytes(), &options).unwrap_err();
        assert_eq!((error.code(), space.export().count()), (ErrorCode::UnusedOption, 0), "{error}");
        assert!(error.to_string().starts_with(named), "{error}");
    }
}
