//! One server's HTTP interface.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use reqwest::multipart::{Form, Part};
use reqwest::{RequestBuilder, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::ShardAddress;
use crate::{Error, PATIENCE};

const LONGEST_QUERY: Duration = Duration::from_mins(5);
/// Servers close an idle connection after as little as three seconds.
const LONGEST_IDLE: Duration = Duration::from_secs(2);

/// Sent with each query, if the server knows them, so that no profile of its own can change an answer.
const SETTINGS: [(&str, &str); 15] = [
    ("output_format_json_quote_64bit_integers", "0"),
    ("http_write_exception_in_output_format", "0"),
    ("max_query_size", "50000000"),
    ("max_partitions_per_insert_block", "0"),
    ("async_insert", "0"),
    ("replace_running_query", "0"),
    ("use_query_cache", "0"),
    ("use_query_condition_cache", "0"),
    // The other mode gives as much as was done by then.
    ("timeout_overflow_mode", "throw"),
    ("read_overflow_mode", "throw"),
    ("read_overflow_mode_leaf", "throw"),
    ("group_by_overflow_mode", "throw"),
    ("sort_overflow_mode", "throw"),
    ("set_overflow_mode", "throw"),
    ("result_overflow_mode", "throw"),
];

/// Error codes: no such table, too many queries, out of memory, no disk space, too many parts,
/// shutting down, cancelled.
const PASSING_CODES: [u32; 7] = [60, 202, 241, 243, 252, 236, 394];
/// Some versions write an error in the format that was asked for, so its text starts with no code.
const CODE_HEADER: &str = "x-clickhouse-exception-code";
pub const SAME_QUERY_ID_IS_RUNNING: u32 = 216;

pub struct Server {
    pub address: ShardAddress,
    http: reqwest::Client,
    settings: Vec<(&'static str, &'static str)>,
    is_away: AtomicBool,
}

/// Rows that go with a query, which reads them as the table `given`.
pub struct Given<'a> {
    /// Names and types.
    pub structure: &'a str,
    pub row_binary: bytes::Bytes,
}

pub struct Answer<'a> {
    server: &'a Server,
    response: Response,
}

pub struct Body {
    address: ShardAddress,
    json: Vec<u8>,
}

impl Server {
    pub async fn connect(address: &ShardAddress) -> Result<Self, Error> {
        let http = ttft_outgoing::client_builder(&address.server)
            .connect_timeout(PATIENCE)
            .pool_idle_timeout(LONGEST_IDLE)
            .build()
            .map_err(|error| Error::Unavailable(ttft_outgoing::root_cause(&error)))?;
        // It starts as away, so that a failure to connect is left to the caller to report.
        let is_away = AtomicBool::new(true);
        let mut server = Self { address: address.clone(), http, settings: Vec::new(), is_away };
        let known = server.request(PATIENCE).body("SELECT name FROM system.settings");
        let known: Vec<(String,)> = server.send(known).await?.rows().await?;
        server
            .settings
            .extend(SETTINGS.iter().filter(|(own, _)| known.iter().any(|it| it.0 == *own)));
        Ok(server)
    }

    pub async fn ask(&self, sql: String) -> Result<Answer<'_>, Error> {
        self.send(self.request(LONGEST_QUERY).body(sql)).await
    }

    pub async fn rows<T: DeserializeOwned>(&self, sql: String) -> Result<Vec<T>, Error> {
        self.ask(sql).await?.rows().await
    }

    pub async fn count(&self, source: String) -> Result<u64, Error> {
        let counts: Vec<(u64,)> = self.rows(format!("SELECT count() {source}")).await?;
        Ok(counts.iter().map(|(count,)| count).sum())
    }

    pub async fn run(&self, sql: String) -> Result<(), Error> {
        self.ask(sql).await?.finish().await
    }

    /// A server refuses a query while another with the same `query_id` runs.
    pub async fn ask_about(
        &self,
        given: &Given<'_>,
        sql: &str,
        query_id: Option<&str>,
    ) -> Result<Answer<'_>, Error> {
        let rows = Part::stream(given.row_binary.clone()).file_name("given");
        let request = self.request(crate::write::ANSWER_WITHIN).query(&[
            ("query", Some(sql)),
            ("query_id", query_id),
            ("given_structure", Some(given.structure)),
            ("given_format", Some("RowBinary")),
        ]);
        self.send(request.multipart(Form::new().part("given", rows))).await
    }

    fn request(&self, patience: Duration) -> RequestBuilder {
        // Otherwise the status is sent before the query has failed.
        let whole = [("wait_end_of_query", "1"), ("default_format", "JSONCompact")];
        (self.http.post(self.address.server.clone()).timeout(patience))
            .query(&[("max_execution_time", patience.as_secs())])
            .query(&whole)
            .query(&self.settings)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Answer<'_>, Error> {
        let response = request.send().await.map_err(|error| self.cut_off(&error))?;
        let status = response.status();
        let code =
            response.headers().get(CODE_HEADER).and_then(|it| it.to_str().ok()?.parse().ok());
        if status.is_success() && code.is_none() {
            self.is_away.store(false, Relaxed);
            return Ok(Answer { server: self, response });
        }
        let text = response.text().await.map_err(|error| self.cut_off(&error))?;
        let json = serde_json::from_str::<serde_json::Value>(&text).unwrap_or_default();
        let message = json["exception"].as_str().unwrap_or(&text);
        let cause = message.lines().next().map_or(status.to_string(), String::from);
        match code.or_else(|| code_in(&cause)) {
            Some(code) if PASSING_CODES.contains(&code) => Err(self.away(&cause)),
            // From a proxy.
            None if status.is_server_error() => Err(self.away(&status.to_string())),
            code => Err(Error::Shard { address: self.address.to_string(), code, cause }),
        }
    }

    fn cut_off(&self, error: &reqwest::Error) -> Error {
        self.away(&ttft_outgoing::root_cause(error))
    }

    /// Callers are not told which server it is, so the log says that, once for each outage.
    fn away(&self, cause: &str) -> Error {
        let cause = format!("ClickHouse at {}: {cause}", self.address);
        if !self.is_away.swap(true, Relaxed) {
            tracing::error!("a shard is unavailable, so reports and writes fail: {cause}");
        }
        Error::Unavailable(cause)
    }
}

fn code_in(message: &str) -> Option<u32> {
    message.strip_prefix("Code: ")?.split([',', '.']).next()?.parse().ok()
}

impl Answer<'_> {
    pub async fn read(mut self, most_bytes: usize) -> Result<Body, Error> {
        let (server, mut json) = (self.server, Vec::new());
        while let Some(chunk) =
            self.response.chunk().await.map_err(|error| server.cut_off(&error))?
        {
            json.extend_from_slice(&chunk);
            if json.len() > most_bytes {
                return Err(Error::TooLarge("it has too many groups or values"));
            }
        }
        Ok(Body { address: server.address.clone(), json })
    }

    pub async fn rows<T: DeserializeOwned>(self) -> Result<Vec<T>, Error> {
        self.read(usize::MAX).await?.rows()
    }

    /// For a statement that gives no rows. The connection can be used again once this has read it all.
    pub async fn finish(self) -> Result<(), Error> {
        self.read(usize::MAX).await.map(drop)
    }
}

impl Body {
    pub fn rows<T: DeserializeOwned>(&self) -> Result<Vec<T>, Error> {
        #[derive(Deserialize)]
        struct Table<T> {
            data: Vec<T>,
        }
        let table: Table<T> = serde_json::from_slice(&self.json).map_err(|error| Error::Shard {
            address: self.address.to_string(),
            code: None,
            cause: format!("the answer is not one of ClickHouse's ({error})"),
        })?;
        Ok(table.data)
    }
}
