//! MCP on stdin and stdout.

use std::io;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use sagwan_core::Space;

use super::Handler;
use crate::gate::{Lanes, Widths};
use crate::input::MAX_JSON_BYTES;

/// Offers `space` as MCP tools on stdin and stdout, with the ceiling `agent` at most, until stdin ends.
/// It blocks, and must not be called from async code.
pub fn mcp_on_stdio(space: Space) -> io::Result<()> {
    // Calls run one at a time and in order, so a recall sees what was sent before it.
    let patience = Duration::MAX;
    let lanes =
        Lanes::new(Widths { running: 1, running_per_space: 1, tickets: 1, tickets_per_space: 1, patience });
    let ticket = lanes.join(space.name().as_str()).map_err(|failure| io::Error::other(failure.message))?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let transport = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout())
            .with_max_line_length(MAX_JSON_BYTES);
        match Handler::new(space, ticket, None).serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(io::Error::other(cause)),
        }
    });
    // Nobody is left to hear the answer of a call that is still running.
    runtime.shutdown_background();
    outcome
}
