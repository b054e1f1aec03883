use std::collections::BTreeSet;

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use jiff::Timestamp;
use ttft_alert::{Rule, Terms};
use ttft_analysis::{backtest, survey};
use ttft_api::{
    Backtest, NewRule, ProblemDocument, RuleText, Rules, StoredRule, Survey, read_name,
};
use ttft_store::MOST_RULES;
use utoipa_axum::routes;

use crate::api::audit::Audit;
use crate::api::guard::{AdminOf, ReaderOf, Reading};
use crate::app::{Routes, State};
use crate::params::{JsonBody, NoQuery, Query};
use crate::problem::Problem;

/// Every country fits.
const GROUPS_SHOWN: usize = 250;

pub fn routes() -> Routes {
    (Routes::new().routes(routes!(list_rules)))
        .routes(routes!(set_rule, remove_rule))
        .routes(routes!(preview_rule))
        .routes(routes!(backtest_rule))
}

/// A site's alert rules.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts/rules", params(("site" = String, Path)),
    responses((status = 200, body = Rules), (status = "default", body = ProblemDocument))
)]
async fn list_rules(app: State, ReaderOf(site): ReaderOf) -> Result<Json<Rules>, Problem> {
    let mut rules = app.store.alert_rules(site.id).await?;
    rules.iter_mut().for_each(|rule| app.alerter.config.note_lost_destinations(rule));
    Ok(Json(Rules { rules }))
}

/// Add a rule or replace it. If more than `notify` changes, the alerts that it has firing end.
#[utoipa::path(
    put, path = "/v1/sites/{site}/alerts/rules/{name}", request_body = NewRule,
    params(("site" = String, Path), ("name" = String, Path)),
    responses((status = 200, body = StoredRule), (status = "default", body = ProblemDocument))
)]
async fn set_rule(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    Path((_, name)): Path<(String, String)>,
    JsonBody(new): JsonBody<NewRule>,
) -> Result<Json<StoredRule>, Problem> {
    if let Some(unknown) = new.unknown.keys().next() {
        let known = "when, where, by, window, min_count, notify";
        return Err(Problem::bad_request(format!("unknown field {unknown:?}; known: {known}")));
    }
    let name = read_name("a rule", &name)?;
    let definition = Rule::read(&new.definition, Terms::of(&site.settings))?.text();
    let known =
        |typed: &String| app.alerter.config.destination(typed).map(|known| known.name.clone());
    let notify =
        new.notify.map(|names| names.iter().map(known).collect::<Result<BTreeSet<_>, _>>());
    let notify = notify.transpose()?.map(Vec::from_iter);

    let what = format!("set the rule {name}: {}", in_words(&definition, notify.as_deref()));
    let entry = audit.note(Some(&site), &what).await?;
    let set = app.store.set_alert_rule(
        (site.id, &name),
        &definition,
        notify.as_deref(),
        Timestamp::now(),
    );
    if !set.await? {
        let full = Problem::bad_request(format!("a site has up to {MOST_RULES} rules"));
        return Err(entry.withdraw(full).await);
    }
    let stored = app.store.alert_rules(site.id).await?.into_iter().find(|rule| rule.name == name);
    stored.map(Json).ok_or_else(|| Problem::not_found("the rule has been removed"))
}

fn in_words(rule: &RuleText, notify: Option<&[String]>) -> String {
    let told = match notify {
        None => "every destination".into(),
        Some([]) => "nobody".into(),
        Some(names) => names.join(" and "),
    };
    let filters = rule.filters.iter().map(|filter| format!(" where {filter}"));
    let scope = String::from_iter(filters.chain(rule.by.iter().map(|by| format!(" by {by}"))));
    let (window, turns) =
        (rule.window.as_deref().unwrap_or_default(), rule.min_count.unwrap_or_default());
    format!("{}{scope}, over {window} from {turns} turns, telling {told}", rule.when)
}

/// Remove a rule. The alerts that it has firing end, and its history stays.
#[utoipa::path(
    delete, path = "/v1/sites/{site}/alerts/rules/{name}",
    params(("site" = String, Path), ("name" = String, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn remove_rule(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    Path((_, name)): Path<(String, String)>,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    let name = read_name("a rule", &name)?;
    let entry = audit.note(Some(&site), &format!("removed the rule {name}")).await?;
    match app.store.remove_alert_rule((site.id, &name), Timestamp::now()).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(entry
            .withdraw(Problem::not_found(format!("{} has no rule {name:?}", site.name)))
            .await),
    }
}

/// What a rule would say now. Nothing is saved or sent.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts/preview", params(("site" = String, Path), RuleText),
    responses((status = 200, body = Survey), (status = "default", body = ProblemDocument))
)]
async fn preview_rule(
    reading: Reading,
    Query(rule, _): Query<RuleText>,
) -> Result<Json<Survey>, Problem> {
    let rule = Rule::read(&rule, Terms::of(&reading.site.settings))?;
    let mut survey = survey(reading.subject(), &rule, &[], Timestamp::now()).await?;
    survey.groups.truncate(GROUPS_SHOWN);
    Ok(Json(survey))
}

/// When a rule would have fired in the last 30 days. Nothing is saved or sent.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts/backtest", params(("site" = String, Path), RuleText),
    responses((status = 200, body = Backtest), (status = "default", body = ProblemDocument))
)]
async fn backtest_rule(
    reading: Reading,
    Query(rule, _): Query<RuleText>,
) -> Result<Json<Backtest>, Problem> {
    let rule = Rule::read(&rule, Terms::of(&reading.site.settings))?;
    Ok(Json(backtest(reading.subject(), &rule, Timestamp::now()).await?))
}
