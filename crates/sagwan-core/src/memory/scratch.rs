//! Scratch spaces: those that a benchmark may empty at will. No other space can become one.

use super::{Selection, Space};
use crate::{Error, ErrorKind, Result};

const SETTING: &str = "scratch";

impl Space {
    /// Makes this an empty scratch space with the given label. A space that holds records and did not begin
    /// this way is left alone, with a [`Conflict`](ErrorKind::Conflict).
    pub fn start_scratch(&self, label: &str) -> Result<()> {
        self.require_user("emptying a scratch space")?;
        if self.scratch_label()?.is_some() {
            self.forget(&Selection::All, false)?;
        } else if self.store().head(&self.name)?.is_some_and(|head| head.seq > 0) {
            let name = &self.name;
            let message =
                format!("the space \"{name:.80}\" is no scratch space, so it is not emptied: use another");
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        self.store().swap_setting(Some(&self.name), SETTING, None, Some(label)).map(drop)
    }

    /// The label that [`Space::start_scratch`] gave, if this is a scratch space.
    pub fn scratch_label(&self) -> Result<Option<String>> {
        self.store().setting(Some(&self.name), SETTING)
    }
}
