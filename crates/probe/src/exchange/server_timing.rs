//! What the app's server says in `Server-Timing`, and the trace that a request belongs to.

use alloc::string::String;

use ttft_sample::Label;
use ttft_stream::Facts;
use ttft_stream::text::number;

/// Reads a header such as `queue;dur=12.5, model;desc="gpt-4o"`. Gives the server's own time until
/// its headers, if it tells that.
pub fn read(header: &str, facts: &mut Facts) -> Option<f64> {
    let (mut metric, mut parameter, mut time_to_headers) = (String::new(), String::new(), None);
    let (mut in_quotes, mut in_name) = (false, true);
    let mut characters = header.chars().chain([',']);
    while let Some(character) = characters.next() {
        match character {
            '\\' => parameter.push(characters.next().unwrap_or(character)),
            '"' => in_quotes = !in_quotes,
            ';' | ',' if !in_quotes => {
                time_to_headers = read_parameter(&metric, &parameter, facts).or(time_to_headers);
                parameter.clear();
                in_name = character == ',';
                if in_name {
                    metric.clear();
                }
            }
            ' ' if !in_quotes => {}
            _ if in_name => metric.push(character.to_ascii_lowercase()),
            _ => parameter.push(character),
        }
    }
    time_to_headers
}

fn read_parameter(metric: &str, parameter: &str, facts: &mut Facts) -> Option<f64> {
    match (metric, parameter.strip_prefix("dur="), parameter.strip_prefix("desc=")) {
        ("headers", Some(duration), _) => return number(duration.as_bytes()),
        (_, Some(duration), _) => _ = facts.tell(&(String::from(metric) + "_ms"), duration),
        // A version, the trace's id, the span's and flags, between dashes.
        ("traceparent", _, Some(context)) => facts.set_label(Label::TraceId, context.get(3..35)?),
        // Frameworks and CDNs have metrics of this name, which are not the app's word.
        ("route", ..) => {}
        (_, _, Some(description)) => _ = facts.tell(metric, description),
        _ => {}
    }
    None
}
