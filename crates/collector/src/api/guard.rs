//! Who is calling. A handler gets the `{site}` of its path only through [`ReaderOf`], [`Reading`] or
//! [`AdminOf`], so none can forget the check.

use std::sync::Arc;

use axum::RequestPartsExt;
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use ttft_api::{Role, Session};
use ttft_store::{Asker, Site, Store};

use crate::access::find_site;
use crate::app::{App, State};
use crate::problem::Problem;
use crate::subject::subject;

/// Only a route behind [`authenticate`] has one.
pub type Caller = axum::Extension<Session>;

pub async fn authenticate(
    app: State,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let session = app.gate.admit(&app.store, request.method(), request.headers()).await?;
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

pub struct ReaderOf(pub Site);
pub struct AdminOf(pub Site);

/// The store, with this caller's place in the queue for the site's samples.
pub struct Reading {
    pub site: Site,
    pub store: Store,
}

impl Reading {
    pub fn subject(&self) -> ttft_analysis::Site<'_> {
        subject(&self.store, &self.site)
    }
}

impl FromRequestParts<Arc<App>> for Reading {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let site = site_in_path(parts, app, Role::Read).await?;
        let Session { token_id, name, .. } = parts.extensions.get().expect("the route is guarded");
        let asker = Asker::Reader(site.id, format!("{token_id:?} {name:?}"));
        Ok(Self { store: app.store.asked_by(asker), site })
    }
}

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
    find_site(&app.store, parts.extensions.get().expect("the route is guarded"), role, name).await
}
