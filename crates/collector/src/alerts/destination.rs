//! A place that the operator has named for notices. Its URL is a secret, so it is in no message.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use ttft_api::{DestinationKind, read_name};
use ttft_outgoing::{client_builder, root_cause};
use ttft_sample::Invalid;
use url::Url;

use super::message::Message;
use super::signature::SigningKey;

pub const ANSWER_WITHIN: Duration = Duration::from_secs(10);

pub struct Destination {
    pub name: String,
    pub(crate) kind: DestinationKind,
    url: Url,
    keys: Vec<SigningKey>,
    http: reqwest::Client,
}

pub struct Failure {
    pub cause: String,
    pub retry_after: Option<Duration>,
    /// The destination has said that it is gone for good.
    pub is_final: bool,
}

impl Destination {
    /// From `NAME=URL`, or a URL alone. Each key adds a signature, so that one can replace another.
    pub fn webhook(typed: &str, keys: &[SigningKey]) -> Result<Self, Invalid> {
        Ok(Self { keys: keys.into(), ..Self::read(typed, DestinationKind::Webhook, "webhook")? })
    }

    pub fn slack(typed: &str) -> Result<Self, Invalid> {
        Self::read(typed, DestinationKind::Slack, "slack")
    }

    fn read(typed: &str, kind: DestinationKind, usual_name: &str) -> Result<Self, Invalid> {
        let named = typed.split_once('=').filter(|(name, _)| !name.contains('/'));
        let (name, url) = named.unwrap_or((usual_name, typed));
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| {
            Invalid("give NAME=URL, with an http or https URL that spells any comma as %2C".into())
        })?;
        let name = read_name("a destination", name)?;
        if name == "none" {
            return Err(Invalid("no destination can be called none".into()));
        }
        let http = client_builder(&url)
            .build()
            .map_err(|error| Invalid(format!("{name} cannot be used: {}", root_cause(&error))))?;
        Ok(Self { name, kind, url, keys: Vec::new(), http })
    }

    /// One attempt. The answer's body is never read, since it could repeat the URL.
    pub(crate) async fn send(&self, message: &Message, now: Timestamp) -> Result<(), Failure> {
        let request = self.http.post(self.url.clone()).timeout(ANSWER_WITHIN);
        let request = match self.kind {
            DestinationKind::Slack => request.json(&message.for_slack()),
            DestinationKind::Webhook => {
                let body = message.for_webhook().to_string();
                let sign = |key: &SigningKey| key.sign(&message.id, now.as_second(), &body);
                (request.header(CONTENT_TYPE, "application/json"))
                    .header("webhook-id", &message.id)
                    .header("webhook-timestamp", now.as_second())
                    .header(
                        "webhook-signature",
                        Vec::from_iter(self.keys.iter().map(sign)).join(" "),
                    )
                    .body(body)
            }
        };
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
        let is_final = response.status() == StatusCode::GONE;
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
