//! Verdicts on seeded sites in which the truth is known. The samples are in memory, so there can be many sites.

mod benchmark;
mod explain;
mod incident;
mod load;
mod memory;
mod one_dimension;
mod standing;
mod worlds;
