//! The one table from the roles of a conversation to sources.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::dates::word_list;
use crate::ledger::Source;
use crate::words::letters_and_digits;

/// Where a message with a role comes from. It decides what the roles `system` and `developer` are worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoleContext {
    /// A file. Anybody may have written its system prompt, so that is `external`.
    File,
    /// A call by the application whose system prompt it is, so that is `agent`.
    Application,
}

impl RoleContext {
    /// The source of a message with this role, or `None` if the word is no known role.
    ///
    /// ```
    /// use sagwan_core::{RoleContext, Source};
    ///
    /// assert_eq!(RoleContext::File.source_of("Assistant"), Some(Source::Agent));
    /// assert_eq!(RoleContext::File.source_of("system"), Some(Source::External));
    /// assert_eq!(RoleContext::Application.source_of("system"), Some(Source::Agent));
    /// assert_eq!(RoleContext::Application.source_of("user (forwarded)"), None);
    /// ```
    pub fn source_of(self, role: &str) -> Option<Source> {
        static ROLES: LazyLock<HashMap<&str, Option<Source>>> = LazyLock::new(|| {
            let labels = Source::ALL.map(|source| (source.as_str(), Some(source)));
            let names = |label| word_list::labelled(include_str!("roles.txt"), label).split_whitespace();
            let labels = labels.into_iter().chain([("instructions", None)]);
            labels.flat_map(|(label, source)| names(label).map(move |name| (name, source))).collect()
        });
        let source = ROLES.get(role).or_else(|| ROLES.get(letters_and_digits(role).as_str()))?;
        Some(source.unwrap_or(if self == Self::File { Source::External } else { Source::Agent }))
    }
}
