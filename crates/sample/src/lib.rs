//! The sample: its fields, their limits, its wire form, and the classes of turn.
#![cfg_attr(not(feature = "record"), no_std)]

mod fields;
pub mod limits;
#[cfg(feature = "record")]
mod record;

pub use fields::{Activity, Flag, Label, MoreIs, Number, Source, Text, Unit};
#[cfg(feature = "record")]
pub use record::*;
