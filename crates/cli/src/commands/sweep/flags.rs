//! From what the user typed to the steps and the request.

use serde_json::{Map, Value, json};
use ttft_alert::Objective;
use ttft_lab::sweep::{Load, METRICS, MOST_IN_FLIGHT};
use ttft_sample::{Invalid, Number};
use url::Url;

const MOST_STEPS: usize = 50;
const RATES: std::ops::RangeInclusive<f64> = 0.01..=2000.0;

/// Ascending, and each once.
#[derive(Clone, Debug, PartialEq)]
pub struct Loads(pub Vec<Load>);

pub fn read_concurrencies(typed: &str) -> Result<Loads, String> {
    let read = |one: &str| one.parse().ok().filter(|count| (1..=MOST_IN_FLIGHT).contains(count));
    read_loads(typed, |one| read(one).map(Load::Concurrency)).ok_or_else(|| {
        format!("give up to {MOST_STEPS} whole numbers from 1 to {MOST_IN_FLIGHT}, such as 1,4,8")
    })
}

pub fn read_rates(typed: &str) -> Result<Loads, String> {
    let read =
        |one: &str| one.trim_end_matches("/s").parse().ok().filter(|rate| RATES.contains(rate));
    read_loads(typed, |one| read(one).map(Load::Rate)).ok_or_else(|| {
        let (least, most) = RATES.into_inner();
        format!("give up to {MOST_STEPS} numbers from {least} to {most}, such as 0.5,2,8")
    })
}

fn read_loads(typed: &str, read: impl Fn(&str) -> Option<Load>) -> Option<Loads> {
    let listed = typed.split([',', ';', ' ']).filter(|one| !one.is_empty());
    let mut loads: Vec<_> = listed.map(read).collect::<Option<_>>()?;
    loads.sort_by(|a, b| a.amount().total_cmp(&b.amount()));
    loads.dedup();
    (1..=MOST_STEPS).contains(&loads.len()).then_some(Loads(loads))
}

pub fn read_objective(typed: &str) -> Result<Objective, Invalid> {
    let measured = Some(typed.parse::<Objective>()?).filter(|one| METRICS.contains(&one.metric));
    measured.ok_or_else(|| {
        Invalid(format!("a sweep measures {}", METRICS.map(Number::name).join(", ")))
    })
}

pub fn read_fields(typed: &str) -> Result<Map<String, Value>, String> {
    match serde_json::from_str::<Map<_, _>>(typed) {
        Ok(fields) if fields.contains_key("messages") => Err("give messages with --prompts".into()),
        read => read.map_err(|error| format!("give a JSON object: {error}")),
    }
}

pub fn fields(
    model: &str,
    max_tokens: u32,
    extra: Option<Map<String, Value>>,
) -> Map<String, Value> {
    let usual = [
        ("model", json!(model)),
        ("max_tokens", json!(max_tokens)),
        ("stream", json!(true)),
        ("stream_options", json!({ "include_usage": true })),
    ];
    let mut fields = Map::from_iter(usual.map(|(name, value)| (name.to_owned(), value)));
    fields.extend(extra.unwrap_or_default());
    fields.retain(|_, value| !value.is_null());
    fields
}

/// Takes the base URL that OpenAI's clients are given, or the server's root, for the whole one.
pub fn complete(url: &mut Url) {
    match url.path().trim_end_matches('/').to_owned() {
        root if root.is_empty() => url.set_path("/v1/chat/completions"),
        base if base.ends_with("/v1") => url.set_path(&format!("{base}/chat/completions")),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_read_as_people_type_them() {
        for typed in ["1,4,8", " 1, 4, 8, ", "1 4 8", "1;4;8", "8,1,4,4"] {
            assert_eq!(read_concurrencies(typed).unwrap().0, [1, 4, 8].map(Load::Concurrency));
        }
        assert_eq!(read_rates("2/s, .5").unwrap().0, [0.5, 2.0].map(Load::Rate));
        for typed in ["", "0", "-1", "1,000", "0,5", "5001", "NaN", "1-8"] {
            assert!(read_concurrencies(typed).is_err() && read_rates(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn only_a_root_or_a_base_url_is_completed() {
        for (typed, path) in [
            ("/", "/v1/chat/completions"),
            ("/a/v1/", "/a/v1/chat/completions"),
            ("/chat", "/chat"),
        ] {
            let mut url = Url::parse(&format!("http://localhost{typed}")).unwrap();
            complete(&mut url);
            assert_eq!(url.path(), path);
        }
    }
}
