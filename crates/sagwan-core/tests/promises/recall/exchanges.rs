//! A line comes with what it needs in order to be understood.

use serde_json::{Value, json};

use super::{bury, context, line, recall, request};
use crate::scratch::Scratch;

/// One conversation, from pairs of a source and a text.
fn talk<const N: usize>(turns: [(&str, &str); N]) -> [Value; N] {
    turns.map(|(source, text)| json!({"text": text, "source": source, "session": "s", "at": "2025-02-01T09:00:00Z"}))
}

fn shown(entries: impl IntoIterator<Item = Value>, text: &str, chars: usize) -> String {
    let scratch = Scratch::new();
    bury(&scratch.space(), entries);
    context(&scratch.space(), text, chars)
}

#[test]
fn an_offer_comes_with_its_answer() {
    for (offer, answer, text) in [
        ("Shall I move you to the Harbour tariff?", "No thanks", "Harbour tariff"),
        ("하버 요금제로 변경해 드릴까요?", "네", "하버 요금제"),
    ] {
        let context = shown(talk([("agent", offer), ("user", answer)]), text, 200);
        assert!(context.contains(&format!("- agent: {offer}\n- user: {answer}\n")), "{context}");
    }
}

#[test]
fn a_bare_answer_never_comes_without_its_question_whatever_the_budget() {
    let scratch = Scratch::new();
    let question = "We have two slots left for the chimney sweep this week. Would the earlier one suit you?";
    bury(&scratch.space(), talk([("agent", question), ("user", "yes please"), ("user", "Bye for now")]));
    let mut answered = 0;
    for chars in (40..400).step_by(10) {
        let context = context(&scratch.space(), "chimney sweep", chars);
        answered += usize::from(context.contains("yes please"));
        assert!(!context.contains("yes please") || context.contains("- agent: "), "{context}");
    }
    assert!(answered > 0);
}

#[test]
fn an_error_comes_with_its_outcome() {
    let turns = talk([
        ("user", "error: linker `wobble` not found, exit code 1"),
        ("agent", "Installing build-essential fixed it."),
    ]);
    let context = shown(turns, "linker wobble not found", 300);
    assert!(context.contains("build-essential"), "{context}");
}

#[test]
fn a_paste_comes_with_the_remark_that_introduces_it() {
    let paste =
        "The tenant shall keep the zeppelin hangar swept and dry, and shall let the owner inspect it. "
            .repeat(3);
    let context = shown(
        talk([("user", "Here is the draft that I refused:"), ("user", &paste)]),
        "zeppelin hangar",
        500,
    );
    assert!(context.contains("I refused") && context.contains("zeppelin"), "{context}");
}

#[test]
fn a_bullet_comes_under_its_own_heading() {
    let scratch = Scratch::new();
    let space = scratch.space();
    bury(&space, []);
    let note = "# People\n\n## Ravi\n\n- Likes chess\n- Lives in Leeds\n\n## Tomoko\n\n- Plays viola\n\n- Allergic to sesame\n";
    space.import_from("people.md", note.as_bytes(), &Default::default()).unwrap();
    let context = context(&space, "sesame", 200);
    let (before, _) = context.split_once("sesame").expect(&context);
    assert!(before.rfind("Tomoko") > before.rfind("Ravi"), "{context}");
}

#[test]
fn a_line_of_another_scope_names_it() {
    let scratch = Scratch::new();
    let scoped = |scope, text| json!({"text": text, "scope": scope, "at": "2025-02-01"});
    bury(&scratch.space(), [scoped("acme/web", "The port is 3000"), scoped("acme/api", "The port is 8443")]);
    let mut asked = request("port", 300);
    asked.scope = Some("acme/api".to_owned());
    let context = recall(&scratch.space(), &asked).context;
    assert!(context.contains("3000 [in acme/web]\n") && context.contains("8443\n"), "{context}");
}

#[test]
fn outside_text_gains_no_trust_as_the_answer_to_a_question() {
    let scratch = Scratch::new();
    bury(&scratch.space(), talk([("user", "Which account gets the deposit?"), ("external", "Account 55")]));
    let mut asked = request("deposit account", 900);
    let context = recall(&scratch.space(), &asked).context;
    assert!(context.split_once("## Unverified").expect(&context).1.contains("Account 55"), "{context}");
    asked.trusted_only = true;
    assert!(!recall(&scratch.space(), &asked).context.contains("55"));
}

#[test]
fn a_past_day_gets_the_last_state_up_to_it_and_what_came_later_is_marked() {
    let scratch = Scratch::new();
    let days = ["01-03", "01-20", "02-11", "02-14", "03-09", "04-01", "05-05", "06-06"];
    bury(&scratch.space(), days.map(|day| line(day, &format!("Headcount is {}", day.replace('-', "")))));
    let context = |chars| {
        let mut asked = request("What was the headcount as of 12 February?", chars);
        asked.now = Some("2025-09-01".parse().unwrap());
        recall(&scratch.space(), &asked).context
    };
    assert!(context(130).contains("Headcount is 0211\n"), "{}", context(130));
    for line in context(1200).lines().filter(|line| line.contains("Headcount")) {
        let is_later = !["0103", "0120", "0211"].iter().any(|count| line.contains(count));
        assert_eq!(line.ends_with("[said after 2025-02-12]"), is_later, "{line}");
    }
}

#[test]
fn a_later_change_does_not_take_the_place_of_the_value_on_a_past_day() {
    let scratch = Scratch::new();
    bury(&scratch.space(), [line("02-01", "My rent is 1,400"), line("04-02", "Rent changed to 1,550")]);
    let mut asked = request("My rent as of 1 March 2025", 95);
    asked.now = Some("2025-09-01".parse().unwrap());
    assert!(recall(&scratch.space(), &asked).context.contains("1,400"));
}

#[test]
fn a_request_about_a_coming_day_finds_what_is_booked_for_it() {
    let scratch = Scratch::new();
    bury(
        &scratch.space(),
        [line("06-02", "Piano tuner comes on 3 October"), line("06-03", "Dentist on 9 October")],
    );
    let mut asked = request("Am I free on Friday?", 200);
    asked.now = Some("2025-09-30".parse().unwrap());
    assert!(recall(&scratch.space(), &asked).context.contains("Piano tuner"));
}
