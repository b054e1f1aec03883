//! Sites and their settings.

use axum::Json;
use axum::http::header::HOST;
use axum::http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use ttft_api::{
    NewSite, ProblemDocument, Role, SettingsChange, SiteSettings, SiteWithSnippet, Sites,
    read_site_name,
};
use ttft_store::Site;
use utoipa_axum::routes;

use super::audit::Audit;
use super::guard::{AdminOf, Caller, ReaderOf};
use crate::access::require;
use crate::alerts::resolve_incidents;
use crate::app::{App, Routes, State};
use crate::params::{JsonBody, NoQuery};
use crate::problem::Problem;
use crate::settings;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_sites, add_site)).routes(routes!(
        get_site,
        change_site,
        remove_site
    ))
}

fn with_snippet(app: &App, request: &HeaderMap, site: Site) -> SiteWithSnippet {
    let is_host =
        |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:[]".contains(c));
    let host = request
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .filter(is_host)
        .unwrap_or("localhost");
    let scheme = if request.get("x-forwarded-proto").is_some_and(|proto| proto == "https") {
        "https"
    } else {
        "http"
    };
    let url = app.public_url.clone().unwrap_or_else(|| format!("{scheme}://{host}"));
    let (snippet, Site { name, simulated, settings, created_at, .. }) =
        (ttft_assets::snippet(&url, &site.name), site);
    let site = ttft_api::Site { name, simulated, settings, created_at };
    SiteWithSnippet { site, snippet, package_url: format!("{url}/{}", ttft_assets::NEWEST_PACKAGE) }
}

/// Keeping whole rows instead would break the promise that retention makes.
fn check_history(app: &App, change: &SettingsChange) -> Result<(), Problem> {
    match app.store.is_on_clickhouse() && change.history_days.is_some_and(|days| days != 0) {
        true => Err(Problem::bad_request(
            "ClickHouse keeps no history, so history_days cannot be set; its samples are small, so raise retention_days",
        )),
        false => Ok(()),
    }
}

/// The sites that the caller may read.
#[utoipa::path(get, path = "/v1/sites", responses((status = 200, body = Sites), (status = "default", body = ProblemDocument)))]
async fn list_sites(
    app: State,
    caller: Caller,
    headers: HeaderMap,
) -> Result<Json<Sites>, Problem> {
    let sites = app
        .store
        .sites()
        .await?
        .into_iter()
        .filter(|site| caller.allows(Role::Read, Some(&site.name)));
    Ok(Json(Sites { sites: sites.map(|site| with_snippet(&app, &headers, site)).collect() }))
}

/// Add a site.
#[utoipa::path(
    post, path = "/v1/sites", request_body = NewSite,
    responses((status = 201, body = SiteWithSnippet), (status = "default", body = ProblemDocument))
)]
async fn add_site(
    app: State,
    caller: Caller,
    audit: Audit,
    headers: HeaderMap,
    body: Result<JsonBody<NewSite>, Problem>,
) -> Result<(StatusCode, Json<SiteWithSnippet>), Problem> {
    require(&caller, Role::Admin, None)?;
    let JsonBody(new) = body?;
    let name = read_site_name(&new.name)?;
    check_history(&app, &new.settings)?;
    let usual = SiteSettings::default();
    let settings = settings::apply(new.settings, usual.clone(), &app.alerter.config)?;
    let own = settings::differences(&usual, &settings).map(|it| format!(", and changed {it}"));
    let entry =
        audit.note_new_site(&name, &format!("added the site{}", own.unwrap_or_default())).await?;
    let Some(site) = app.store.add_site(&name, &settings, new.simulated).await? else {
        let taken = Problem::new(StatusCode::CONFLICT, format!("the site {name} exists already"));
        return Err(entry.withdraw(taken).await);
    };
    app.intake.sites.reload(&app.store).await?;
    Ok((StatusCode::CREATED, Json(with_snippet(&app, &headers, site))))
}

/// One site, with its settings.
#[utoipa::path(
    get, path = "/v1/sites/{site}", params(("site" = String, Path)),
    responses((status = 200, body = SiteWithSnippet), (status = "default", body = ProblemDocument))
)]
async fn get_site(
    app: State,
    ReaderOf(site): ReaderOf,
    headers: HeaderMap,
) -> Json<SiteWithSnippet> {
    Json(with_snippet(&app, &headers, site))
}

/// Change the settings that the body names.
#[utoipa::path(
    patch, path = "/v1/sites/{site}", params(("site" = String, Path)), request_body = SettingsChange,
    responses((status = 200, body = SiteWithSnippet), (status = "default", body = ProblemDocument))
)]
async fn change_site(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    headers: HeaderMap,
    JsonBody(change): JsonBody<SettingsChange>,
) -> Result<Json<SiteWithSnippet>, Problem> {
    check_history(&app, &change)?;
    let settings = settings::apply(change, site.settings.clone(), &app.alerter.config)?;
    if let Some(differences) = settings::differences(&site.settings, &settings) {
        audit.note(Some(&site), &format!("changed {differences}")).await?;
    }
    let site = app.store.change_site(&site, &settings).await?;
    app.intake.sites.reload(&app.store).await?;
    Ok(Json(with_snippet(
        &app,
        &headers,
        site.ok_or_else(|| Problem::not_found("the site has been removed"))?,
    )))
}

/// Remove a site, with its samples and tokens.
#[utoipa::path(
    delete, path = "/v1/sites/{site}", params(("site" = String, Path)),
    responses((status = 204), (status = "default", body = ProblemDocument))
)]
async fn remove_site(
    app: State,
    AdminOf(site): AdminOf,
    audit: Audit,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    audit.note(Some(&site), "removed the site").await?;
    resolve_incidents(&app.alerter, &site.name, Timestamp::now()).await?;
    app.store.remove_site(site.id).await?;
    app.intake.sites.reload(&app.store).await?;
    Ok(StatusCode::NO_CONTENT)
}
