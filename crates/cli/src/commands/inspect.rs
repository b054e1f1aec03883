use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Value, json};
use ttft_sample::{Label, Number};
use ttft_stream::{Finish, Summary};

use crate::output::{Output, Table};

/// How much of a file is looked at to explain why it is no stream.
const HEAD_BYTES: u64 = 4096;
const COUNTS: [Number; 4] =
    [Number::InputTokens, Number::CachedTokens, Number::OutputTokens, Number::ReasoningTokens];
const TIMINGS: [Number; 4] =
    [Number::QueueMs, Number::RetrievalMs, Number::TokenizeMs, Number::PrefillMs];

/// Show what the probe finds in a saved reply
#[derive(clap::Args)]
#[command(after_help = "An offset is how many bytes had to be read to see the token.

Examples:
  ttft inspect reply.sse
  curl -sN http://localhost:11434/api/chat -d @question.json | ttft inspect - --format json")]
pub struct Inspect {
    /// The response body, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let summary =
            self.read().with_context(|| format!("cannot inspect {}", self.file.display()))?;
        let found = describe(&summary);
        if found["format"].is_null() {
            eprintln!(
                "The format is unknown. In a page, the probe times it by the text that is shown."
            );
        }
        let rows =
            flatten(&found).into_iter().map(|(name, value)| vec![name.into(), value]).collect();
        self.output.print(&found, &Table { header: vec!["field".into(), "value".into()], rows })
    }

    fn read(&self) -> Result<Summary> {
        if self.file.as_os_str() == "-" {
            summarise(io::stdin())
        } else {
            summarise(File::open(&self.file)?)
        }
    }
}

fn summarise(file: impl Read) -> Result<Summary> {
    // PowerShell saves UTF-16. Anything else passes through as it is.
    let mut body = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file);
    let mut head = Vec::new();
    body.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    check(&head)?;

    let mut summary = Summary::default();
    let mut body = BufReader::new(head.chain(body));
    while let chunk @ [_, ..] = body.fill_buf()? {
        summary.feed(chunk);
        let length = chunk.len();
        body.consume(length);
    }
    summary.finish();
    Ok(summary)
}

/// Any bytes pass for a plain-text reply, so this refuses what is far more likely a mistake.
fn check(head: &[u8]) -> Result<()> {
    let decoder = Summary::of(head).decoder;
    let text = String::from_utf8_lossy(head);
    if text.trim().is_empty() {
        bail!("it is empty");
    } else if head.starts_with(b"\x1f\x8b") {
        bail!("it is compressed. Unpack it, or save it with `curl --compressed`");
    } else if !decoder.is_plain_text() {
        return Ok(());
    } else if head.contains(&0) {
        bail!("it is neither text nor a Bedrock event stream");
    }
    // From each line to the end, since an event may take several.
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let starts_stream = |&at: &usize| {
        let rest = lines[at..].concat();
        !lines[at].trim().is_empty() && Summary::of(rest.as_bytes()).decoder.is_recognised()
    };
    match (0..lines.len()).find(starts_stream) {
        Some(index) => bail!(
            "a stream begins on line {}, but the file begins with other text, such as HTTP headers. Save the body alone",
            index + 1
        ),
        None => Ok(()),
    }
}

fn describe(summary: &Summary) -> Value {
    let Summary { decoder, first_token, first_answer, .. } = summary;
    let mut found = json!({
        "format": decoder.format().or(decoder.is_plain_text().then_some("text")),
        "first_token": first_token.map(|token| json!({ "kind": token.kind.name(), "offset": token.offset })),
        "first_answer": first_answer.map(|token| json!({ "offset": token.offset })),
        "model": decoder.facts.label(Label::Model),
    });
    for field in COUNTS {
        found[field.name()] = json!(decoder.facts.number(field).map(|count| count as u64));
    }
    for field in TIMINGS {
        found[field.name()] =
            json!(decoder.facts.number(field).map(|ms| (ms * 10.0).round() / 10.0));
    }
    found["error"] = decoder.failed().into();
    found["truncated"] = decoder.is_truncated().into();
    found["finish"] = decoder.finish_reason().map(Finish::name).into();
    found
}

fn flatten(found: &Value) -> Vec<(String, Value)> {
    let mut rows = Vec::new();
    for (name, value) in found.as_object().into_iter().flatten() {
        match value.as_object() {
            Some(parts) => rows.extend(
                parts.iter().map(|(part, value)| (format!("{name}.{part}"), value.clone())),
            ),
            None => rows.push((name.clone(), value.clone())),
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVENT: &str = r#"data: {"model":"m","choices":[{"delta":{"content":"Grüß"}}],"usage":{"prompt_tokens":3}}"#;

    fn inspect(file: &[u8]) -> Result<Value> {
        summarise(file).map(|summary| describe(&summary))
    }

    #[test]
    fn a_stream_gives_the_same_whether_saved_as_utf8_or_utf16() {
        let found = inspect(EVENT.as_bytes()).unwrap();
        assert_eq!(found["first_token"], json!({ "kind": "answer", "offset": EVENT.len() }));
        assert_eq!([&found["format"], &found["model"]], ["openai-chat", "m"]);
        assert_eq!([&found["input_tokens"], &found["output_tokens"]], [&json!(3), &Value::Null]);
        let wide: Vec<u8> =
            format!("\u{feff}{EVENT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(inspect(&wide).unwrap(), found);
    }

    #[test]
    fn a_stream_that_breaks_off_is_truncated_and_no_error() {
        let ending = |file: String| {
            let found = inspect(file.as_bytes()).unwrap();
            json!([found["error"], found["truncated"], found["finish"]])
        };
        let finish = r#"data: {"choices":[{"delta":{},"finish_reason":"length"}]}"#;
        assert_eq!(ending(EVENT.into()), json!([false, true, null]));
        assert_eq!(ending(format!("{EVENT}\n\n{finish}")), json!([false, false, "length"]));
    }

    #[test]
    fn what_is_no_reply_is_refused_with_the_reason() {
        let with_headers = format!("HTTP/1.1 200 OK\r\n\r\n{EVENT}\n\n");
        for (file, reason) in [
            (b" \n".as_slice(), "empty"),
            (b"\x1f\x8b\x08", "compressed"),
            (b"PK\x03\x04\0", "neither text"),
            (with_headers.as_bytes(), "line 3"),
            (b"```json\n[{\n\"choices\": [{\"delta\":{\"content\":\"a\"}}]\n}]\n```", "line 2"),
        ] {
            assert!(inspect(file).unwrap_err().to_string().contains(reason), "{reason}");
        }
        assert_eq!(inspect(b"Hello there").unwrap()["format"], "text");
    }
}
