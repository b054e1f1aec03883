//! Seeded, realistic traffic of a made-up chat app. Every number here is invented.
//!
//! ```
//! use ttft_simulate::Scenario;
//!
//! let mut scenario = Scenario::healthy(1_000, 7);
//! scenario.change_after(0.5, |conditions| conditions.prefix_hits = 0.1);
//! assert_eq!(scenario.samples().count(), 1_000);
//! ```

mod dice;
mod page;
mod rhythm;
mod scenario;
mod timeline;
mod traffic;
mod turn;
mod world;

pub use scenario::{Conditions, Scenario};
pub use traffic::Traffic;
