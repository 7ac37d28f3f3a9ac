//! Which scopes a folder of notes shows. What is written into a repository may be committed and pushed, so it
//! gets nothing that was said in another.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::facts::Timeline;
use crate::handle::SpaceHandle;
use crate::ledger::Id;
use crate::{Result, scope};

/// Entries read at a time. Each may hold megabytes.
const CHUNK: usize = 64;

/// What has no scope is always shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scopes {
    All,
    Only(BTreeSet<String>),
}

impl Scopes {
    /// The default for notes at `paths`, or `None` if none of them is in a repository. Two repositories share
    /// only what has no scope.
    pub fn of_repository<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Option<Self> {
        let names = |path| {
            // Until a repository has a remote, its scope is its path.
            let git = scope::repository_of(path)?;
            let root = git.parent().filter(|_| git.ends_with(".git")).unwrap_or(&git);
            Some(BTreeSet::from([scope::of_folder(path), root.display().to_string()]))
        };
        paths.into_iter().filter_map(names).reduce(|shared, more| &shared & &more).map(Self::Only)
    }

    /// Those scopes, and `more`.
    pub fn widened(scopes: Option<Self>, more: &[String]) -> Option<Self> {
        match scopes {
            Some(Self::Only(names)) => Some(Self::Only(names.into_iter().chain(more.to_vec()).collect())),
            None if !more.is_empty() => Some(Self::Only(more.iter().cloned().collect())),
            scopes => scopes,
        }
    }

    pub fn shows(&self, scope: Option<&str>) -> bool {
        match (self, scope) {
            (Self::Only(names), Some(scope)) => names.contains(scope),
            _ => true,
        }
    }

    /// The claims that were made in another scope, or cite only entries of other scopes.
    pub fn hidden_claims(&self, space: &SpaceHandle, timeline: &Timeline) -> Result<HashSet<Id>> {
        if *self == Self::All {
            return Ok(HashSet::new());
        }
        let cited: BTreeSet<Id> = timeline.claims.iter().flat_map(|claim| &claim.entries).copied().collect();
        let mut shown = HashSet::new();
        for chunk in Vec::from_iter(cited).chunks(CHUNK) {
            let entries = space.store().by_id(&space.name, chunk)?.into_iter().map(|stored| stored.record);
            let entries = entries.filter_map(|record| record.into_entry());
            shown.extend(entries.filter(|entry| self.shows(entry.scope.as_deref())).map(|entry| entry.id));
        }
        let cites_only_hidden =
            |entries: &[Id]| !entries.is_empty() && !entries.iter().any(|entry| shown.contains(entry));
        let hidden = timeline
            .claims
            .iter()
            .filter(|claim| !self.shows(claim.scope.as_deref()) || cites_only_hidden(&claim.entries));
        Ok(hidden.map(|claim| claim.id).collect())
    }
}
