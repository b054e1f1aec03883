//! From a click on Sign in to a session, and from a session's secret to its rights.

use axum::http::StatusCode;
use indexmap::IndexSet;
use jiff::{SignedDuration, Timestamp};
use openidconnect::IssuerUrl;
use serde::{Deserialize, Serialize};
use ttft_api::{Session, Via};
use ttft_outgoing::is_loopback;
use ttft_sample::Invalid;
use ttft_store::{Error, NewEntry, Store, StoredSession, TokenHash, new_secret};
use url::Url;

use super::allowance::{Allowance, grants_of};
use super::person::{Person, one_line};
use super::provider::{Provider, Secrets};
use crate::problem::Problem;

const SECRET_STARTS_WITH: &str = "session_";
/// It has to fit in a cookie.
const LONGEST_RETURN_ADDRESS: usize = 2_000;

pub struct OidcConfig {
    /// To the letter as the provider gives it.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub allowances: Vec<Allowance>,
    pub groups_claim: String,
    pub session_length: SignedDuration,
    /// Without a closing slash.
    pub dashboard_url: String,
}

pub struct Oidc {
    provider: Provider,
    allowances: Vec<Allowance>,
    groups_claim: String,
    pub(crate) session_length: SignedDuration,
    /// With a closing slash.
    pub(crate) dashboard: Url,
}

/// The browser keeps it meanwhile, so that nothing is stored for someone who has proved nothing.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub secrets: Secrets,
    /// Of the dashboard's page to come back to.
    query: Option<String>,
}

/// What the provider sends the browser back with. Providers add parameters of their own.
#[derive(Default, Deserialize)]
pub struct Returned {
    pub state: Option<String>,
    code: Option<String>,
    iss: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

/// The status, and why, for the person.
pub struct Refusal(pub StatusCode, pub String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, Problem::from(error).detail)
    }
}

impl Oidc {
    pub fn new(config: OidcConfig) -> Result<Self, Invalid> {
        let is_safe =
            |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
        let issuer =
            IssuerUrl::new(config.issuer.trim().into()).ok().filter(|it| is_safe(it.url()));
        let issuer = issuer.ok_or_else(|| Invalid("the issuer must be an https URL".into()))?;
        let dashboard = Url::parse(&format!("{}/", config.dashboard_url)).expect("it was checked");
        let callback = dashboard.join("v1/oidc/callback").expect("it is a path");
        tracing::info!(
            "the provider must allow the redirect URI {callback}; --dashboard-url sets its start"
        );
        Ok(Self {
            provider: Provider::new(issuer, (config.client_id, config.client_secret), callback)?,
            allowances: config.allowances,
            groups_claim: config.groups_claim,
            session_length: config.session_length,
            dashboard,
        })
    }

    /// So that the operator learns of a mistake before the first person does.
    pub(crate) async fn check(&self) {
        if let Err(cause) = self.provider.discover().await {
            tracing::warn!("nobody can sign in for now: {cause}");
        }
    }

    /// Where to send the browser.
    pub(crate) async fn begin(
        &self,
        return_to: &str,
        afresh: bool,
    ) -> Result<(Url, Attempt), Refusal> {
        let is_own = |url: &Url| {
            url.origin() == self.dashboard.origin() && url.path() == self.dashboard.path()
        };
        let page = self.dashboard.join(return_to).ok().filter(is_own).ok_or_else(|| {
            Refusal(
                StatusCode::BAD_REQUEST,
                "the address to return to is not this dashboard's".into(),
            )
        })?;
        let query =
            page.query().filter(|query| query.len() <= LONGEST_RETURN_ADDRESS).map(String::from);
        let wants_groups = self.allowances.iter().any(Allowance::is_for_a_group);
        let begun = self.provider.begin(wants_groups, afresh).await;
        let (url, secrets) = begun.map_err(|cause| Refusal(StatusCode::BAD_GATEWAY, cause))?;
        Ok((url, Attempt { secrets, query }))
    }

    /// The new session's secret, and the page to go on to.
    pub(crate) async fn finish(
        &self,
        store: &Store,
        attempt: Attempt,
        returned: Returned,
    ) -> Result<(String, Url), Refusal> {
        let person = self.identify(attempt.secrets, returned).await;
        let person = person.map_err(|cause| Refusal(StatusCode::FORBIDDEN, cause))?;
        let covering = self.allowances.iter().filter(|it| it.covers(&person));
        let known_as = Vec::from_iter(IndexSet::<_>::from_iter(covering.map(|it| it.who.clone())));
        if known_as.is_empty() {
            return Err(Refusal(StatusCode::FORBIDDEN, self.why_not(&person)));
        }
        let (name, secret) = (person.name(), format!("{SECRET_STARTS_WITH}{}", new_secret()));
        let what = &format!("signed in, as the provider's subject {}", one_line(&person.subject));
        store
            .add_audit_entry(NewEntry {
                who: &name,
                via: Via::Oidc,
                site: None,
                what,
                continues: false,
            })
            .await?;
        let whose = (self.provider.issuer.as_str(), &*name, &*known_as);
        store
            .add_session(TokenHash::of(&secret), whose, Timestamp::now() + self.session_length)
            .await?;
        let mut page = self.dashboard.clone();
        page.set_query(attempt.query.as_deref());
        Ok((secret, page))
    }

    async fn identify(&self, secrets: Secrets, returned: Returned) -> Result<Person, String> {
        if returned.iss.is_some_and(|issuer| issuer != self.provider.issuer.as_str()) {
            return Err("the answer is from another issuer".into());
        }
        let Some(code) = returned.code else {
            let said =
                Vec::from_iter([returned.error, returned.error_description].into_iter().flatten());
            return Err(format!("the provider said no: {}", one_line(&said.join(": "))));
        };
        self.provider.finish(code, secrets, &self.groups_claim).await
    }

    fn why_not(&self, person: &Person) -> String {
        let by_address =
            self.allowances.iter().any(|it| !it.is_for_a_group()).then(|| match &person.address {
                Some((_, true)) => "your address is not listed".into(),
                Some((address, false)) => {
                    format!("the provider has not verified your address {}", one_line(address))
                }
                None => "the provider gave no address of yours".into(),
            });
        let by_group = self.allowances.iter().any(Allowance::is_for_a_group).then(|| match &person
            .groups[..]
        {
            [] => {
                format!("the provider named no group of yours in its claim {}", self.groups_claim)
            }
            groups => format!("none of your groups is listed ({})", one_line(&groups.join(", "))),
        });
        let causes = Vec::from_iter([by_address, by_group].into_iter().flatten()).join(", and ");
        let causes = if causes.is_empty() { "nobody is listed" } else { &causes };
        format!(
            "the provider knows you as {}, but {causes}. Ask whoever runs ttft to add you to --oidc-allow",
            person.name()
        )
    }

    pub(crate) fn made(secret: &str) -> bool {
        secret.starts_with(SECRET_STARTS_WITH)
    }

    /// The rights are those of today's allowances, so taking one away takes effect at once.
    pub(crate) async fn session(
        &self,
        store: &Store,
        secret: &str,
    ) -> Result<Option<Session>, Error> {
        let found = store.persons_session(TokenHash::of(secret)).await?;
        let own = found.filter(|found| found.issuer == self.provider.issuer.as_str());
        Ok(own.and_then(|StoredSession { person, .. }| {
            let mut grants = grants_of(&self.allowances, &person.known_as).into_iter();
            Some(Session {
                grant: grants.next()?,
                more_grants: grants.collect(),
                name: Some(person.name),
                token_id: None,
                session_id: Some(person.id),
                expires_at: Some(person.expires_at),
            })
        }))
    }
}
