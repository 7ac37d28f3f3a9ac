//! Whose word a record is, and how far it is believed.

mod ceiling;
pub(crate) mod gate;
mod mentions;
mod relays;
mod roles;

pub(crate) use ceiling::{permit, require_user};
pub(crate) use mentions::Mentions;
pub(crate) use relays::{lower_backdated_relays, vouches_for_time};
pub use roles::RoleContext;
