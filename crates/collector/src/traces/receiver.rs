//! Where spans go. Its URL and headers may be secret, so they are in no message.

use std::sync::{Arc, Mutex};

use opentelemetry::Key;
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_otlp::{RetryPolicy, WithExportConfig, WithHttpConfig};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SpanData, SpanExporter};
use prost::Message;
use ttft_outgoing::{client_builder, root_cause};
use ttft_sample::Invalid;
use url::Url;

use super::variables;

pub struct Receiver {
    exporter: opentelemetry_otlp::SpanExporter,
    http: Arc<Http>,
}

pub enum Loss {
    All(String),
    /// It took the request, but not these many of its spans.
    Some(u64),
}

impl Receiver {
    /// At `given`, or else where the standard variables say. `None` if neither names one.
    pub fn at(given: Option<Url>) -> Result<Option<Self>, Invalid> {
        if let Some(receiver) = given {
            return Self::new(variables::traces_url(receiver)).map(Some);
        }
        // A platform may set them for every program, so one that ttft cannot follow does not stop it.
        let found = variables::endpoint().and_then(|url| url.map(Self::new).transpose());
        Ok(found.inspect_err(|cause| tracing::warn!("no traces are sent: {cause}")).ok().flatten())
    }

    fn new(url: Url) -> Result<Self, Invalid> {
        let unusable = |cause| Invalid(format!("the exporter of traces cannot start: {cause}"));
        let timeout = variables::timeout()?;
        let client = variables::with_certificates(client_builder(&url).timeout(timeout))?.build();
        let client = client.map_err(|error| unusable(root_cause(&error)))?;
        let http = Arc::new(Http { client, loss: Mutex::default() });
        let exporter = (opentelemetry_otlp::SpanExporter::builder().with_http())
            .with_endpoint(url.as_str())
            .with_protocol(variables::protocol())
            .with_timeout(timeout)
            // The timeout ends them.
            .with_retry_policy(RetryPolicy::recommended().with_max_retries(usize::MAX))
            .with_shared_http_client(http.clone());
        let mut exporter = exporter.build().map_err(|error| unusable(error.to_string()))?;
        exporter.set_resource(&resource());
        tracing::info!("turns are sent as traces to {}", url.origin().ascii_serialization());
        Ok(Self { exporter, http })
    }

    /// One call at a time.
    pub(super) async fn send(&self, spans: Vec<SpanData>) -> Option<Loss> {
        let sent = self.exporter.export(spans).await;
        let loss = self.http.loss.lock().expect("no holder panics").take();
        loss.or(sent.err().map(|error| Loss::All(error.to_string())))
    }
}

fn resource() -> Resource {
    let given = Resource::builder().build();
    let name = given.get(&Key::new("service.name")).map(|name| name.to_string());
    match name.is_none_or(|name| name.starts_with("unknown_service")) {
        true => Resource::builder().with_service_name("ttft").build(),
        false => given,
    }
}

/// The exporter keeps to itself why an attempt failed, and which spans were refused.
struct Http {
    client: reqwest::Client,
    /// Of the latest attempt.
    loss: Mutex<Option<Loss>>,
}

impl std::fmt::Debug for Http {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Http")
    }
}

#[async_trait::async_trait]
impl HttpClient for Http {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let answer = self.client.send_bytes(request).await;
        *self.loss.lock().expect("no holder panics") = match &answer {
            Ok(answer) if answer.status().is_success() => refused_in(answer.body()).map(Loss::Some),
            Ok(answer) => Some(Loss::All(format!("it answered {}", answer.status()))),
            Err(error) => Some(Loss::All(root_cause(&**error))),
        };
        answer
    }
}

fn refused_in(body: &[u8]) -> Option<u64> {
    let answer: ExportTraceServiceResponse = match variables::protocol() {
        opentelemetry_otlp::Protocol::HttpJson => serde_json::from_slice(body).ok()?,
        _ => Message::decode(body).ok()?,
    };
    u64::try_from(answer.partial_success?.rejected_spans).ok().filter(|spans| *spans > 0)
}
