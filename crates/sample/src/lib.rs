//! The sample: its fields, their limits and its wire form.
#![cfg_attr(not(feature = "record"), no_std)]

mod fields;
pub mod limits;
#[cfg(feature = "record")]
mod record;

pub use fields::{Flag, Label, Number, Source, Text, Unit};
#[cfg(feature = "record")]
pub use record::*;
