//! Who is calling, and what they may do.

mod credentials;
mod site;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
pub use credentials::{COOKIE, Gate, bearer_token};
pub use site::{AdminOf, ReaderOf, find_site};
use ttft_store::{Grant, Role};

use crate::State;
use crate::problem::Problem;

/// The caller's grant. Only a route behind [`authenticate`] has one.
pub type Caller = axum::Extension<Grant>;

pub async fn authenticate(
    app: State,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let grant = app.gate.admit(&app.store, request.method(), request.headers()).await?;
    request.extensions_mut().insert(grant);
    Ok(next.run(request).await)
}

/// `None` asks for `role` on all sites.
pub fn require(grant: &Grant, role: Role, site: Option<&str>) -> Result<(), Problem> {
    match &grant.site {
        _ if grant.allows(role, site) => Ok(()),
        Some(own) if site != Some(own) => {
            Err(Problem::forbidden(format!("this token is limited to the site {own}")))
        }
        _ => Err(Problem::forbidden("this needs an admin token")),
    }
}
