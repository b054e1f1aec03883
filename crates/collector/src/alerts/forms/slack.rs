use serde_json::{Value, json};
use ttft_api::{Cause, WeeklySummary};

use crate::alerts::message::{Group, Message, site_title};

/// Of groups, and of causes.
const MOST_LINES: usize = 8;

pub fn notice(message: &Message) -> Value {
    let title =
        format!("*{}* on {}", message.headline(), site_title(&message.site, message.simulated));
    let mut lines = match &message.groups[..] {
        [only] if only.key.is_empty() => vec![title, escape(&only.summary)],
        [only] => vec![format!("{title}, {}", only.name(as_code)), escape(&only.summary)],
        several => [
            vec![format!("{title}, for {} groups", several.len())],
            first_lines(several.iter().map(group)),
        ]
        .concat(),
    };
    lines.extend(message.about_the_untold());
    lines.extend(first_lines(message.causes().map(cause)));
    body(lines, &message.link)
}

pub fn weekly(summary: &WeeklySummary) -> Value {
    let mut lines = vec![format!("*The week* on {}", site_title(&summary.site, summary.simulated))];
    lines.extend(summary.sentences.iter().map(|sentence| escape(sentence)));
    lines.extend(first_lines(summary.causes.iter().map(cause)));
    body(lines, &summary.link)
}

fn body(lines: Vec<String>, link: &str) -> Value {
    let text = format!("{}\n<{}|Open the dashboard>", lines.join("\n"), escape(link));
    json!({"text": text, "unfurl_links": false, "unfurl_media": false})
}

fn first_lines(mut all: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(all.by_ref().take(MOST_LINES));
    lines
        .extend(Some(all.count()).filter(|more| *more > 0).map(|more| format!("And {more} more.")));
    lines
}

fn group(group: &Group) -> String {
    format!("• {}: {} <{}|Open>", group.name(as_code), escape(&group.summary), escape(&group.link))
}

fn cause(cause: &Cause) -> String {
    format!("{} <{}|Compare>", as_code(&cause.summary), escape(&cause.link))
}

/// Anyone can send a label. As escaped code, it cannot mention a channel or pose as a link.
fn as_code(text: &str) -> String {
    format!("`{}`", escape(text).replace('`', "'"))
}

/// The three characters that Slack asks to have escaped. It would show any other entity as it is.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
