//! Events of version 2. The groups that fire together share a key, so they page once.

use serde_json::{Value, json};

use crate::alerts::message::{Message, News, site_title};

const LONGEST_SUMMARY: usize = 1_024;
const NAMED_GROUPS: usize = 3;

pub fn event(action: &str, incident: &str, routing_key: &str) -> Value {
    json!({"routing_key": routing_key, "dedup_key": format!("ttft-{incident}"), "event_action": action})
}

pub fn events(message: &Message, routing_key: &str) -> Vec<Value> {
    let event = |action| event(action, &message.incident, routing_key);
    let mut trigger = event("trigger");
    trigger["payload"] = payload(message);
    trigger["client"] = json!("ttft");
    trigger["client_url"] = json!(message.link);
    trigger["links"] =
        message.causes().map(|it| json!({"href": it.link, "text": "Compare"})).collect();
    match message.news {
        News::Fired => vec![trigger],
        News::Resolved if message.incident_goes_on => Vec::new(),
        News::Resolved => vec![event("resolve")],
        News::Test => vec![trigger, event("resolve")],
    }
}

fn payload(message: &Message) -> Value {
    let names = Vec::from_iter(message.groups.iter().map(|group| group.name(str::to_owned)));
    let whose = match &names[..] {
        [all] if all.is_empty() => String::new(),
        few if few.len() <= NAMED_GROUPS => format!(", {}", few.join(" and ")),
        many => format!(", for {} groups", many.len()),
    };
    let causes = Vec::from_iter(message.causes().map(|cause| &cause.summary));
    let site = site_title(&message.site, message.simulated);
    let about = match (causes.first(), &message.groups[..]) {
        (Some(&cause), _) => cause.clone(),
        (None, [only]) => only.summary.clone(),
        (None, several) => format!("For {}: {}", names[0], several[0].summary),
    };
    let summary = format!("{} on {site}{whose}. {about}", message.headline());
    let groups = (message.groups.iter().zip(names))
        .map(|(group, name)| json!({"group": name, "summary": group.summary, "link": group.link}));
    json!({
        "summary": summary[..summary.floor_char_boundary(LONGEST_SUMMARY)],
        "source": message.site,
        "severity": if message.news == News::Test { "info" } else { "critical" },
        "timestamp": format!("{:.3}", message.time),
        "class": message.rule,
        "custom_details": {"causes": causes, "groups": Vec::from_iter(groups), "more_groups": message.untold},
    })
}
