//! One alert for each group, since Alertmanager gathers them into messages by its own routes.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::alerts::message::{Message, News};

/// Alertmanager ends an alert by itself after this, so it outlasts a collector's restart.
const HOLDS_FOR: SignedDuration = SignedDuration::from_mins(15);
/// Longer than a route's usual `group_wait`.
const TEST_HOLDS_FOR: SignedDuration = SignedDuration::from_mins(1);

pub fn alerts(message: &Message, now: Timestamp) -> impl Iterator<Item = Value> {
    let (name, ends_at) = match message.news {
        News::Fired => (message.rule.as_str(), now + HOLDS_FOR),
        News::Resolved => (message.rule.as_str(), message.time),
        News::Test => ("ttft-test", now + TEST_HOLDS_FOR),
    };
    message.groups.iter().map(move |group| {
        let mut labels = json!({"alertname": name, "site": message.site, "source": "ttft"});
        if message.simulated {
            labels["simulated"] = json!("true");
        }
        for (dimension, value) in &group.key {
            // It takes no other characters in a name, and drops a label that is empty.
            let name = dimension.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            labels[name] = json!(value.as_deref().unwrap_or("(none)"));
        }
        let mut annotations = json!({"summary": group.summary});
        if let Some(explanation) = &group.explanation {
            annotations["description"] = json!(explanation.summary);
        }
        json!({
            "labels": labels, "annotations": annotations, "generatorURL": group.link,
            "startsAt": group.fired_at.min(ends_at), "endsAt": ends_at,
        })
    })
}
