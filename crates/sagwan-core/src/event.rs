//! What the library has to tell while it works.

/// Something that a surface may want to show. No event holds stored text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know of, such as a download that is starting.
    Notice(&'a str),
    /// Something went wrong, and the work goes on without it.
    Warning(&'a str),
    /// Long work has advanced. It is over when `done` reaches `total`.
    Progress {
        /// What is being done, such as "embedding".
        task: &'a str,
        /// How much of it is done.
        done: u64,
        /// How much there is.
        total: u64,
    },
}
