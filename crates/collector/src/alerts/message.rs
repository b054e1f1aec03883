//! What there is to tell of one rule: a group that fired or ended, or several that did so together.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::{Value, json};
use ttft_api::{Alert, AlertKey, Cause, Event, Explanation, Reason};
use ttft_store::{DueNotice, Site};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum News {
    Fired,
    Resolved,
    Test,
}

pub struct Message {
    pub id: String,
    pub news: News,
    pub time: Timestamp,
    pub site: String,
    pub simulated: bool,
    pub rule: String,
    /// At least one.
    pub groups: Vec<Group>,
    /// How many more fired with them.
    pub untold: Option<u64>,
    pub incident: String,
    /// Others of the incident are still firing.
    pub incident_goes_on: bool,
    /// To the one group's turns, or else to the site's alerts.
    pub link: String,
}

pub struct Group {
    pub key: AlertKey,
    pub fired_at: Timestamp,
    pub has_recovered: bool,
    pub summary: String,
    pub explanation: Option<Explanation>,
    pub link: String,
    /// The rest of a webhook's `data`.
    pub details: Value,
}

impl Message {
    /// Of notices that were claimed together. A retry says the same, though an alert may have ended since.
    pub fn of(notices: &[DueNotice], dashboard_url: &str) -> Self {
        let first = &notices[0];
        let (news, time) = match (first.event, first.alert.resolved_at) {
            (Event::Resolved, Some(time)) => (News::Resolved, time),
            _ => (News::Fired, first.alert.fired_at),
        };
        let overview = alerts_page(dashboard_url, &first.site);
        let groups = notices.iter().map(|it| Group::of(&it.alert, news, dashboard_url, &overview));
        let groups = Vec::from_iter(groups);
        Self {
            id: format!("msg_{}", first.message_id.replace('-', "")),
            news,
            time,
            site: first.site.clone(),
            simulated: first.simulated,
            rule: first.alert.rule.clone(),
            untold: first.alert.fired.untold.filter(|_| news == News::Fired),
            incident: first.incident.clone(),
            incident_goes_on: first.incident_goes_on,
            link: if let [only] = &groups[..] { only.link.clone() } else { overview },
            groups,
        }
    }

    pub fn test(site: &Site, dashboard_url: &str, now: Timestamp) -> Self {
        let (id, link) =
            (format!("{:032x}", rand::random::<u128>()), alerts_page(dashboard_url, &site.name));
        let group = Group {
            key: AlertKey::new(),
            fired_at: now,
            has_recovered: false,
            summary: "This destination works. Nothing is wrong.".into(),
            explanation: None,
            link: link.clone(),
            details: json!({}),
        };
        Self {
            id: format!("msg_{id}"),
            news: News::Test,
            time: now,
            site: site.name.clone(),
            simulated: site.simulated,
            rule: "alerts".into(),
            groups: vec![group],
            untold: None,
            incident: id,
            incident_goes_on: false,
            link,
        }
    }

    /// Such as `Firing: slow`.
    pub fn headline(&self) -> String {
        let state = match self.news {
            News::Fired => "Firing",
            News::Resolved if self.groups.iter().all(|group| group.has_recovered) => "Resolved",
            News::Resolved => "Closed",
            News::Test => "Test",
        };
        format!("{state}: {}", self.rule)
    }

    /// Each once, however many groups it concerns.
    pub fn causes(&self) -> impl Iterator<Item = &Cause> {
        let all = self.groups.iter().flat_map(|group| &group.explanation).flat_map(|it| &it.causes);
        IndexMap::<_, _>::from_iter(all.map(|cause| (&cause.summary, cause))).into_values()
    }

    pub fn about_the_untold(&self) -> Option<String> {
        Some(format!("{} more groups fired with it, and get no notice of their own.", self.untold?))
    }
}

impl Group {
    fn of(alert: &Alert, news: News, dashboard_url: &str, overview: &str) -> Self {
        let Alert { id, rule, definition, key, fired_at, .. } = alert;
        let (reason, observation) = match news {
            News::Resolved => (alert.reason, alert.resolved.as_ref()),
            _ => (None, Some(&alert.fired)),
        };
        let why = match reason {
            None | Some(Reason::Recovered) => None,
            Some(Reason::TooFew) => Some("A day has passed with too few turns to judge."),
            Some(Reason::RuleChanged) => Some("The rule was changed."),
            Some(Reason::RuleRemoved) => Some("The rule was removed."),
        };
        let reading = observation.map(|observation| &observation.reading);
        Self {
            key: key.clone(),
            fired_at: *fired_at,
            has_recovered: reason == Some(Reason::Recovered),
            summary: why.or(reading.map(|reading| &*reading.summary)).unwrap_or_default().into(),
            explanation: observation.and_then(|it| it.explanation.clone()).map(|mut it| {
                it.causes.iter_mut().for_each(|cause| cause.link.insert_str(0, dashboard_url));
                it
            }),
            link: observation.map_or(overview.into(), |it| format!("{dashboard_url}{}", it.link)),
            details: json!({
                "id": id, "rule": rule, "definition": definition, "key": key,
                "fired_at": fired_at, "reason": reason, "reading": reading,
            }),
        }
    }

    /// Such as `country DE`, with each value as `quote` gives it. Empty for a rule without groups.
    pub fn name(&self, quote: impl Fn(&str) -> String) -> String {
        let parts = self.key.iter().map(|(dimension, value)| match value {
            Some(value) => format!("{dimension} {}", quote(value)),
            None => format!("no {dimension}"),
        });
        Vec::from_iter(parts).join(", ")
    }
}

/// Such as `shop (simulated)`.
pub fn site_title(site: &str, simulated: bool) -> String {
    format!("{site}{}", if simulated { " (simulated)" } else { "" })
}

fn alerts_page(dashboard_url: &str, site: &str) -> String {
    format!("{dashboard_url}/?site={site}&view=alerts")
}
