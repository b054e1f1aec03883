//! Takes samples in: from beacons, and from files.

mod agent;
mod aliases;
mod beacon;
mod daily_cap;
mod drops;
mod history;
mod import;
mod intake;
mod privacy;
mod rate_limit;
mod silent;
mod sites;

pub use import::import;
pub use intake::Intake;
pub use sites::refused_origin;
