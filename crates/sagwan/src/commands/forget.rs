//! `forget`.

use anyhow::{Result, bail};
use clap::Args;
use sagwan_core::{Filter, Forgotten, Selection};

use super::filter::{FilterArgs, print_entries};
use crate::context::Context;
use crate::output::Out;

/// Erase entries for good, with their other versions and the claims that cite them
#[derive(Args)]
#[command(after_help = "\
Examples:
  sagwan forget 3f9a1c
  sagwan forget --text \"locker word\" --dry-run
  sagwan forget --space customer-812 --all --yes")]
pub struct Forget {
    /// Ids, or at least the first four digits of each
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Erase the whole space, which then starts anew
    #[arg(long)]
    all: bool,
    /// Confirm --all
    #[arg(long, short)]
    yes: bool,
    /// Show what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Forget {
    pub fn run(self, context: &Context) -> Result<()> {
        let (space, filter) = (context.space()?, Filter::from(self.filter));
        let selection = match (!self.ids.is_empty(), !filter.is_empty(), self.all) {
            (true, false, false) => {
                Selection::Ids(self.ids.iter().map(|id| space.resolve(id)).collect::<Result<_, _>>()?)
            }
            (false, true, false) => Selection::Matching(filter.into()),
            (false, false, true) if self.yes || self.dry_run => Selection::All,
            (false, false, true) => {
                bail!("--all erases the whole space for good: add --yes, or see it with --dry-run")
            }
            (false, false, false) => {
                bail!("nothing is selected: give ids, a filter such as --text, or --all --yes")
            }
            _ => bail!("ids, filters and --all do not combine: give one of them"),
        };
        let result = space.forget(&selection, self.dry_run)?;
        context.print(&result, |out| print_forgotten(out, &result))
    }
}

pub fn print_forgotten(out: &mut Out, result: &Forgotten) -> Result<()> {
    print_entries(out, &result.preview)?;
    let verb = if result.dry_run { "Would forget" } else { "Forgot" };
    let plural = |count| if count == 1 { "" } else { "s" };
    write!(out, "{verb} {} record{}", result.forgotten, plural(result.forgotten))?;
    if result.claims > 0 {
        write!(out, ", and {} citing claim{}", result.claims, plural(result.claims))?;
    }
    writeln!(out, ".")?;
    print_rejected(out, result.rejected, result.dry_run)?;
    for note in &result.notes {
        writeln!(out, "Brought up to date: {note}")?;
    }
    if result.forgotten > 0 {
        writeln!(out, "Copies may remain in:\n- {}", result.out_of_reach.join("\n- "))?;
    }
    Ok(())
}

pub fn print_rejected(out: &mut Out, count: u64, dry_run: bool) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    let verb = if dry_run { "Would reject" } else { "Rejected" };
    writeln!(out, "{verb} the pending claims that an agent relayed from there: {count}.")
}
