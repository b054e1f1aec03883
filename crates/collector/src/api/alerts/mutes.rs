use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use ttft_analysis::read_end;
use ttft_api::{Mute, Mutes, NewMute, ProblemDocument, StoredRule, read_name, read_note};
use ttft_sample::{Dimension, Filter, Invalid};
use ttft_store::MOST_MUTES;
use utoipa_axum::routes;

use crate::api::audit::Audit;
use crate::api::guard::{AdminOf, ReaderOf};
use crate::app::{Routes, State};
use crate::params::{JsonBody, NoQuery};
use crate::problem::Problem;

const LONGEST: SignedDuration = SignedDuration::from_hours(90 * 24);
/// As many as a city's path has.
const FILTERS: usize = 3;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_mutes, add_mute)).routes(routes!(remove_mute))
}

/// The rules and groups that are muted.
#[utoipa::path(
    get, path = "/v1/sites/{site}/alerts/mutes", params(("site" = String, Path)),
    responses((status = 200, body = Mutes), (status = "default", body = ProblemDocument))
)]
async fn list_mutes(app: State, ReaderOf(site): ReaderOf) -> Result<Json<Mutes>, Problem> {
    Ok(Json(Mutes { mutes: app.store.mutes(site.id, Timestamp::now()).await? }))
}

/// Mute a rule or a group, in place of any mute of the same. Its alerts still fire, and nobody is told.
#[utoipa::path(
    post, path = "/v1/sites/{site}/alerts/mutes", params(("site" = String, Path)), request_body = NewMute,
    responses((status = 201, body = Mute), (status = "default", body = ProblemDocument))
)]
async fn add_mute(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    JsonBody(new): JsonBody<NewMute>,
) -> Result<(StatusCode, Json<Mute>), Problem> {
    let now = Timestamp::now();
    let mute = read_mute(new, &app.store.alert_rules(site.id).await?, now)?;
    let entry =
        audit.note(Some(&site), &format!("muted {} until {}", scope(&mute), mute.until)).await?;
    let Some(id) = app.store.add_mute(site.id, &mute, now).await? else {
        return Err(entry
            .withdraw(Problem::bad_request(format!("a site has up to {MOST_MUTES} mutes")))
            .await);
    };
    Ok((StatusCode::CREATED, Json(Mute { id, ..mute })))
}

/// End a mute. What fired under it, and is still past its limit, is told at the next check.
#[utoipa::path(
    delete, path = "/v1/sites/{site}/alerts/mutes/{id}", params(("site" = String, Path), ("id" = i32, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn remove_mute(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    Path((_, id)): Path<(String, String)>,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    let mutes = app.store.mutes(site.id, Timestamp::now()).await?;
    let mute = mutes.iter().find(|mute| id.parse() == Ok(mute.id));
    let mute = mute.ok_or_else(|| Problem::not_found("there is no mute with that id"))?;
    audit.note(Some(&site), &format!("unmuted {}", scope(mute))).await?;
    app.store.remove_mute(site.id, mute.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn scope(mute: &Mute) -> String {
    let rule = mute.rule.as_ref().map_or("every rule".into(), |rule| format!("the rule {rule}"));
    rule + &String::from_iter(mute.filters.iter().map(|filter| format!(" where {filter}")))
}

/// One that could cover no alert is refused, or someone would be paged who thought otherwise.
fn read_mute(new: NewMute, rules: &[StoredRule], now: Timestamp) -> Result<Mute, Invalid> {
    let rule = new.rule.map(|typed| read_name("a rule", &typed)).transpose()?;
    let filters = new.filters.iter().map(|it| it.parse()).collect::<Result<Vec<Filter>, _>>()?;
    let until = read_end("until", &new.until, now)?;
    let named =
        Vec::from_iter(rules.iter().filter(|it| rule.as_ref().is_none_or(|name| *name == it.name)));
    let has_such_groups = |rule: &&StoredRule| {
        let by = rule.definition.by.iter().flat_map(|by| by.parse::<Dimension>());
        let parts = Vec::from_iter(by.flat_map(|by| by.in_full().parts()));
        filters.iter().all(|filter| filter.dimension().is_some_and(|it| parts.contains(it)))
    };
    let subjects = Vec::from_iter(filters.iter().map(Filter::subject)).join(" and ");
    Err(Invalid(match &rule {
        None if filters.is_empty() => "name a rule, or a group in where".into(),
        Some(name) if named.is_empty() => format!("there is no rule {name:?}"),
        _ if filters.len() > FILTERS => format!("a mute has up to {FILTERS} filters"),
        _ if until > now + LONGEST => "until must be within 90 days".into(),
        _ if named.iter().any(has_such_groups) => {
            let until = until.round(jiff::Unit::Second).unwrap_or(until);
            return Ok(Mute { id: 0, rule, filters, until, note: read_note("note", new.note)? });
        }
        Some(name) => format!("the rule {name} is not by {subjects}, so it has no such group"),
        None => format!("no rule is by {subjects}, so there is no such group"),
    }))
}
