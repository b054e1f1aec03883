//! The cookie that holds a token, or the secret of a person's session.

use axum::http::HeaderName;
use axum::http::header::SET_COOKIE;
use cookie::{Cookie, CookieBuilder, SameSite};
use url::Url;

/// How its name starts.
pub(super) const COOKIE: &str = "ttft_session";

pub struct SessionCookie {
    pub name: String,
    is_secure: bool,
}

impl SessionCookie {
    /// Cookies ignore ports, so the name tells two collectors on one host apart.
    pub fn for_page(page: Option<&Url>) -> Self {
        Self {
            name: page.and_then(Url::port).map_or(COOKIE.into(), |port| format!("{COOKIE}_{port}")),
            is_secure: page.is_some_and(|page| page.scheme() == "https"),
        }
    }

    pub fn called(&self, name: String) -> Self {
        Self { name, is_secure: self.is_secure }
    }

    pub fn holding(&self, secret: &str) -> CookieBuilder<'static> {
        (Cookie::build((self.name.clone(), secret.to_owned())))
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.is_secure)
    }
}

pub fn set_cookie(cookie: CookieBuilder, seconds: i64) -> (HeaderName, String) {
    (SET_COOKIE, format!("{}; Max-Age={seconds}", cookie.build().encoded()))
}
