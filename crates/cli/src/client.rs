//! Talks to a collector's API.

use std::ops::Deref;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ttft_api::{ProblemDocument, Sites};
use ttft_outgoing::{client_builder, root_cause};
use url::Url;

use crate::local::LocalCollector;
use crate::urls::read_url;
use crate::usage::Usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Collector")]
pub struct Connection {
    /// The collector [default: the one you are running on this machine]
    #[arg(long, global = true, value_parser = read_url)]
    url: Option<Url>,
    /// A token for it; not needed for your own on this machine
    #[arg(long, global = true)]
    token: Option<String>,
    /// Picks one of several local collectors by its data directory
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Connection {
    pub fn open(self) -> Result<Client> {
        let (url, token) = match (self.url, self.token) {
            (Some(url), Some(token)) => (url, token),
            (Some(url), None) => {
                // A local token is only ever sent to the address that its own collector announced.
                let wanted =
                    url.as_str().trim_end_matches('/').replacen("//localhost", "//127.0.0.1", 1);
                let own = LocalCollector::running().into_iter().find(|local| local.url == wanted);
                let own = own.ok_or_else(|| {
                    Usage(format!("{url} is not a collector that you run here, so pass --token"))
                })?;
                (own.url.parse()?, own.token)
            }
            (None, token) => {
                let own = only_local(self.data_dir)?;
                (own.url.parse()?, token.unwrap_or(own.token))
            }
        };
        Ok(Client { http: client_builder(&url).build()?, url, token: token.trim().to_owned() })
    }
}

fn only_local(data_dir: Option<PathBuf>) -> Result<LocalCollector> {
    let mut running = LocalCollector::running();
    if let Some(wanted) = data_dir {
        running.retain(|local| {
            local.data_dir.is_some() && local.data_dir == wanted.canonicalize().ok()
        });
    }
    if running.len() > 1 {
        let urls: Vec<_> = running.iter().map(|local| local.url.as_str()).collect();
        bail!(Usage(format!(
            "several collectors are running; pick one with --url: {}",
            urls.join(", ")
        )));
    }
    running.pop().context("no collector of yours is running here; start one with `ttft serve`, or pass --url and --token")
}

pub struct Answer<T> {
    read: T,
    /// As it came, so that `--format json` also prints what a later collector has added.
    pub json: Value,
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.read
    }
}

pub trait WithParams {
    /// Unlike `query`, it repeats a name for each item of a list.
    fn params(self, params: &impl Serialize) -> Self;
}

impl WithParams for RequestBuilder {
    fn params(self, params: &impl Serialize) -> Self {
        let query = serde_html_form::to_string(params).expect("parameters are flat");
        self.query(&Vec::from_iter(url::form_urlencoded::parse(query.as_bytes())))
    }
}

pub struct Client {
    http: reqwest::Client,
    pub url: Url,
    token: String,
}

impl Client {
    /// `path` follows `/v1`, and each of its segments is escaped.
    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        url.path_segments_mut()
            .expect("an HTTP URL has a path")
            .pop_if_empty()
            .push("v1")
            .extend(path);
        self.http.request(method, url).bearer_auth(&self.token)
    }

    pub fn get(&self, path: &[&str]) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    /// Anything but success becomes an error in the collector's own words.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let unreachable = |error| anyhow!("cannot reach {}: {}", self.url, root_cause(&error));
        let response = request.send().await.map_err(unreachable)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        match response.json::<ProblemDocument>().await {
            Ok(problem) if status == StatusCode::BAD_REQUEST => bail!(Usage(problem.detail)),
            Ok(problem) => bail!(problem.detail),
            Err(_) => bail!("{} answered {status}; is it a ttft collector?", self.url),
        }
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Answer<T>> {
        let unexpected = || format!("the answer from {} is not one that this ttft knows", self.url);
        let json: Value = self.send(request).await?.json().await.with_context(unexpected)?;
        Ok(Answer { read: T::deserialize(&json).with_context(unexpected)?, json })
    }

    /// The named site, or else the only one.
    pub async fn site(&self, named: Option<String>) -> Result<String> {
        if let Some(name) = named {
            return Ok(name);
        }
        let all: Answer<Sites> = self.ask(self.get(&["sites"])).await?;
        let names = Vec::from_iter(all.sites.iter().map(|one| one.site.name.as_str()));
        match names[..] {
            [only] => Ok(only.to_owned()),
            [] => bail!("there is no site yet; add one with `ttft site add NAME`"),
            _ => bail!(Usage(format!("pass --site with one of: {}", names.join(", ")))),
        }
    }
}
