//! The sample: its fields, their limits and its wire form.
#![cfg_attr(not(feature = "record"), no_std)]

mod fields;
pub mod limits;

pub use fields::{Flag, Label, Number, Source, Text, Unit};
