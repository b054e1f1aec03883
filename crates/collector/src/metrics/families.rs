//! The metrics of turns, and the series that one site, country and model has in them.

use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, Opts, Registry,
};
use ttft_sample::{Ending, Label, Number, Objective, Sample, Text};

use super::registration::register;

const LABELS: [&str; 3] = ["site", "country", "model"];
const OUTCOMES: &[&str] = match Label::Outcome.text() {
    Text::OneOf(outcomes) => outcomes,
    _ => panic!("the outcome is one of a list"),
};

/// The bounds are those that OpenTelemetry's GenAI conventions give for `gen_ai.server.` followed
/// by `time_to_first_token`, `time_per_output_token` and `request.duration`. They give none for the last two.
const HISTOGRAMS: [(Number, &str, &str, &[f64]); 5] = [
    (
        Number::TtftMs,
        "ttft_time_to_first_token_seconds",
        "From send until the first token is painted.",
        &[
            0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 7.5,
            10.0,
        ],
    ),
    (
        Number::TpotMs,
        "ttft_time_per_output_token_seconds",
        "A turn's mean time for each token after the first.",
        &[0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 2.5],
    ),
    (
        Number::E2eMs,
        "ttft_turn_duration_seconds",
        "From send until the reply is whole, for turns that ended ok.",
        &[0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92],
    ),
    (
        Number::FinalAnswerMs,
        "ttft_time_to_final_answer_seconds",
        "From send until the answer that follows the last tool call is first painted.",
        &[0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0],
    ),
    (
        Number::SilenceMs,
        "ttft_longest_silence_seconds",
        "A turn's longest time after its first paint in which nothing more was painted.",
        &[0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0],
    ),
];

pub struct Families {
    histograms: [HistogramVec; HISTOGRAMS.len()],
    turns: IntCounterVec,
    judged: IntCounterVec,
    good: IntCounterVec,
}

/// Handles, so that counting a turn looks nothing up.
pub struct Series {
    histograms: [Histogram; HISTOGRAMS.len()],
    outcomes: [IntCounter; OUTCOMES.len()],
    judged: IntCounter,
    good: IntCounter,
}

/// All that is needed of a sample, which the store takes away.
pub struct Turn {
    outcome: usize,
    is_good: Option<bool>,
    milliseconds: [Option<f64>; HISTOGRAMS.len()],
}

impl Families {
    pub fn new(registry: &Registry) -> Self {
        let histograms = HISTOGRAMS.map(|(_, name, help, bounds)| {
            let options = HistogramOpts::new(name, help).buckets(bounds.into());
            register(registry, HistogramVec::new(options, &LABELS))
        });
        let options =
            Opts::new("ttft_turns_total", "Turns stored from beacons, by how they ended.");
        let turns = IntCounterVec::new(options, &with_outcome(LABELS, "outcome"));
        let counter =
            |name, help| register(registry, IntCounterVec::new(Opts::new(name, help), &LABELS));
        Self {
            histograms,
            turns: register(registry, turns),
            judged: counter("ttft_turns_judged_total", "Turns that met or missed the objectives."),
            good: counter(
                "ttft_turns_good_total",
                "Turns that met all of their site's objectives.",
            ),
        }
    }

    /// Every outcome starts at 0, so that Prometheus sees the first error as a rise.
    pub fn add(&self, labels: [&str; 3]) -> Series {
        Series {
            histograms: self.histograms.each_ref().map(|family| family.with_label_values(&labels)),
            outcomes: std::array::from_fn(|at| {
                self.turns.with_label_values(&with_outcome(labels, OUTCOMES[at]))
            }),
            judged: self.judged.with_label_values(&labels),
            good: self.good.with_label_values(&labels),
        }
    }

    pub fn remove(&self, labels: [&str; 3]) {
        for family in &self.histograms {
            let _ = family.remove_label_values(&labels);
        }
        for family in [&self.judged, &self.good] {
            let _ = family.remove_label_values(&labels);
        }
        for outcome in OUTCOMES {
            let _ = self.turns.remove_label_values(&with_outcome(labels, outcome));
        }
    }
}

fn with_outcome<'a>([site, country, model]: [&'a str; 3], outcome: &'a str) -> [&'a str; 4] {
    [site, country, model, outcome]
}

impl Turn {
    pub fn of(sample: &Sample, objectives: &[Objective]) -> Self {
        let outcome = sample[Label::Outcome].as_deref().unwrap_or_default();
        let ending = Ending::of(sample);
        let counts = |metric: Number| !metric.needs_a_whole_reply() || ending == Ending::Ok;
        Self {
            outcome: OUTCOMES.iter().position(|known| *known == outcome).expect("it was checked"),
            is_good: ending.is_good(Objective::attainment(objectives, sample)),
            milliseconds: HISTOGRAMS.map(|(metric, ..)| sample[metric].filter(|_| counts(metric))),
        }
    }
}

impl Series {
    pub fn count(&self, turn: &Turn) {
        self.outcomes[turn.outcome].inc();
        self.judged.inc_by(turn.is_good.is_some().into());
        self.good.inc_by((turn.is_good == Some(true)).into());
        for (histogram, milliseconds) in self.histograms.iter().zip(turn.milliseconds) {
            if let Some(milliseconds) = milliseconds {
                histogram.observe(milliseconds / 1_000.0);
            }
        }
    }
}
