//! Rules, readings and alerts as tables.

use jiff::Timestamp;
use serde_json::json;
use ttft_api::{
    AlertKey, Alerts, Backtest, Budget, Mute, Notice, Observation, RuleText, StoredRule, Survey,
    WeeklySummary,
};

use crate::output::{Table, cells, printable, site_title, text};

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
    let rows = history.alerts.iter().map(|alert| {
        cells![
            alert.rule,
            group_name(&alert.key),
            alert
                .reason
                .map_or(json!(alert.muted_until.map_or("firing", |_| "muted")), |reason| json!(
                    reason
                )),
            to_the_second(alert.fired_at),
            alert.resolved_at.map(to_the_second),
            Vec::from_iter(alert.notices.iter().map(notice)).join("; "),
            why(&alert.fired),
        ]
    });
    let header = ["rule", "group", "state", "fired_at", "resolved_at", "notices", "summary"];
    marked_if(history.simulated, Table::new(header, rows))
}

pub fn backtest(past: &Backtest) -> Table {
    let rows = past.alerts.iter().map(|alert| {
        let (fired_at, resolved_at) =
            (to_the_second(alert.fired_at), alert.resolved_at.map(to_the_second));
        cells![group_name(&alert.key), fired_at, resolved_at, alert.fired.reading.summary]
    });
    marked_if(past.simulated, Table::new(["group", "fired_at", "resolved_at", "summary"], rows))
}

pub fn mutes<'a>(mutes: impl IntoIterator<Item = &'a Mute>) -> Table {
    let rows = mutes.into_iter().map(|it| {
        cells![it.id, it.rule.as_deref().unwrap_or("all"), it.filters, it.until, it.note]
    });
    Table::new(["id", "rule", "where", "until", "note"], rows)
}

pub fn budget(budget: &Budget) -> Table {
    let row = cells![budget.target, budget.judged, budget.missed, budget.allowed, budget.left];
    marked_if(
        budget.simulated,
        Table::new(["target", "judged", "missed", "allowed", "left"], [row]),
    )
}

/// As a table, and as prose.
pub fn summary(week: &WeeklySummary) -> (Table, String) {
    let lines = week.sentences.iter().chain(week.causes.iter().map(|cause| &cause.summary));
    let prose = String::from_iter(lines.clone().map(|line| format!("\n{}", printable(line))));
    let table = marked_if(week.simulated, Table::new(["sentence"], lines.map(|line| cells![line])));
    (table, format!("The week on {}\n{prose}", site_title(&week.site, week.simulated)))
}

fn to_the_second(time: Timestamp) -> String {
    format!("{time:.0}")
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
