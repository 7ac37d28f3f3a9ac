//! MCP on stdin and stdout.

use std::io;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use sagwan_core::Space;

use super::Handler;
use crate::gate::{Lanes, Widths};
use crate::input::MAX_JSON_BYTES;

/// After the end of input, how long to wait for each further answer.
const LAST_WAIT: Duration = Duration::from_secs(5);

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
        let transport = Answering { inner: transport, unanswered: 0, has_ended: false };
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

/// Holds back the end of input for as long as answers keep coming. Left to itself, rmcp would give a script
/// that pipes in a thousand calls a few seconds for all of them, and drop the rest.
struct Answering<T> {
    inner: T,
    unanswered: usize,
    has_ended: bool,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Answering<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if matches!(message, ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_)) {
            self.unanswered = self.unanswered.saturating_sub(1);
        }
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if !self.has_ended
            && let Some(message) = self.inner.receive().await
        {
            self.unanswered += usize::from(matches!(message, ClientJsonRpcMessage::Request(_)));
            return Some(message);
        }
        self.has_ended = true;
        // Each answer cancels this wait, since it is sent through `self`, and the next call starts it anew.
        if self.unanswered > 0 {
            tokio::time::sleep(LAST_WAIT).await;
        }
        None
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}
