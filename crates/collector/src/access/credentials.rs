//! The three ways in: a bearer token, the dashboard's cookie, and an authenticating proxy.

use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode};
use axum_extra::extract::CookieJar;
use ttft_api::{Grant, Role};
use ttft_store::{Store, TokenHash};

use crate::problem::Problem;

pub const COOKIE: &str = "ttft_session";
/// Another site cannot add this header without a preflight, and no guarded route grants one.
const CSRF_HEADER: &str = "x-requested-with";
const PROXY_SECRET_HEADER: &str = "x-ttft-proxy-secret";

/// A proxy that signs people in, and proves itself with a secret.
pub struct AuthProxy {
    /// Holds the signed-in person's name.
    pub user_header: HeaderName,
    pub secret: String,
    pub role: Role,
}

pub struct Gate {
    admin_tokens: Vec<TokenHash>,
    proxy: Option<AuthProxy>,
}

impl Gate {
    pub fn new(admin_tokens: &[String], proxy: Option<AuthProxy>) -> Self {
        Self {
            admin_tokens: admin_tokens.iter().map(|secret| TokenHash::of(secret)).collect(),
            proxy,
        }
    }

    pub async fn admit(
        &self,
        store: &Store,
        method: &Method,
        headers: &HeaderMap,
    ) -> Result<Grant, Problem> {
        if let Some(secret) = bearer_token(headers) {
            return self
                .grant(store, secret)
                .await?
                .ok_or_else(|| unauthorized("the token is unknown or revoked"));
        }
        let by_cookie = match CookieJar::from_headers(headers).get(COOKIE) {
            Some(cookie) => self.grant(store, cookie.value()).await?,
            None => None,
        };
        let grant = (by_cookie.or_else(|| self.proxy_grant(headers))).ok_or_else(|| {
            unauthorized("send a token as Authorization: Bearer TOKEN, or sign in")
        })?;
        // Browsers send these two credentials by themselves, whichever page made the request.
        if !method.is_safe() && !headers.contains_key(CSRF_HEADER) {
            return Err(Problem::forbidden(
                "a change made without a bearer token needs an X-Requested-With header",
            ));
        }
        Ok(grant)
    }

    async fn grant(&self, store: &Store, secret: &str) -> Result<Option<Grant>, ttft_store::Error> {
        let token = TokenHash::of(secret);
        if self.admin_tokens.contains(&token) {
            Ok(Some(Grant::EVERYTHING))
        } else {
            store.grant(token).await
        }
    }

    fn proxy_grant(&self, headers: &HeaderMap) -> Option<Grant> {
        let proxy = self.proxy.as_ref()?;
        let proven = TokenHash::of(headers.get(PROXY_SECRET_HEADER)?.to_str().ok()?)
            == TokenHash::of(&proxy.secret);
        (proven && !headers.get(&proxy.user_header)?.is_empty())
            .then_some(Grant { role: proxy.role, site: None })
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

fn unauthorized(detail: &str) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, detail)
}
