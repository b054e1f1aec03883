//! One turn, from send to its end, as the probe would report it.

use rand::Rng;
use ttft_sample::Number::{self, *};
use ttft_sample::{Flag, Label, Sample, Unit};

use crate::Conditions;
use crate::dice::Dice;
use crate::page::Page;

const NETWORK_PHASES: [Number; 3] = [DnsMs, ConnectMs, TlsMs];
const FROM_THE_SERVER: [Number; 6] =
    [QueueMs, RetrievalMs, TokenizeMs, PrefillMs, TransitMs, Inflight];
const OF_A_WHOLE_REPLY: [Number; 6] =
    [InputTokens, CachedTokens, OutputTokens, ReasoningTokens, TpotMs, TokensPerS];
const OF_THE_STREAM: [Number; 5] = [FirstTokenMs, FirstAnswerMs, WaitMs, ItlMs, StallMs];
const OF_PAINTING: [Number; 5] = [TtftMs, AnswerMs, FinalAnswerMs, SilenceMs, RenderMs];

/// Each cause of an error, with its status and its share in percent.
const ERRORS: [((&str, &str), u32); 7] = [
    (("status", "429"), 35),
    (("status", "503"), 20),
    (("status", "500"), 10),
    (("stream", "200"), 15),
    (("network", "200"), 10),
    (("truncated", "200"), 6),
    (("empty", "200"), 4),
];
const FINISHES: [(&str, u32); 3] = [("stop", 96), ("length", 3), ("filter", 1)];

pub struct Turn<'a> {
    pub dice: &'a mut Dice,
    pub conditions: &'a Conditions,
    pub page: &'a mut Page,
    pub sample: &'a mut Sample,
}

impl Turn<'_> {
    /// `load` is the backend's, as a share of its highest.
    pub fn play(mut self, load: f64) {
        self.page.turns += 1;
        self.set(Number::Turn, self.page.turns.into());
        self.set(Steps, 1.0);
        self.set(SampleRate, self.conditions.sample_rate);
        self.label(Label::Release, self.conditions.release);
        self.sample[Label::TraceId] = Some(format!("{:032x}", self.dice.0.random::<u128>()));

        let round_trip = self.page.place.round_trip_ms * self.conditions.distance
            + self.dice.around(self.page.last_mile_ms, 0.3);
        let on_the_wire = self.send(round_trip);
        let transit = self.set(TransitMs, round_trip);
        self.set(FirstByteMs, on_the_wire + transit + 3.0);
        let serving = self.serve(load);
        self.stream(on_the_wire, transit + serving);
        self.plan();
        self.end();
        self.follow_plan();
        self.explain_the_end();
        self.hide_what_the_probe_cannot_see();
    }

    /// Keeps a number as finely as the probe does, and returns that.
    pub fn set(&mut self, number: Number, value: f64) -> f64 {
        let kept = match number.unit() {
            Unit::Milliseconds | Unit::PerSecond => (value * 10.0).round() / 10.0,
            Unit::Count => value.round(),
            Unit::Probability => value,
        };
        *self.sample[number].insert(kept)
    }

    fn draw(&mut self, number: Number, median: f64, spread: f64) -> f64 {
        let value = self.dice.around(median, spread);
        self.set(number, value)
    }

    pub fn label(&mut self, label: Label, text: &str) {
        self.sample[label] = Some(text.into());
    }

    pub fn forget(&mut self, numbers: &[Number]) {
        numbers.iter().for_each(|&number| self.sample[number] = None);
    }

    /// Returns when the request is on the wire.
    fn send(&mut self, round_trip: f64) -> f64 {
        let is_cold = self.dice.chance(if self.page.turns == 1 { 0.6 } else { 0.08 });
        self.label(Label::Connection, if is_cold { "cold" } else { "warm" });
        self.label(Label::Protocol, if self.page.has_http3 { "h3" } else { "h2" });
        let handshake = if is_cold { round_trip } else { 0.0 };
        self.draw(AppMs, 7.0 * self.page.client.slowness, 0.6)
            + self.draw(DnsMs, if is_cold { self.page.last_mile_ms + 6.0 } else { 0.0 }, 0.7)
            + self.draw(ConnectMs, if self.page.has_http3 { 0.0 } else { handshake }, 0.1)
            + self.draw(TlsMs, handshake * 1.05, 0.1)
            + self.draw(SetupMs, 1.5, 0.5)
    }

    /// Returns the server's time to its first token.
    fn serve(&mut self, load: f64) -> f64 {
        let (conditions, model) = (self.conditions, self.page.model);
        self.label(Label::BackendRelease, conditions.backend_release);
        let usual = conditions.peak_inflight * load;
        let inflight = (usual + usual.sqrt() * self.dice.normal()).max(1.0);
        let past_the_knee = (self.set(Inflight, inflight) - conditions.knee).max(0.0);
        let queue = self.draw(QueueMs, 5.0 + past_the_knee * conditions.queue_ms_each, 0.35);

        let tokens = self.set(InputTokens, self.page.prompt_tokens);
        self.draw(PromptBytes, tokens * 4.0, 0.1);
        let (cache, cached_share) = match self.dice.uniform() - conditions.semantic_hits {
            ..0.0 => ("semantic", 1.0),
            luck if luck < conditions.prefix_hits => ("prefix", 0.85),
            _ => ("miss", 0.0),
        };
        self.label(Label::Cache, cache);
        let uncached = tokens - self.set(CachedTokens, tokens * cached_share);
        if cache == "semantic" {
            return queue + self.dice.around(25.0, 0.3);
        }
        let prefill = model.start_ms + model.ms_per_1000_tokens * uncached / 1_000.0;
        let retrieval = if self.page.retrieves {
            self.draw(RetrievalMs, conditions.retrieval_ms, 0.5)
        } else {
            0.0
        };
        queue
            + retrieval
            + self.draw(TokenizeMs, 1.0 + tokens / 1_000.0, 0.2)
            + self.draw(PrefillMs, prefill * conditions.slowness, 0.25)
    }

    fn stream(&mut self, on_the_wire: f64, wait: f64) {
        let model = self.page.model;
        let reasoning =
            model.reasoning_tokens.map_or(0.0, |median| self.draw(ReasoningTokens, median, 0.7));
        let answer = self.dice.around(240.0, 0.8) + 2.0;
        let tokens = self.set(OutputTokens, reasoning + answer);
        self.page.prompt_tokens += answer + self.dice.around(40.0, 0.8);
        let gap = self.dice.around(1_000.0 / model.tokens_per_s * self.conditions.slowness, 0.25);
        let (mut thinking, mut streaming, mut wait) = (reasoning * gap, (tokens - 1.0) * gap, wait);

        let is_buffered = self.dice.chance(self.conditions.buffered_share);
        if is_buffered {
            (wait, thinking, streaming) = (wait + streaming, 0.0, 0.0);
        } else {
            self.set(TpotMs, gap);
            self.set(TokensPerS, 1_000.0 / gap);
            self.draw(ItlMs, gap, 0.05);
            self.draw(StallMs, gap * 6.0, 0.6);
        }
        (self.sample[Flag::Buffered], self.sample[Flag::Streamed]) =
            (Some(is_buffered), Some(true));
        self.label(Label::FirstTokenKind, if reasoning > 0.0 { "reasoning" } else { "answer" });
        let first_token = on_the_wire + self.set(WaitMs, wait);
        let render =
            self.draw(RenderMs, self.conditions.render_ms * self.page.client.slowness, 0.5);
        self.set(FirstTokenMs, first_token);
        self.set(TtftMs, first_token + render);
        self.set(FirstAnswerMs, first_token + thinking);
        self.set(AnswerMs, first_token + thinking + render);
        self.set(E2eMs, first_token + streaming + render);
        if self.page.retrieves {
            self.set(FeedbackMs, self.sample[AppMs].unwrap_or_default() + render);
        }
    }

    /// Cuts the turn short if it fails, or if its user will not wait.
    fn end(&mut self) {
        let [first_byte, ttft, first_answer, answer, e2e] =
            [FirstByteMs, TtftMs, AnswerMs, FinalAnswerMs, E2eMs]
                .map(|time| self.sample[time].unwrap_or_default());
        let patience = self.dice.around(self.conditions.patience_ms * self.page.patience, 0.4);
        // People wait longer while they can watch the model think or work.
        let patience_for_answer = 1.5 * patience;
        let (outcome, ended) = if self.dice.chance(self.conditions.error_share) {
            ("error", first_byte + self.dice.uniform() * (ttft - first_byte))
        } else if patience < ttft || self.dice.chance(self.conditions.hanging_share) {
            ("abandoned", patience)
        } else if patience_for_answer < answer {
            ("stopped", patience_for_answer)
        } else if self.dice.chance(0.03) {
            ("stopped", answer + self.dice.uniform() * (e2e - answer))
        } else {
            ("ok", e2e)
        };
        self.label(Label::Outcome, outcome);
        self.set(E2eMs, ended);
        if outcome != "ok" {
            self.forget(&OF_A_WHOLE_REPLY);
        }
        if ended < first_answer {
            self.forget(&[FirstAnswerMs, AnswerMs]);
        }
        if matches!(outcome, "error" | "abandoned") {
            self.forget(&[&OF_THE_STREAM[..], &OF_PAINTING, &[PrefillMs]].concat());
            (self.sample[Label::FirstTokenKind], self.sample[Flag::Buffered]) = (None, None);
            for time in [FirstByteMs, FeedbackMs] {
                self.sample[time].take_if(|time| *time > ended);
            }
        }
    }

    fn explain_the_end(&mut self) {
        self.label(Label::Transport, "fetch");
        if self.sample[FirstByteMs].is_some() {
            self.label(Label::Status, "200");
        }
        if self.sample[FirstTokenMs].is_some() {
            self.label(Label::FoundBy, "format");
        }
        match self.sample[Label::Outcome].as_deref() {
            Some("ok") => self.label(Label::Finish, self.pick_by_id(&FINISHES)),
            Some("error") => {
                let (kind, status) = self.pick_by_id(&ERRORS);
                self.label(Label::ErrorKind, kind);
                self.label(Label::Status, status);
            }
            _ => {}
        }
    }

    /// The id is random already. A throw of the dice would change what a seed gives for every other field.
    fn pick_by_id<T: Copy>(&self, percentages: &[(T, u32)]) -> T {
        let (lot, mut so_far) = ((self.sample.id.0 % 100) as u32, 0);
        let picked = percentages.iter().find(|(_, share)| {
            so_far += share;
            lot < so_far
        });
        picked.expect("the shares add up to 100").0
    }

    fn hide_what_the_probe_cannot_see(&mut self) {
        let is_hidden = self.dice.chance(0.015);
        self.sample[Flag::Hidden] = Some(is_hidden);
        if is_hidden {
            self.forget(&OF_PAINTING);
            self.forget(&[FeedbackMs]);
        }
        if !self.conditions.timing_allowed {
            let unseen = NETWORK_PHASES.iter().chain(&[SetupMs]);
            let unseen: f64 = unseen.filter_map(|&phase| self.sample[phase].take()).sum();
            if let Some(wait) = self.sample[WaitMs] {
                self.set(WaitMs, wait + unseen);
            }
            (self.sample[Label::Connection], self.sample[Label::Protocol]) = (None, None);
        }
        if !(self.conditions.timing_allowed && self.conditions.server_timing) {
            self.forget(&FROM_THE_SERVER);
            (self.sample[Label::Backend], self.sample[Label::BackendRelease]) = (None, None);
        }
    }
}
