//! A space as JSON Lines.

use crate::Result;
use crate::handle::SpaceHandle;
use crate::store::{Scan, Stored};

/// The lines of an export, without their line ends. It holds one page of records at a time.
pub struct Export {
    space: SpaceHandle,
    /// `None` once the last page is read, or a read has failed.
    scan: Option<Scan>,
    page: std::vec::IntoIter<Stored>,
}

/// Every record, erasures included, in the order stored.
pub(crate) fn export(space: &SpaceHandle) -> Export {
    let scan = Scan { limit: Some(2048), ..Scan::default() };
    Export { space: space.clone(), scan: Some(scan), page: Vec::new().into_iter() }
}

impl Iterator for Export {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.page.len() == 0 {
            let mut scan = self.scan.take()?;
            let mut page = match self.space.store().read(&self.space.name, &scan) {
                Ok(page) => page,
                Err(error) => return Some(Err(error)),
            };
            scan.resume_after(page.last()?);
            page.retain(|stored| !stored.record.is_private());
            (self.scan, self.page) = (Some(scan), page.into_iter());
        }
        self.page.next().map(|stored| Ok(stored.record.to_json()))
    }
}
