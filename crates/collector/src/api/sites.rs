use axum::Json;
use axum::http::header::HOST;
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use ttft_store::{Role, Site, SiteSettings};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::site_settings::SettingsChange;
use crate::access::{AdminOf, Caller, ReaderOf, require};
use crate::params::{JsonBody, NoQuery};
use crate::problem::Problem;
use crate::routes::Routes;
use crate::{App, State};

const NAME_LENGTH: usize = 64;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_sites, add_site)).routes(routes!(
        get_site,
        change_site,
        remove_site
    ))
}

/// The name that is meant by one as it was typed.
pub fn site_name(typed: &str) -> String {
    typed.trim().to_lowercase()
}

/// Such a name needs no escaping in a path, an attribute, a label or a file name.
pub fn is_site_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= NAME_LENGTH
        && name.starts_with(is_plain)
        && name.chars().all(|c| is_plain(c) || "-_.".contains(c))
}

#[derive(Serialize, ToSchema)]
struct SiteWithSnippet {
    #[serde(flatten)]
    site: Site,
    /// The HTML to put in the site's pages.
    snippet: String,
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
    SiteWithSnippet { snippet: ttft_assets::snippet(&url, &site.name), site }
}

#[derive(Serialize, ToSchema)]
struct Sites {
    sites: Vec<SiteWithSnippet>,
}

/// The sites that the caller may read.
#[utoipa::path(get, path = "/v1/sites", responses((status = 200, body = Sites), (status = "default", body = Problem)))]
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

#[derive(Deserialize, ToSchema)]
struct NewSite {
    name: String,
    /// Marks the site's samples as made up, for good. It then takes imports but no beacons.
    #[serde(default)]
    simulated: bool,
    #[serde(flatten)]
    settings: SettingsChange,
}

/// Add a site.
#[utoipa::path(
    post, path = "/v1/sites", request_body = NewSite,
    responses((status = 201, body = SiteWithSnippet), (status = "default", body = Problem))
)]
async fn add_site(
    app: State,
    caller: Caller,
    headers: HeaderMap,
    body: Result<JsonBody<NewSite>, Problem>,
) -> Result<(StatusCode, Json<SiteWithSnippet>), Problem> {
    require(&caller, Role::Admin, None)?;
    let JsonBody(new) = body?;
    let name = site_name(&new.name);
    if !is_site_name(&name) {
        let rule = format!(
            "up to {NAME_LENGTH} of a to z, digits, -, _ and ., starting with a letter or digit"
        );
        return Err(Problem::bad_request(format!("a site's name is {rule}")));
    }
    let site = app
        .store
        .add_site(&name, &new.settings.apply(SiteSettings::default())?, new.simulated)
        .await?;
    let site = site.ok_or_else(|| {
        Problem::new(StatusCode::CONFLICT, format!("the site {name} exists already"))
    })?;
    app.intake.sites.reload(&app.store).await?;
    Ok((StatusCode::CREATED, Json(with_snippet(&app, &headers, site))))
}

/// One site, with its settings.
#[utoipa::path(
    get, path = "/v1/sites/{site}", params(("site" = String, Path)),
    responses((status = 200, body = SiteWithSnippet), (status = "default", body = Problem))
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
    responses((status = 200, body = SiteWithSnippet), (status = "default", body = Problem))
)]
async fn change_site(
    app: State,
    AdminOf(site): AdminOf,
    headers: HeaderMap,
    JsonBody(change): JsonBody<SettingsChange>,
) -> Result<Json<SiteWithSnippet>, Problem> {
    let site = app.store.change_site(site.id, &change.apply(site.settings)?).await?;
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
    responses((status = 204), (status = "default", body = Problem))
)]
async fn remove_site(
    app: State,
    AdminOf(site): AdminOf,
    _: NoQuery,
) -> Result<StatusCode, Problem> {
    app.store.remove_site(site.id).await?;
    app.intake.sites.reload(&app.store).await?;
    Ok(StatusCode::NO_CONTENT)
}
