//! What the tools take from the folder in which an agent has started them.

use std::sync::Arc;

use crate::failure::{Code, Failure, Result};

type Admit = dyn Fn(&str) -> Result<(), String> + Send + Sync;

/// The folder in which an agent works. The default is none: no scope, and nothing excluded.
#[derive(Clone, Default)]
pub struct WorkingFolder {
    scope: Option<String>,
    admit: Option<Arc<Admit>>,
}

impl WorkingFolder {
    /// Calls that name no scope get `scope`. Before each write, `admit` is given the write's scope, and can
    /// refuse it with a reason for the agent.
    pub fn new(scope: String, admit: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { scope: Some(scope), admit: Some(Arc::new(admit)) }
    }

    /// The scope that a call names, else the folder's.
    pub(super) fn scope(&self, named: Option<String>) -> Option<String> {
        named.or_else(|| self.scope.clone())
    }

    /// The same for a write, unless it is refused.
    pub(super) fn scope_of_write(&self, named: Option<String>) -> Result<Option<String>> {
        let scope = self.scope(named);
        if let (Some(admit), Some(scope)) = (&self.admit, &scope) {
            admit(scope)
                .map_err(|reason| Failure::new(Code::Forbidden, format!("nothing was stored: {reason}")))?;
        }
        Ok(scope)
    }
}
