use std::fs::File;
use std::io::Read;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::json;
use ttft_lab::doctor::{self, Check, Diagnosis, Level};
use url::Url;

use super::endpoint::Endpoint;
use crate::output::{Output, Table, cells, printable, text};
use crate::urls::read_url;
use crate::usage::Usage;

const LARGEST_BODY_MB: u64 = 16;
const PHASES: [(&str, &str); 5] = [
    ("dns_ms", "DNS"),
    ("connect_ms", "connect"),
    ("tls_ms", "TLS"),
    ("setup_ms", "setup"),
    ("wait_ms", "wait"),
];
const MOMENTS: [(&str, &str); 4] = [
    ("first_byte_ms", "first byte"),
    ("first_token_ms", "first token"),
    ("first_answer_ms", "first answer"),
    ("e2e_ms", "end"),
];

/// Find what about a chat endpoint would spoil or hide timings, and the fix
#[derive(clap::Args)]
#[command(
    after_help = r#"It sends one chat request with a browser's headers, and exits 1 if a check fails.
If the endpoint needs an API key, put it in TTFT_API_KEY.

Examples:
  ttft doctor http://localhost:11434/v1/chat/completions --model llama3.2
  ttft doctor https://api.shop.example/chat --origin https://shop.example \
    --body '{"question": "How do I return a lamp?"}' --header "Cookie: $SESSION""#
)]
pub struct Doctor {
    #[command(flatten)]
    endpoint: Endpoint,
    /// The model to ask for, in a request like OpenAI's
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Your page's own request body instead, or @FILE
    #[arg(long, value_name = "TEXT")]
    body: Option<String>,
    /// Where the page that holds the chat is [default: on some other origin]
    #[arg(long, value_name = "URL", value_parser = read_url)]
    origin: Option<Url>,
    #[command(flatten)]
    output: Output,
}

impl Doctor {
    pub async fn run(self) -> Result<ExitCode> {
        let body = match self.body {
            None => doctor::default_body(self.model.as_deref()).into_bytes(),
            Some(body) => match body.strip_prefix('@') {
                Some(path) => {
                    read_body(path).with_context(|| Usage(format!("cannot read {path}")))?
                }
                None => body.into_bytes(),
            },
        };
        let target = self.endpoint.open()?;
        let diagnosis = doctor::examine(&target, self.origin.as_ref(), body.into()).await;
        let rows =
            diagnosis.checks.iter().map(|one| cells![one.name, one.level, one.finding, one.fix]);
        let table = Table::new(["name", "level", "finding", "fix"], rows);
        self.output.print_as(&json!(diagnosis), &table, &describe(&diagnosis))?;
        let has_failed = diagnosis.checks.iter().any(|check| check.level == Level::Fail);
        Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// As UTF-8 without a byte-order mark, however an editor saved it.
fn read_body(path: &str) -> Result<Vec<u8>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let file = decoder.utf8_passthru(true).strip_bom(true).build(File::open(path)?);
    let mut body = Vec::new();
    if file.take((LARGEST_BODY_MB << 20) + 1).read_to_end(&mut body)? as u64 > LARGEST_BODY_MB << 20
    {
        bail!("it is larger than {LARGEST_BODY_MB} MiB");
    }
    Ok(body)
}

fn describe(found: &Diagnosis) -> String {
    let about = [Some(found.url.as_str()), found.format, found.model.as_deref()];
    let heading = Vec::from_iter(about.into_iter().flatten()).join(", ");
    let times = |title: &str, names: &[(&str, &str)]| {
        let time = |(key, name): &(&str, &str)| {
            Some(format!("{name} {:.1}", found.measures.get(key)?.as_f64()?))
        };
        let known = Vec::from_iter(names.iter().filter_map(time));
        (!known.is_empty()).then(|| format!("{title:<16}{}", known.join(", ")))
    };
    let pace = [("itl_ms", "ITL"), ("stall_ms", "longest stall"), ("tpot_ms", "TPOT")];
    let mut lines = vec![heading];
    let sections = [("Phases, ms", &PHASES[..]), ("Since send, ms", &MOMENTS), ("Pace, ms", &pace)];
    lines.extend(sections.into_iter().filter_map(|(title, names)| times(title, names)));
    lines.push(String::new());
    for Check { name, level, finding, fix } in &found.checks {
        lines.push(format!("{:<6}{name:<21}{finding}", text(&json!(level))));
        lines.extend(fix.as_ref().map(|fix| format!("{:27}Fix: {fix}", "")));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}
