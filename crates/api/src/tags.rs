//! The tags that a site's turns have, and their values.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TagParams {
    /// Only this tag, such as `customer`.
    pub name: Option<String>,
    /// Only the values that begin so, in any ASCII letter case.
    pub prefix: Option<String>,
    /// How many values of each tag, up to 1,000; 10 by default.
    pub limit: Option<u32>,
    /// How many values to skip.
    pub offset: Option<u32>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Tags {
    pub simulated: bool,
    /// Up to 32, the commonest first.
    pub tags: Vec<Tag>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Tag {
    pub name: String,
    /// Those with any of the values asked for.
    pub samples: u64,
    /// On all pages together.
    pub value_count: usize,
    /// The commonest first.
    pub values: Vec<TagValue>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TagValue {
    pub value: String,
    pub samples: u64,
}
