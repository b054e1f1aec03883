//! The request and the answer of `POST /v1/samples`.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Beacon<'a> {
    #[schema(example = 1)]
    pub v: u32,
    pub site: String,
    /// Each needs `id`, `age_ms` and `outcome`. They are read one by one, so a bad one fails alone.
    #[serde(borrow)]
    #[schema(value_type = Vec<Object>, max_items = 100)]
    pub samples: Vec<&'a RawValue>,
    /// Turns that go on, each as the sample that it would be if the user left now.
    #[serde(borrow, default)]
    #[schema(value_type = Vec<Object>, max_items = 100)]
    pub open: Vec<&'a RawValue>,
    /// The ids of turns that were sent as open and no longer are, with a sample or without.
    #[serde(default)]
    #[schema(max_items = 100)]
    pub closed: Vec<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub accepted: u64,
    pub duplicates: u64,
    pub rejected: Vec<Rejection>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Rejection {
    pub index: usize,
    pub reason: String,
}
