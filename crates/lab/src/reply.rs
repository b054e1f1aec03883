//! What a recording amounts to: the probe's measures, and whether the request succeeded.

use hyper::header::{CONTENT_ENCODING, LOCATION};
use ttft_sample::{Number, Sample};
use ttft_stream::{Decoder, Progress};

use crate::failure::{Cause, Failure};
use crate::recording::Recording;
use crate::replay::replay;
use crate::secrets::Secrets;

pub struct Reply {
    /// With its body unpacked.
    pub recording: Recording,
    pub sample: Sample,
    pub decoder: Decoder,
    pub failure: Option<Failure>,
}

impl Reply {
    pub fn of(mut recording: Recording, secrets: &Secrets) -> Self {
        for encoding in encodings(&recording).iter().rev() {
            recording.body = recording.body.unpacked(encoding).unwrap_or_else(|error| {
                recording.failure.get_or_insert(Cause::Unreadable.from(&error));
                Default::default()
            });
        }
        let refusal = refusal(&recording, secrets);
        if refusal.is_some() {
            // An error page is no token.
            recording.body = Default::default();
        }
        let mut decoder = Decoder::default();
        decoder.feed(recording.body.bytes(), &mut |_| {});
        decoder.finish(&mut |_| {});
        let failure = refusal.or_else(|| fault_in_body(&recording, &decoder, secrets));
        Self { sample: replay(&recording, &recording.body), recording, decoder, failure }
    }

    /// For a reply that should have had a token.
    pub fn lack_of_token(&self, secrets: &Secrets) -> Failure {
        Cause::NoToken.with(match self.sample[Number::OutputTokens] {
            Some(count) => format!("{count} were generated, and none was sent"),
            None => secrets.quote(self.recording.body.bytes()),
        })
    }
}

/// In the order in which they were applied.
pub fn encodings(recording: &Recording) -> Vec<String> {
    let all = recording.list(CONTENT_ENCODING).into_iter().map(|name| name.to_ascii_lowercase());
    all.filter(|name| name != "identity").collect()
}

fn refusal(recording: &Recording, secrets: &Secrets) -> Option<Failure> {
    let (_, status) = recording.response.filter(|(_, status)| !status.is_success())?;
    let moved = recording.header(LOCATION).map(|location| format!("moved to {location}"));
    let detail = moved.as_ref().map_or(recording.body.bytes(), |moved| moved.as_bytes());
    Some(Cause::Status(status).with(secrets.quote(detail)))
}

/// Failures also arrive under status 200.
fn fault_in_body(recording: &Recording, decoder: &Decoder, secrets: &Secrets) -> Option<Failure> {
    let body = recording.body.bytes();
    if decoder.failed() {
        let text = String::from_utf8_lossy(body);
        let event = text.lines().rfind(|line| line.contains("\"error\"") && line.ends_with('}'));
        let event = event.unwrap_or(&text).trim_start_matches("data:");
        return Some(Cause::InStream.with(secrets.quote(event.as_bytes())));
    }
    let is_finished = decoder.progress() != Progress::Generating
        || !decoder.is_plain_text() && body.trim_ascii_end().ends_with(b"[DONE]");
    match &recording.failure {
        // As in the page, a connection that is dropped after the last token has lost nothing.
        Some(failure) if failure.cause == Cause::Broken && is_finished => None,
        Some(failure) => Some(failure.clone()),
        None if decoder.is_truncated() && !is_finished => {
            Some(Cause::CutShort.with("it has neither a finish reason nor a closing event"))
        }
        None => None,
    }
}
