//! What a notice says, to a program and to people.

use jiff::Timestamp;
use serde_json::{Value, json};
use ttft_api::{Alert, AlertKey, Event, Explanation, Reason};
use ttft_store::{DueNotice, Site};

pub struct Message {
    pub id: String,
    r#type: &'static str,
    time: Timestamp,
    site: String,
    simulated: bool,
    /// Such as `Firing: slow`.
    headline: String,
    key: AlertKey,
    summary: String,
    explanation: Option<Explanation>,
    link: String,
    /// The rest of a webhook's `data`.
    details: Value,
}

impl Message {
    pub fn of(notice: &DueNotice, dashboard_url: &str) -> Self {
        let Alert { id, rule, definition, key, fired_at, fired, .. } = &notice.alert;
        // A retry says the same, though the alert may have ended since.
        let (r#type, time, reason, observation) = match (notice.event, &notice.alert) {
            (Event::Resolved, Alert { resolved_at: Some(time), reason, resolved, .. }) => {
                ("alert.resolved", *time, *reason, resolved.as_ref())
            }
            _ => ("alert.fired", *fired_at, None, Some(fired)),
        };
        let (state, why) = match reason {
            None => ("Firing", None),
            Some(Reason::Recovered) => ("Resolved", None),
            Some(Reason::TooFew) => {
                ("Closed", Some("A day has passed with too few turns to judge."))
            }
            Some(Reason::RuleChanged) => ("Closed", Some("The rule was changed.")),
            Some(Reason::RuleRemoved) => ("Closed", Some("The rule was removed.")),
        };
        let reading = observation.map(|observation| &observation.reading);
        let path = observation.map_or_else(|| alerts_page(&notice.site), |one| one.link.clone());
        Self {
            id: format!("msg_{}", notice.message_id.replace('-', "")),
            r#type,
            time,
            site: notice.site.clone(),
            simulated: notice.simulated,
            headline: format!("{state}: {rule}"),
            key: key.clone(),
            summary: why.or(reading.map(|reading| &*reading.summary)).unwrap_or_default().into(),
            explanation: observation.and_then(|it| it.explanation.clone()).map(|mut it| {
                it.causes.iter_mut().for_each(|cause| cause.link.insert_str(0, dashboard_url));
                it
            }),
            link: format!("{dashboard_url}{path}"),
            details: json!({
                "id": id, "rule": rule, "definition": definition, "key": key,
                "fired_at": fired_at, "reason": reason, "reading": reading,
            }),
        }
    }

    pub fn test(site: &Site, dashboard_url: &str, now: Timestamp) -> Self {
        Self {
            id: format!("msg_{:032x}", rand::random::<u128>()),
            r#type: "alert.test",
            time: now,
            site: site.name.clone(),
            simulated: site.simulated,
            headline: "Test: alerts".into(),
            key: AlertKey::new(),
            summary: "This destination works. Nothing is wrong.".into(),
            explanation: None,
            link: format!("{dashboard_url}{}", alerts_page(&site.name)),
            details: json!({}),
        }
    }

    pub(super) fn for_webhook(&self) -> Value {
        let mut data = self.details.clone();
        data["site"] = json!(self.site);
        data["simulated"] = json!(self.simulated);
        data["summary"] = json!(self.summary);
        data["explanation"] = json!(self.explanation);
        data["link"] = json!(self.link);
        json!({"type": self.r#type, "timestamp": self.time, "data": data})
    }

    pub(super) fn for_slack(&self) -> Value {
        let group = String::from_iter(self.key.iter().map(|(dimension, value)| match value {
            Some(value) => format!(", {dimension} {}", as_code(value)),
            None => format!(", no {dimension}"),
        }));
        let Self { headline, site, .. } = self;
        let simulated = if self.simulated { " (simulated)" } else { "" };
        let (summary, link) = (escape(&self.summary), escape(&self.link));
        let causes = self.explanation.iter().flat_map(|it| &it.causes);
        let causes = String::from_iter(
            causes.map(|it| format!("\n{} <{}|Compare>", as_code(&it.summary), escape(&it.link))),
        );
        json!({
            "text": format!("*{headline}* on {site}{simulated}{group}\n{summary}{causes}\n<{link}|Open the dashboard>"),
            "unfurl_links": false,
            "unfurl_media": false,
        })
    }
}

fn alerts_page(site: &str) -> String {
    format!("/?site={site}&view=alerts")
}

/// Anyone can send a label. As escaped code, it cannot mention a channel or pose as a link.
fn as_code(text: &str) -> String {
    format!("`{}`", escape(text).replace('`', "'"))
}

/// The three characters that Slack asks to have escaped. It would show any other entity as it is.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
