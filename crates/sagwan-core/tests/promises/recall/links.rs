//! A decision comes with what it refers to, and an old value with what changed it.

use super::features::needs_in;
use super::{bury, context, import, line};
use crate::scratch::Scratch;

const PEOPLE: [&str; 20] = [
    "Zoey", "Eric", "Amara", "Bruno", "Carla", "Devi", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jamal",
    "Kira", "Liam", "Maya", "Noah", "Olga", "Pablo", "Rosa", "Sven",
];

#[test]
fn a_chain_is_followed_to_its_end_among_600_decisions_of_the_same_shape() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let mut random = fastrand::Rng::with_seed(3);
    let (mut entries, mut chains) = (Vec::new(), Vec::new());
    for city in (0..30).map(|n| {
        format!(
            "{}{}",
            ["Kel", "Mor", "Tan", "Vos", "Dra"][n % 5],
            ["burg", "ford", "wick", "ton", "by", "mouth"][n / 5]
        )
    }) {
        let mut people = PEOPLE;
        random.shuffle(&mut people);
        for group in people.chunks(5) {
            let mut chain = vec![format!(
                "In {city}, {} has decided after some thought to stay at hotel number {}.",
                group[0],
                random.u32(100..999)
            )];
            for pair in group.windows(2) {
                let how = [
                    "wants to stay wherever",
                    "asked us to book the very same room type and hotel as",
                    "is happy to copy",
                ][random.usize(..3)];
                chain.push(format!("In {city}, {} {how} {}.", pair[1], pair[0]));
            }
            entries.extend(chain.iter().map(|text| line("02-01", text)));
            chains.push((format!("Where does {} stay in {city}?", group[4]), chain));
        }
    }
    import(&space, entries);
    let is_whole = |(request, chain): &&(String, Vec<String>)| {
        let shown = context(&space, request, 1000);
        chain.iter().all(|text| shown.contains(text))
    };
    let whole = chains.iter().step_by(3).filter(is_whole).count();
    assert!(whole >= 36, "{whole} of 40 chains of depth 4");
}

#[test]
fn a_cycle_of_references_ends() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let cycle = ["Zoey has what Eric has", "Eric has what Amara has", "Amara has what Zoey has"];
    bury(&space, cycle.map(|text| line("02-01", text)));
    let shown = context(&space, "What does Zoey have?", 300);
    assert!(cycle.iter().all(|text| shown.matches(text).count() == 1), "{shown}");
}

#[test]
fn an_old_value_brings_the_entry_that_changed_it() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let others = (10..28).map(|n| line(&format!("01-{n}"), &format!("Gym towel {n} washed")));
    bury(
        &space,
        others.chain([line("02-01", "My gym is PureFit"), line("06-01", "Quit PureFit, climbing instead")]),
    );
    let mut asked = super::request("Which gym is mine?", 170);
    asked.without = vec!["references".to_owned()];
    assert!(super::recall(&space, &asked).context.contains("climbing"));
    asked.without.push("updates".to_owned());
    assert!(!super::recall(&space, &asked).context.contains("climbing"));
}

#[test]
fn a_slip_in_a_request_is_forgiven() {
    let scratch = Scratch::new();
    let space = scratch.space();
    bury(
        &space,
        [line("01-01", "The accordion is with Theo")]
            .into_iter()
            .chain((10..40).map(|n| line("02-01", &format!("Aside {n}")))),
    );
    needs_in(&space, "keywords", "acordion", "Theo", 170);
}

#[test]
fn a_value_that_changed_twice_comes_with_its_last_change() {
    let scratch = Scratch::new();
    let told = [
        line("01-02", "My rent is 1,400"),
        line("03-02", "Rent changed to 1,550 with parking"),
        line("05-02", "Dropped the parking, so now 1,480"),
    ];
    bury(&scratch.space(), told);
    let mut asked = super::request("How much is my rent?", 1000);
    asked.min_relevance = Some(0.5);
    let shown = super::recall(&scratch.space(), &asked).context;
    assert!(shown.contains("1,480"), "{shown}");
}

#[test]
fn korean_names_that_share_their_first_syllables_are_told_apart() {
    let scratch = Scratch::new();
    let told = [
        line("01-02", "강예빈 씨는 냉면 시켰어"),
        line("01-03", "강예아 씨는 국수 시켰어"),
        line("01-04", "강예진 씨는 카레 시켰어"),
        line("01-05", "박도윤 씨는 강예아 씨랑 같은 걸로 한대"),
    ];
    bury(&scratch.space(), told);
    let shown = context(&scratch.space(), "박도윤 점심 뭐야?", 105);
    assert!(shown.contains("국수"), "{shown}");
}
