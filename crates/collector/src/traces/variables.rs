//! OpenTelemetry's standard variables. Its library reads those for headers and compression itself.

use std::time::Duration;

use opentelemetry_otlp::Protocol;
use reqwest::{Certificate, ClientBuilder, Identity};
use ttft_outgoing::root_cause;
use ttft_sample::Invalid;
use url::Url;

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

struct Variable {
    name: String,
    value: String,
}

fn variable(name: String) -> Option<Variable> {
    let value = std::env::var(&name).ok()?.trim().to_owned();
    (!value.is_empty()).then_some(Variable { name, value })
}

/// The one for traces outranks the one for all signals.
fn setting(suffix: &str) -> Option<Variable> {
    variable(format!("OTEL_EXPORTER_OTLP_TRACES_{suffix}"))
        .or_else(|| variable(format!("OTEL_EXPORTER_OTLP_{suffix}")))
}

fn is(variable: Option<Variable>, value: &str) -> bool {
    variable.is_some_and(|it| it.value.eq_ignore_ascii_case(value))
}

pub fn traces_url(mut receiver: Url) -> Url {
    // People paste the whole URL as often as its start.
    let start = receiver.path().trim_end_matches('/').trim_end_matches("/v1/traces");
    receiver.set_path(&format!("{start}/v1/traces"));
    receiver
}

pub fn endpoint() -> Result<Option<Url>, Invalid> {
    let Some(Variable { name, value }) = setting("ENDPOINT") else { return Ok(None) };
    let is_off = is(variable("OTEL_SDK_DISABLED".into()), "true")
        || is(variable("OTEL_TRACES_EXPORTER".into()), "none");
    let problem = match Url::parse(&value) {
        _ if is_off => return Ok(None),
        _ if is(setting("PROTOCOL"), "grpc") => "is for gRPC, and ttft sends OTLP over HTTP",
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            return Ok(Some(if name.contains("TRACES") { url } else { traces_url(url) }));
        }
        _ => "is not an http or https URL",
    };
    Err(Invalid(format!("{name} {problem}; pass --otlp-endpoint")))
}

pub fn protocol() -> Protocol {
    if is(setting("PROTOCOL"), "http/json") { Protocol::HttpJson } else { Protocol::HttpBinary }
}

pub fn timeout() -> Result<Duration, Invalid> {
    let Some(Variable { name, value }) = setting("TIMEOUT") else { return Ok(USUAL_TIMEOUT) };
    let milliseconds = value.parse().ok().filter(|milliseconds| *milliseconds > 0);
    (milliseconds.map(Duration::from_millis))
        .ok_or_else(|| Invalid::new(&name, "must be a number of milliseconds, such as 10000"))
}

pub fn with_certificates(mut client: ClientBuilder) -> Result<ClientBuilder, Invalid> {
    let read = |Variable { name, value }: &Variable| {
        std::fs::read(value).map_err(|error| Invalid(format!("{name}: {value}: {error}")))
    };
    if let Some(roots) = setting("CERTIFICATE") {
        let found = Certificate::from_pem_bundle(&read(&roots)?).ok().filter(|it| !it.is_empty());
        let found = found.ok_or_else(|| Invalid::new(&roots.name, "holds no PEM certificate"))?;
        client = client.tls_certs_only(found);
    }
    match (setting("CLIENT_CERTIFICATE"), setting("CLIENT_KEY")) {
        (None, None) => Ok(client),
        (Some(certificate), Some(key)) => {
            let identity = Identity::from_pem(&[read(&certificate)?, read(&key)?].join(&b'\n'));
            let unusable = |error| Invalid(format!("{}: {}", key.name, root_cause(&error)));
            Ok(client.identity(identity.map_err(unusable)?))
        }
        (Some(one), None) | (None, Some(one)) => {
            Err(Invalid::new(&one.name, "needs both a CLIENT_CERTIFICATE and a CLIENT_KEY"))
        }
    }
}
