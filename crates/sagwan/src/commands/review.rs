//! `review list`, `accept` and `reject`.

use anyhow::Result;
use clap::{Args, Subcommand};
use sagwan_core::{ClaimReport, Id, Pending, Space, WrittenTime};

use super::facts::{held, quoted, summary};
use crate::context::Context;
use crate::output::Out;

/// Decide on the claims that the gate holds back, and on conflicts
#[derive(Args)]
#[command(after_help = "\
Examples:
  sagwan review list
  sagwan review reject 6f1c0a52d9be47e3a1c58b20f4d7e913")]
pub struct Review {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List what waits, each with its reason, its words and the value that holds now (the default)
    List,
    /// Let a claim through the gate, and make it win its conflicts
    Accept(Target),
    /// Set a claim aside; a later accept brings it back
    Reject(Target),
}

/// The claim that the user rules on.
#[derive(Args)]
pub struct Target {
    /// The id of the claim or alias, or at least its first four digits
    id: String,
    /// When it was decided [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<WrittenTime>,
}

type Ruling = fn(&Space, Id, Option<WrittenTime>) -> sagwan_core::Result<ClaimReport>;

impl Target {
    pub fn run(self, context: &Context, ruling: Ruling) -> Result<()> {
        let space = context.space_to_change()?;
        let claim = ruling(&space, space.resolve(&self.id)?, self.at)?;
        context.print(&claim, |out| writeln!(out, "{}\nResult: {}.", summary(&claim), claim.reason))
    }
}

impl Review {
    pub fn run(self, context: &Context) -> Result<()> {
        match self.action.unwrap_or(Action::List) {
            Action::Accept(target) => target.run(context, Space::accept),
            Action::Reject(target) => target.run(context, Space::reject),
            Action::List => {
                let review = context.space()?.review()?;
                context.print(&review, |out| {
                    if review.pending.is_empty() {
                        writeln!(out, "Nothing waits for review.")?;
                    }
                    review.pending.iter().try_for_each(|pending| print(out, pending))
                })
            }
        }
    }
}

fn print(out: &mut Out, pending: &Pending) -> Result<()> {
    let claim = &pending.explained.claim;
    let state = if pending.conflict { "in conflict" } else { "pending" };
    writeln!(out, "{} {}", claim.id, summary(claim))?;
    writeln!(out, "  said {}, {state}: {}", claim.said_at.day_label(), claim.reason)?;
    pending.explained.excerpts.iter().try_for_each(|excerpt| writeln!(out, "  {}", quoted(excerpt)))?;
    pending.current.iter().try_for_each(|fact| writeln!(out, "  now: {}", held(fact)))?;
    match pending.current_count - pending.current.len() {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more: see `sagwan facts`"),
    }
}
