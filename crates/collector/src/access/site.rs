//! A handler gets the `{site}` of its path only through one of these, so none can forget the check.

use std::sync::Arc;

use axum::RequestPartsExt;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use ttft_store::{Grant, Role, Site};

use super::require;
use crate::App;
use crate::api::site_name;
use crate::problem::Problem;

pub struct ReaderOf(pub Site);
pub struct AdminOf(pub Site);

impl FromRequestParts<Arc<App>> for ReaderOf {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        site_in_path(parts, app, Role::Read).await.map(Self)
    }
}

impl FromRequestParts<Arc<App>> for AdminOf {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        site_in_path(parts, app, Role::Admin).await.map(Self)
    }
}

async fn site_in_path(parts: &mut Parts, app: &App, role: Role) -> Result<Site, Problem> {
    let path = parts.extract::<RawPathParams>().await.map_err(Problem::bad_request)?;
    let (_, name) = path.iter().find(|(key, _)| *key == "site").expect("the route has {site}");
    find_site(app, parts.extensions.get().expect("the route is guarded"), role, name).await
}

/// The grant is checked first, so that a limited token cannot learn which other sites exist.
pub async fn find_site(
    app: &App,
    grant: &Grant,
    role: Role,
    typed_name: &str,
) -> Result<Site, Problem> {
    let name = site_name(typed_name);
    require(grant, role, Some(&name))?;
    if let Some(site) = app.store.site(&name).await? {
        return Ok(site);
    }
    let sites = app.store.sites().await?;
    let known: Vec<_> = sites
        .iter()
        .map(|site| site.name.as_str())
        .filter(|name| grant.allows(role, Some(name)))
        .collect();
    let hint = if known.is_empty() {
        "add one with `ttft site add`".to_owned()
    } else {
        format!("known: {}", known.join(", "))
    };
    Err(Problem::not_found(format!("there is no site {name:?}; {hint}")))
}
