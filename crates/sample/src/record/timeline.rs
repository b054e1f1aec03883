//! What a turn was spent on.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::check::{check_number, check_text};
use crate::{Activity, Text, Unit, limits};

/// Its times are since send.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    pub kind: Activity,
    /// Of a tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub start_ms: f64,
    pub end_ms: f64,
}

impl Serialize for Activity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Whatever else a sender puts in a span is left out.
#[derive(Deserialize)]
struct Given {
    kind: String,
    #[serde(default)]
    name: Value,
    start_ms: Value,
    end_ms: Value,
}

pub(super) fn check_timeline(value: Value) -> Result<Vec<Span>, String> {
    let given: Vec<Given> = serde_json::from_value(value)
        .map_err(|_| "must be a list of objects with kind, start_ms and end_ms")?;
    if given.len() > limits::SPANS {
        return Err(format!("has more than {} spans", limits::SPANS));
    }
    let mut spans = given.into_iter().map(check_span).collect::<Result<Vec<_>, _>>()?;
    spans.sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
    Ok(spans)
}

fn check_span(Given { kind, name, start_ms, end_ms }: Given) -> Result<Span, String> {
    let time = |value| {
        check_number(Unit::Milliseconds, value).map_err(|fault| format!("has a time that {fault}"))
    };
    let kinds = || Activity::ALL.map(Activity::name).join(", ");
    let span = Span {
        kind: Activity::from_name(&kind.trim().to_lowercase())
            .ok_or_else(|| format!("has a kind that is not one of {}", kinds()))?,
        name: check_text(Text::Free, name).map_err(|fault| format!("has a name that {fault}"))?,
        start_ms: time(&start_ms)?,
        end_ms: time(&end_ms)?,
    };
    if span.end_ms < span.start_ms {
        return Err("has a span that ends before it starts".into());
    }
    Ok(span)
}
