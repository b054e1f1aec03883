use jiff::Timestamp;
use serde_json::{Value, json};
use ttft_api::WeeklySummary;

use crate::alerts::message::{Message, News};

/// A webhook is told of one group at a time.
pub fn notice(message: &Message) -> Value {
    let group = &message.groups[0];
    let sentences = [Some(group.summary.clone()), message.about_the_untold()];
    let mut data = group.details.clone();
    data["site"] = json!(message.site);
    data["simulated"] = json!(message.simulated);
    data["summary"] = json!(Vec::from_iter(sentences.into_iter().flatten()).join(" "));
    if message.news != News::Test {
        data["explanation"] = json!(group.explanation);
    }
    data["link"] = json!(group.link);
    let r#type = match message.news {
        News::Fired => "alert.fired",
        News::Resolved => "alert.resolved",
        News::Test => "alert.test",
    };
    json!({"type": r#type, "timestamp": message.time, "data": data})
}

pub fn weekly(summary: &WeeklySummary, now: Timestamp) -> Value {
    json!({"type": "summary.weekly", "timestamp": now, "data": summary})
}
