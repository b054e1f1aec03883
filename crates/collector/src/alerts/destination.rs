//! A place that the operator has named for notices. Its URL or key is a secret, so it is in no message.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use serde_json::Value;
use ttft_api::{DestinationKind, WeeklySummary, read_name};
use ttft_outgoing::{client_builder, root_cause};
use ttft_sample::Invalid;
use url::Url;

use super::forms::{alertmanager, pagerduty, slack, webhook};
use super::message::Message;
use super::signature::SigningKey;

pub const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const PAGERDUTY_KEY_LENGTH: usize = 32;

pub struct Destination {
    pub name: String,
    form: Form,
    url: Url,
    http: reqwest::Client,
}

enum Form {
    Slack,
    Webhook(Vec<SigningKey>),
    Pagerduty { routing_key: String },
    Alertmanager,
}

pub struct Failure {
    pub cause: String,
    pub retry_after: Option<Duration>,
    /// The destination has said that trying again is no use.
    pub is_final: bool,
}

impl Destination {
    /// From `NAME=URL`, or a URL alone. Each key adds a signature, so that one can replace another.
    pub fn webhook(typed: &str, keys: &[SigningKey]) -> Result<Self, Invalid> {
        let (name, url) = split_name(typed, "webhook");
        Self::new(name, Form::Webhook(keys.into()), read_url(url)?)
    }

    pub fn slack(typed: &str) -> Result<Self, Invalid> {
        let (name, url) = split_name(typed, "slack");
        Self::new(name, Form::Slack, read_url(url)?)
    }

    pub fn pagerduty(typed: &str, url: &Url) -> Result<Self, Invalid> {
        let (name, key) = split_name(typed, "pagerduty");
        let routing_key = key.trim().to_owned();
        if routing_key.is_empty() || routing_key.contains(['/', ' ']) {
            return Err(Invalid("give NAME=KEY, with the integration key of Events API v2".into()));
        }
        if routing_key.len() != PAGERDUTY_KEY_LENGTH {
            tracing::warn!(
                "a key for PagerDuty has not the {PAGERDUTY_KEY_LENGTH} characters of an integration key"
            );
        }
        Self::new(name, Form::Pagerduty { routing_key }, url.clone())
    }

    pub fn alertmanager(typed: &str) -> Result<Self, Invalid> {
        let (name, url) = split_name(typed, "alertmanager");
        let mut url = read_url(url)?;
        let start = url.path().trim_end_matches('/').trim_end_matches("/api/v2/alerts");
        url.set_path(&format!("{start}/api/v2/alerts"));
        Self::new(name, Form::Alertmanager, url)
    }

    fn new(name: &str, form: Form, url: Url) -> Result<Self, Invalid> {
        let name = read_name("a destination", name)?;
        if name == "none" {
            return Err(Invalid("no destination can be called none".into()));
        }
        let http = client_builder(&url)
            .build()
            .map_err(|error| Invalid(format!("{name} cannot be used: {}", root_cause(&error))))?;
        Ok(Self { name, form, url, http })
    }

    pub(crate) fn kind(&self) -> DestinationKind {
        match self.form {
            Form::Slack => DestinationKind::Slack,
            Form::Webhook(_) => DestinationKind::Webhook,
            Form::Pagerduty { .. } => DestinationKind::Pagerduty,
            Form::Alertmanager => DestinationKind::Alertmanager,
        }
    }

    /// It takes nothing but alerts.
    pub(crate) fn is_pager(&self) -> bool {
        matches!(self.form, Form::Pagerduty { .. } | Form::Alertmanager)
    }

    /// One attempt.
    pub(crate) async fn send(&self, message: &Message, now: Timestamp) -> Result<(), Failure> {
        let bodies = match &self.form {
            Form::Slack => vec![slack::notice(message)],
            Form::Webhook(_) => vec![webhook::notice(message)],
            Form::Pagerduty { routing_key } => pagerduty::events(message, routing_key),
            Form::Alertmanager => vec![alertmanager::alerts(message, now).collect()],
        };
        for body in bodies {
            self.post(&message.id, &body, now).await?;
        }
        Ok(())
    }

    /// With no notice behind it. Only PagerDuty keeps an incident open until it is told.
    pub(super) async fn resolve(&self, incident: &str, now: Timestamp) -> Result<(), Failure> {
        let Form::Pagerduty { routing_key } = &self.form else { return Ok(()) };
        self.post("", &pagerduty::event("resolve", incident, routing_key), now).await
    }

    pub(super) async fn send_summary(
        &self,
        id: &str,
        summary: &WeeklySummary,
        now: Timestamp,
    ) -> Result<(), Failure> {
        let is_for_people = matches!(self.form, Form::Slack);
        let body =
            if is_for_people { slack::weekly(summary) } else { webhook::weekly(summary, now) };
        self.post(id, &body, now).await
    }

    /// The answer's body is never read, since it could repeat the URL.
    pub(super) async fn post(&self, id: &str, body: &Value, now: Timestamp) -> Result<(), Failure> {
        let (body, seconds) = (body.to_string(), now.as_second());
        let mut request = self.http.post(self.url.clone()).timeout(ANSWER_WITHIN);
        if let Form::Webhook(keys) = &self.form {
            let signatures = Vec::from_iter(keys.iter().map(|key| key.sign(id, seconds, &body)));
            request = (request.header("webhook-id", id))
                .header("webhook-timestamp", seconds)
                .header("webhook-signature", signatures.join(" "));
        }
        let request = request.header(CONTENT_TYPE, "application/json").body(body);
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
        let cause = match response.status() {
            status if status.is_success() => return Ok(()),
            status if status.is_redirection() => {
                format!("it answered {status}, and redirects are not followed")
            }
            status => format!("it answered {status}"),
        };
        let seconds =
            response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let is_final = response.status() == StatusCode::GONE
            || (self.is_pager() && response.status() == StatusCode::BAD_REQUEST);
        Err(Failure { cause, retry_after: seconds.map(Duration::from_secs), is_final })
    }

    fn unreachable(&self, error: reqwest::Error) -> Failure {
        let cause = if error.is_timeout() {
            format!("it did not answer within {ANSWER_WITHIN:?}")
        } else {
            let host = self.url.host_str().unwrap_or_default();
            format!(
                "it cannot be reached: {}",
                root_cause(&error.without_url()).replace(host, "its host")
            )
        };
        Failure { cause, retry_after: None, is_final: false }
    }
}

fn split_name<'a>(typed: &'a str, usual_name: &'a str) -> (&'a str, &'a str) {
    typed.split_once('=').filter(|(name, _)| !name.contains('/')).unwrap_or((usual_name, typed))
}

fn read_url(typed: &str) -> Result<Url, Invalid> {
    Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        Invalid("give NAME=URL, with an http or https URL that spells any comma as %2C".into())
    })
}
