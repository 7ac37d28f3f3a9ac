//! `mcp`.

use anyhow::{Context as _, Result};
use clap::Args;

use crate::context::Context;

/// Offer this space to an agent as MCP tools, on stdin and stdout
#[derive(Args)]
#[command(after_help = "\
The tools write as the agent at most, and none of them reviews or erases.

Example:
  claude mcp add sagwan -- sagwan mcp --space mina")]
pub struct Mcp {}

impl Mcp {
    pub fn run(self, context: &Context) -> Result<()> {
        crate::allocator::keep_lean();
        sagwan_server::mcp_on_stdio(context.space()?).context("the MCP server stopped")
    }
}
