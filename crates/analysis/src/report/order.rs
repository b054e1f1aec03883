//! The figure that groups are ordered by, as people type it.

use ttft_sample::{Invalid, Number, plain_name};
use ttft_stats::Percentile;

#[derive(Clone, Debug)]
pub struct Order {
    /// A column of the CSV.
    pub figure: String,
    /// Of the samples.
    pub is_share: bool,
    pub is_ascending: bool,
    pub min_count: u64,
}

impl Order {
    pub fn read(typed: &str, min_count: u64) -> Result<Self, Invalid> {
        let plain = plain_name(typed);
        let (name, is_ascending) =
            match plain.split_once(':').map(|it| (it.0, it.1.trim_matches('_'))) {
                None => (plain.as_str(), false),
                Some((name, way @ ("asc" | "desc"))) => (name.trim_matches('_'), way == "asc"),
                Some(_) => return Err(Invalid::new("order", "may end in :asc or :desc")),
            };
        let figure = match (name.parse::<Percentile>(), name.trim_end_matches("_share")) {
            (Ok(percentile), _) => percentile.to_string(),
            (_, "excess") => "excess_ms".into(),
            (_, name) if Number::PHASES.iter().any(|it| it.name() == name) => {
                format!("mean_{name}")
            }
            (_, name) => name.into(),
        };
        Ok(Self { figure, is_share: name.ends_with("_share"), is_ascending, min_count })
    }

    pub fn needs_excess(&self) -> bool {
        self.figure.starts_with("excess")
    }
}
