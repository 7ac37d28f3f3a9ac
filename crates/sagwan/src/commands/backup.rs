//! `backup`, `restore` and `verify`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sagwan_core::Copied;
use serde_json::json;

use super::erasures::{print_applied, read_log};
use crate::context::Context;
use crate::output::{Out, one_line};

/// Copy the whole store, while it is in use, to a new folder or an empty PostgreSQL database
#[derive(Args)]
#[command(
    visible_alias = "copy",
    after_help = "\
The copy has every space, with its vectors, and the keys and masking rules. It is a store like any other, so \
this also moves a store between SQLite and PostgreSQL.

Examples:
  sagwan backup /backups/2026-03-01
  sagwan copy postgres://sagwan@db.internal/memory"
)]
pub struct Backup {
    /// Where the copy goes
    #[arg(value_name = "DIR|URL")]
    to: String,
}

impl Backup {
    pub fn run(self, context: &Context) -> Result<()> {
        let copied = context.space()?.whole_store()?.copy_to(&self.to)?;
        context.print(&copied, |out| print_copied(out, "Copied", &copied))
    }
}

/// Fill an empty store from a backup
#[derive(Args)]
#[command(
    after_help = "Example:\n  sagwan --store ./new restore /backups/2026-03-01 --erasures erasures.jsonl"
)]
pub struct Restore {
    /// The backup
    #[arg(value_name = "DIR|URL")]
    from: String,
    /// A log from `erasures export`, so that what was erased since the backup does not come back
    #[arg(long, value_name = "FILE")]
    erasures: Option<PathBuf>,
}

impl Restore {
    pub fn run(self, context: &Context) -> Result<()> {
        let (space, log) = (context.space()?, self.erasures.as_deref().map(read_log).transpose()?);
        let memory = space.whole_store()?;
        let copied = memory.restore_from(&self.from)?;
        let applied = log.map(|log| memory.apply_erasures(log, false)).transpose()?;
        let mut report = json!(copied);
        report["erasures"] = json!(applied);
        context.print(&report, |out| {
            print_copied(out, "Restored", &copied)?;
            match &applied {
                Some(applied) => print_applied(out, applied),
                None => writeln!(
                    out,
                    "What was erased since the backup is back: `sagwan erasures apply` erases it again."
                ),
            }?;
            writeln!(out, "Keys that were revoked since the backup work again: see `sagwan keys list`.")
        })
    }
}

fn print_copied(out: &mut Out, verb: &str, Copied { spaces, records, vectors, .. }: &Copied) -> Result<()> {
    writeln!(out, "{verb}: spaces {spaces}, records {records}, vectors {vectors}.")
}

/// Read the whole store and check it; fails if anything is wrong
#[derive(Args)]
#[command(after_help = "Example:\n  sagwan --store /backups/2026-03-01 verify")]
pub struct Verify {}

impl Verify {
    pub fn run(self, context: &Context) -> Result<()> {
        let report = context.memory()?.verify()?;
        context.print(&report, |out| {
            report.problems.iter().try_for_each(|problem| writeln!(out, "- {}", one_line(problem)))?;
            writeln!(
                out,
                "Read: spaces {}, records {}. Problems: {}.",
                report.spaces,
                report.records,
                report.problems.len()
            )
        })?;
        ensure!(report.problems.is_empty(), "the store did not pass: {}", one_line(&report.problems[0]));
        Ok(())
    }
}
