//! The ways in: a bearer token, the dashboard's cookie with a token or a person's session, and an authenticating proxy.

use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode};
use axum_extra::extract::CookieJar;
use jiff::Timestamp;
use ttft_api::{Grant, Role, Session};
use ttft_store::{Store, TokenHash};

use super::cookies::COOKIE;
use super::oidc::Oidc;
use crate::problem::Problem;

/// Each costs a query.
const MOST_COOKIES: usize = 16;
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
    pub oidc: Option<Oidc>,
}

impl Gate {
    pub fn new(admin_tokens: &[String], proxy: Option<AuthProxy>, oidc: Option<Oidc>) -> Self {
        Self {
            admin_tokens: admin_tokens.iter().map(|secret| TokenHash::of(secret)).collect(),
            proxy,
            oidc,
        }
    }

    pub async fn admit(
        &self,
        store: &Store,
        method: &Method,
        headers: &HeaderMap,
    ) -> Result<Session, Problem> {
        if let Some(secret) = bearer_token(headers) {
            let session = self.session(store, secret).await?;
            let session = session.ok_or_else(|| unauthorized("the token is unknown or revoked"))?;
            return match expiry(&session) {
                Some(time) => Err(unauthorized(&format!("the token expired at {time:.0}"))),
                None => Ok(session),
            };
        }
        let by_cookie = self.own_cookies(store, headers).await?.pop().map(|(_, session)| session);
        let session = (by_cookie.or_else(|| self.proxy_session(headers))).ok_or_else(|| {
            unauthorized("send a token as Authorization: Bearer TOKEN, or sign in")
        })?;
        // Browsers send these two credentials by themselves, whichever page made the request.
        if !method.is_safe() && !headers.contains_key(CSRF_HEADER) {
            return Err(Problem::forbidden(
                "a change made without a bearer token needs an X-Requested-With header",
            ));
        }
        Ok(session)
    }

    /// The cookies that let someone in here, by name. Browsers also send those of the host's other ports.
    pub async fn own_cookies(
        &self,
        store: &Store,
        headers: &HeaderMap,
    ) -> Result<Vec<(String, Session)>, ttft_store::Error> {
        let (jar, mut own) = (CookieJar::from_headers(headers), Vec::new());
        let cookies = jar.iter().filter(|cookie| cookie.name().starts_with(COOKIE));
        for cookie in Vec::from_iter(cookies.take(MOST_COOKIES)) {
            let session = match self.oidc.as_ref().filter(|_| Oidc::made(cookie.value())) {
                Some(oidc) => oidc.session(store, cookie.value()).await?,
                None => self.session(store, cookie.value()).await?,
            };
            own.extend(
                session
                    .filter(|it| expiry(it).is_none())
                    .map(|session| (cookie.name().into(), session)),
            );
        }
        Ok(own)
    }

    async fn session(
        &self,
        store: &Store,
        secret: &str,
    ) -> Result<Option<Session>, ttft_store::Error> {
        let token = TokenHash::of(secret);
        if self.admin_tokens.contains(&token) {
            Ok(Some(Session::with(Grant::EVERYTHING)))
        } else {
            store.session(token).await
        }
    }

    fn proxy_session(&self, headers: &HeaderMap) -> Option<Session> {
        let proxy = self.proxy.as_ref()?;
        let proven = TokenHash::of(headers.get(PROXY_SECRET_HEADER)?.to_str().ok()?)
            == TokenHash::of(&proxy.secret);
        let name = String::from_utf8_lossy(headers.get(&proxy.user_header)?.as_bytes());
        (proven && !name.is_empty()).then(|| Session {
            name: Some(name.into()),
            ..Session::with(Grant { role: proxy.role, site: None })
        })
    }
}

/// When it expired, if it has.
fn expiry(session: &Session) -> Option<Timestamp> {
    session.expires_at.filter(|time| *time <= Timestamp::now())
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

fn unauthorized(detail: &str) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, detail)
}
