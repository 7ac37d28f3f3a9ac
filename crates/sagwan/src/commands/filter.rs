//! The options that `list` and `forget` share, and the way that both print entries.

use anyhow::{Result, anyhow};
use clap::Args;
use sagwan_core::{Day, Entry, Filter, Source};

use crate::output::{Out, one_line};

/// How many characters of a text a list shows.
const SHOWN_CHARS: usize = 200;

#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Entries that hold this text, in any letter case
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Entries of this conversation
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Entries of this scope
    #[arg(long, value_name = "NAME")]
    scope: Option<String>,
    /// Entries of this source: user, agent, tool or external
    #[arg(long)]
    source: Option<Source>,
    /// Entries of this speaker
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// Entries said on this day or later
    #[arg(long, visible_alias = "since", value_name = "DAY", value_parser = parse_day)]
    from: Option<Day>,
    /// Entries said on this day or earlier
    #[arg(long, visible_alias = "until", value_name = "DAY", value_parser = parse_day)]
    to: Option<Day>,
    /// Entries stored on this day or later
    #[arg(long, value_name = "DAY", value_parser = parse_day)]
    stored_from: Option<Day>,
    /// Entries stored on this day or earlier
    #[arg(long, value_name = "DAY", value_parser = parse_day)]
    stored_to: Option<Day>,
    /// What this import brought; `stats` lists the batches
    #[arg(long)]
    batch: Option<String>,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        let mut filter = Self::default();
        (filter.text, filter.session, filter.scope) = (args.text, args.session, args.scope);
        (filter.source, filter.speaker, filter.batch) = (args.source, args.speaker, args.batch);
        (filter.from, filter.to) = (args.from, args.to);
        (filter.stored_from, filter.stored_to) = (args.stored_from, args.stored_to);
        filter
    }
}

/// A time of day is refused, not dropped, since that would widen what `forget` erases.
pub fn parse_day(text: &str) -> Result<Day> {
    Day::strptime("%Y-%m-%d", text.trim().replace(['/', '.'], "-"))
        .ok()
        .filter(|day| day.year() >= 100)
        .ok_or_else(|| anyhow!("not a day: write it as YYYY-MM-DD, with no time"))
}

pub fn print_entries(out: &mut Out, entries: &[Entry]) -> Result<()> {
    entries.iter().try_for_each(|entry| print_entry(out, entry, false))
}

/// Prints one line: the start of the entry's id, its time, its source and the start of its text.
pub fn print_entry(out: &mut Out, entry: &Entry, is_replaced: bool) -> Result<()> {
    let speaker = entry.speaker.as_ref().map(|name| format!(" {name:.40}")).unwrap_or_default();
    let more = if entry.text.chars().nth(SHOWN_CHARS).is_some() { "…" } else { "" };
    let words = one_line(&format!("{speaker}: {:.SHOWN_CHARS$}{more}", entry.text));
    let at = if entry.undated { entry.at.day_label() } else { entry.at.to_string().replace('T', " ") };
    let mark = if is_replaced { "(replaced) " } else { "" };
    writeln!(out, "{:.12}  {at:16.16}  {mark}{}{words}", entry.id.to_string(), entry.source)
}
