//! The commands. Each has its arguments, its help and its printing in a file here.

mod add;
mod dates;
mod download;
mod fact;
mod facts;
mod import;
mod recall;
mod review;

use anyhow::Result;
use clap::Subcommand;

use crate::context::Context;

#[derive(Subcommand)]
pub enum Command {
    Add(add::Add),
    Recall(recall::Ask),
    Import(import::Import),
    Dates(dates::Dates),
    Fact(fact::Fact),
    Facts(facts::Facts),
    Review(review::Review),
    Download(download::Download),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Add(command) => command.run(context),
            Self::Recall(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Dates(command) => command.run(context),
            Self::Fact(command) => command.run(context),
            Self::Facts(command) => command.run(context),
            Self::Review(command) => command.run(context),
            Self::Download(command) => command.run(context),
        }
    }
}
