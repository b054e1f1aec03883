//! The audit log. A change is noted just before it is made, so that neither a crash nor a caller
//! who hangs up can make one unseen.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use ttft_api::{AuditLog, AuditParams, ProblemDocument, Role, Session, Via, read_site_name};
use ttft_question::SiteId;
use ttft_store::{Error, NewEntry, Site, Store};
use utoipa_axum::routes;

use super::guard::Caller;
use crate::access::{require, require_some_admin};
use crate::app::{App, Routes, State};
use crate::params::{Query, read_limit};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_audit_log))
}

/// Who changed or deleted what, on the sites that the caller is an admin of.
#[utoipa::path(
    get, path = "/v1/audit", params(AuditParams),
    responses((status = 200, body = AuditLog), (status = "default", body = ProblemDocument))
)]
async fn get_audit_log(
    app: State,
    caller: Caller,
    Query(asked, _): Query<AuditParams>,
) -> Result<Json<AuditLog>, Problem> {
    let site = asked.site.as_deref().map(read_site_name).transpose()?;
    site.as_deref().map_or_else(
        || require_some_admin(&caller),
        |site| require(&caller, Role::Admin, Some(site)),
    )?;
    let own = caller.grants().filter(|grant| grant.role == Role::Admin);
    let within = (!caller.allows(Role::Admin, None))
        .then(|| own.flat_map(|it| it.site.as_deref()).collect());
    let asked = AuditParams { site, limit: Some(read_limit(asked.limit)?), before: asked.before };
    Ok(Json(AuditLog { entries: app.store.audit_log(&asked, within).await? }))
}

/// Writes in the caller's name.
pub struct Audit {
    store: Store,
    who: String,
    via: Via,
}

/// One that has been written, unless the disk was full.
pub struct Entry<'a>(&'a Store, Option<i64>);

impl Audit {
    pub async fn note(&self, site: Option<&Site>, what: &str) -> Result<Entry<'_>, Problem> {
        self.add(site.map(|site| (Some(site.id), &*site.name)), what, false).await
    }

    pub async fn note_new_site(&self, name: &str, what: &str) -> Result<Entry<'_>, Problem> {
        self.add(Some((None, name)), what, false).await
    }

    /// For what may be a further step or part of what has been noted in the same words.
    pub async fn note_again(&self, site: &Site, what: &str) -> Result<Entry<'_>, Problem> {
        self.add(Some((Some(site.id), &site.name)), what, true).await
    }

    async fn add(
        &self,
        site: Option<(Option<SiteId>, &str)>,
        what: &str,
        continues: bool,
    ) -> Result<Entry<'_>, Problem> {
        let entry = NewEntry { who: &self.who, via: self.via, site, what, continues };
        match self.store.add_audit_entry(entry).await {
            Ok(id) => Ok(Entry(&self.store, Some(id))),
            // The change may be the one that makes room.
            Err(Error::DiskFull) => {
                tracing::warn!("the disk has no room to note that {:?} {what:?}", self.who);
                Ok(Entry(&self.store, None))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// The outcome is settled by now, so a failure to say more of it is only logged.
impl Entry<'_> {
    pub async fn add_words(self, words: &str) {
        self.amend(words, None).await
    }

    pub async fn add_samples(self, samples: u64) {
        self.amend("", Some(samples)).await
    }

    async fn amend(self, words: &str, samples: Option<u64>) {
        if let Self(store, Some(id)) = self {
            log_failure(store.amend_audit_entry(id, words, samples).await);
        }
    }

    /// For a change that turned out not to be possible.
    pub async fn withdraw(self, refusal: Problem) -> Problem {
        if let Self(store, Some(id)) = self {
            log_failure(store.withdraw_audit_entry(id).await);
        }
        refusal
    }
}

fn log_failure(outcome: Result<(), Error>) {
    if let Err(error) = outcome {
        tracing::warn!("an entry of the audit log could not be brought up to date: {error}");
    }
}

pub fn token_title(id: i32, name: Option<&str>) -> String {
    name.map_or_else(|| format!("token {id}"), |name| format!("token {id} ({name})"))
}

impl FromRequestParts<Arc<App>> for Audit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let Session { name, token_id, session_id, .. } =
            parts.extensions.get().expect("the route is guarded");
        let (who, via) = match (*token_id, name.clone()) {
            (Some(id), name) => (token_title(id, name.as_deref()), Via::Token),
            (None, Some(name)) => (name, if session_id.is_some() { Via::Oidc } else { Via::Proxy }),
            (None, None) => ("the collector's admin".into(), Via::Collector),
        };
        Ok(Self { store: app.store.clone(), who, via })
    }
}
