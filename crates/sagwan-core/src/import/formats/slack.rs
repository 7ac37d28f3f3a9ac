//! A Slack export: a folder for each channel, with a file for each day, and `users.json` beside them.

use serde_json::{Value, json};

use crate::import::input::{each_element, parse_foreign};
use crate::import::people::{People, names_in};
use crate::import::sink::Sink;
use crate::ledger::{NewEntry, Source};
use crate::{Error, Result};

/// The subtypes that are somebody's words. The others tell of joining, renaming, pinning and the like.
const SPOKEN: [&str; 6] =
    ["bot_message", "file_share", "file_comment", "me_message", "reply_broadcast", "thread_broadcast"];

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let document = sink.document;
    // A message does not name its channel: only the folder of a day's file does.
    let parts = document.input.path_parts();
    let is_day = parts[0].trim_end_matches(".json").parse::<jiff::civil::Date>().is_ok();
    let channel = parts.get(1).filter(|_| is_day).map(String::as_str);
    each_element(&document.input, &mut |element| {
        let outcome = element.text.and_then(parse_foreign).and_then(|m| read_message(&m, channel, sink));
        sink.settle(element.place, outcome)
    })
}

fn read_message(message: &Value, channel: Option<&str>, sink: &mut Sink<'_>) -> Result<()> {
    let subtype = message["subtype"].as_str();
    if message["type"] != "message" || subtype.is_some_and(|subtype| !SPOKEN.contains(&subtype)) {
        return sink.ignore();
    }
    let ts = match &message["ts"] {
        Value::String(ts) => ts.clone(),
        Value::Number(ts) => format!("{:.6}", ts.as_f64().unwrap_or_default()),
        _ => return Err(Error::invalid("has no \"ts\"")),
    };
    let people = &sink.document.people;
    let id = message["user"].as_str();
    let profile = names_in(&message["user_profile"]);
    let known = people.names(id.unwrap_or_default()).iter().chain(&profile).map(String::as_str);
    let names: Vec<&str> = known.chain(id).collect();
    // A bot can post under any name.
    let (speaker, source) = if subtype == Some("bot_message") || !message["bot_id"].is_null() {
        (message["username"].as_str().or(names.first().copied()), Source::External)
    } else {
        (names.first().copied(), sink.source_of_person(&names))
    };
    let at = Some(sink.time(&ts)?);
    sink.entry(NewEntry {
        at,
        source: Some(source),
        speaker: speaker.map(str::to_owned),
        session: channel.map(str::to_owned),
        key: Some(format!("slack:{}:{ts}", channel.or(id).unwrap_or_default())),
        meta: message["thread_ts"].as_str().map(|thread| json!({ "thread_ts": thread })),
        ..NewEntry::new(as_shown(message["text"].as_str().unwrap_or_default(), people))
    })
}

/// The text as Slack shows it, with mentions, links and escapes written out.
fn as_shown(text: &str, people: &People) -> String {
    let mut pieces = text.split('<');
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((link, rest)) = piece.split_once('>') else {
            shown.extend(["<", piece]);
            continue;
        };
        let (target, label) =
            link.split_once('|').map_or((link, None), |(target, label)| (target, Some(label)));
        let label = label.filter(|label| !label.is_empty());
        shown.push_str(&match (target.split_at_checked(1), label) {
            (Some(("@", id)), _) => {
                format!("@{}", people.names(id).first().map_or(label.unwrap_or(id), |n| n))
            }
            (Some(("#", id)), _) => format!("#{}", label.unwrap_or(id)),
            (Some(("!", group)), None) => format!("@{group}"),
            (Some(("!", _)), Some(label)) => label.to_owned(),
            (_, Some(label)) if target.ends_with(label) => label.to_owned(),
            (_, Some(label)) => format!("{label} ({target})"),
            (_, None) => target.to_owned(),
        });
        shown.push_str(rest);
    }
    shown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}
