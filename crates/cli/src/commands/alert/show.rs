//! Rules, readings and alerts as tables.

use jiff::Timestamp;
use serde_json::json;
use ttft_api::{AlertKey, Alerts, Notice, Observation, RuleText, StoredRule, Survey};

use crate::output::{Table, cells, text};

pub fn rules<'a>(rules: impl IntoIterator<Item = &'a StoredRule>) -> Table {
    let rows = rules.into_iter().map(|rule| {
        let RuleText { when, filters, by, window, min_count } = &rule.definition;
        let notify = match rule.notify.as_deref() {
            None => "all".into(),
            Some([]) => "none".into(),
            Some(names) => names.join(" "),
        };
        cells![rule.name, when, filters, by, window, min_count, notify, rule.firing, rule.problem]
    });
    Table::new(
        ["name", "when", "where", "by", "window", "min_count", "notify", "firing", "problem"],
        rows,
    )
}

pub fn preview(survey: &Survey) -> Table {
    let rows = survey.groups.iter().map(|group| {
        let reading = &group.observation.reading;
        cells![group_name(&group.key), reading.standing, reading.summary]
    });
    marked_if(survey.simulated, Table::new(["group", "standing", "summary"], rows))
}

pub fn history(history: &Alerts) -> Table {
    let to_the_second = |time: Timestamp| format!("{time:.0}");
    let rows = history.alerts.iter().map(|alert| {
        cells![
            alert.rule,
            group_name(&alert.key),
            alert.reason.map_or(json!("firing"), |reason| json!(reason)),
            to_the_second(alert.fired_at),
            alert.resolved_at.map(to_the_second),
            Vec::from_iter(alert.notices.iter().map(notice)).join("; "),
            why(&alert.fired),
        ]
    });
    let header = ["rule", "group", "state", "fired_at", "resolved_at", "notices", "summary"];
    marked_if(history.simulated, Table::new(header, rows))
}

fn why(fired: &Observation) -> String {
    let explanation = fired.explanation.iter().map(|it| it.summary.as_str());
    Vec::from_iter([fired.reading.summary.as_str()].into_iter().chain(explanation)).join(" ")
}

fn marked_if(simulated: bool, table: Table) -> Table {
    if simulated { table.marked(true) } else { table }
}

/// As filters, to pass to `--where`.
fn group_name(key: &AlertKey) -> String {
    let filters =
        key.iter().map(|(name, value)| format!("{name}:{}", value.as_deref().unwrap_or_default()));
    if key.is_empty() { "all".into() } else { Vec::from_iter(filters).join(" ") }
}

fn notice(notice: &Notice) -> String {
    let [event, state] = cells![notice.event, notice.state].each_ref().map(text);
    let problem = notice.problem.as_ref().map(|problem| format!(" ({problem})"));
    format!("{event} to {}: {state}{}", notice.destination, problem.unwrap_or_default())
}
