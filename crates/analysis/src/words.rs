//! Figures and lists, spelled as the dashboard spells them.

pub use ttft_api::percent;
use ttft_sample::Number;

/// About what a person can notice.
pub const NOTABLE_MS: f64 = 100.0;

/// As in `a, b and c`. `None` if there is nothing to list.
pub fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items = Vec::from_iter(items);
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}

pub fn count(count: u64) -> String {
    match count / 1_000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", self::count(thousands), count % 1_000),
    }
}

pub fn duration(ms: f64) -> String {
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    match ms {
        ..100.0 => format!("{} ms", tenths(ms)),
        ..999.5 => format!("{} ms", ms.round()),
        ..10_000.0 => format!("{} s", (ms / 10.0).round() / 100.0),
        _ => format!("{} s", tenths(ms / 1_000.0)),
    }
}

pub fn phase_name(phase: Number) -> &'static str {
    match phase {
        Number::AppMs => "the app's own code",
        Number::DnsMs => "DNS",
        Number::ConnectMs => "connecting",
        Number::TlsMs => "TLS",
        Number::WaitMs => "the wait for the server",
        Number::RenderMs => "rendering",
        Number::QueueMs => "the server's queue",
        Number::TokenizeMs => "tokenizing",
        Number::ToolMs => "tools",
        other => other.name().trim_end_matches("_ms"),
    }
}
