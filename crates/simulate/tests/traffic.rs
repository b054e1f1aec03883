use std::sync::LazyLock;

use ttft_sample::Number::*;
use ttft_sample::{Field, Filter, Label, Number, Sample};
use ttft_simulate::Scenario;

fn scenario(samples: u64) -> Scenario {
    Scenario { end: "2026-03-16T09:30:00Z".parse().unwrap(), ..Scenario::new(samples, 14) }
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| scenario(20_000).samples().collect());

fn matching(filters: &str) -> impl Iterator<Item = &'static Sample> {
    let filters = Vec::from_iter(filters.split(' ').map(|typed| typed.parse::<Filter>().unwrap()));
    SAMPLES.iter().filter(move |sample| filters.iter().all(|filter| filter.passes(sample)))
}

fn mean(number: Number, filters: &str) -> f64 {
    let values = Vec::from_iter(matching(filters).filter_map(|sample| sample[number]));
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_seed_decides_the_samples_which_fill_the_period_in_order() {
    let of_seed = |seed| Vec::from_iter(Scenario { seed, ..scenario(500) }.samples());
    assert_eq!(of_seed(1), of_seed(1));
    assert_ne!(of_seed(1), of_seed(2));
    assert_eq!(SAMPLES.len(), 20_000);
    assert!(SAMPLES.is_sorted_by_key(|sample| sample.time));
    assert!(SAMPLES[0].time >= scenario(0).start() && SAMPLES[19_999].time < scenario(0).end);
}

#[test]
fn every_sample_is_one_that_the_probe_could_have_sent() {
    let mut troubled = scenario(3_000);
    troubled.change_after(0.3, |conditions| conditions.buffered_share = 0.5);
    troubled.change_after(0.6, |conditions| conditions.timing_allowed = false);
    for sample in troubled.samples() {
        let mut checked = Sample::new(sample.id, sample.time);
        Field::all().for_each(|field| checked.set(field, sample.get(field)).unwrap());
        assert_eq!(checked, sample);
        let was_served = matches!(sample[Label::Outcome].as_deref(), Some("ok" | "stopped"));
        assert_eq!(sample[FirstTokenMs].is_some(), was_served);
        let outcome = sample[Label::Outcome].as_deref();
        assert_eq!(sample[Label::FoundBy].is_some(), was_served);
        assert_eq!(sample[Label::Finish].is_some(), outcome == Some("ok"));
        assert_eq!(sample[Label::ErrorKind].is_some(), outcome == Some("error"));
        assert_eq!(
            sample[Label::Status].as_deref().is_some_and(|status| status != "200"),
            sample[Label::ErrorKind].as_deref() == Some("status")
        );
        assert_eq!(
            sample[Label::LeftDuring].is_some(),
            matches!(outcome, Some("abandoned" | "stopped"))
        );
        assert_eq!(sample.timeline.iter().map(|span| span.end_ms).reduce(f64::max), sample[E2eMs]);
        if let Some(last) = sample[FinalAnswerMs] {
            assert_eq!(Some(last) > sample[AnswerMs], sample[ToolCalls] > Some(0.0), "{sample:?}");
        }
        if let Some(ttft) = sample[TtftMs] {
            let phases: f64 = Number::PHASES.iter().filter_map(|&phase| sample[phase]).sum();
            assert!((phases - ttft).abs() < 1e-6 && Some(ttft) <= sample[E2eMs], "{sample:?}");
        }
    }
}

#[test]
fn each_planted_cause_shows() {
    let ratio = |number, more, less| mean(number, more) / mean(number, less);
    assert!(ratio(TransitMs, "country:au", "country:de") > 4.0);
    assert!(
        ratio(PrefillMs, "prompt_size:4k-16k cache:miss", "prompt_size:0-250 cache:miss") > 2.0
    );
    assert!(
        ratio(PrefillMs, "prompt_size:4k-16k cache:miss", "prompt_size:4k-16k cache:prefix") > 2.0
    );
    assert!((0.9..1.1).contains(&ratio(QueueMs, "inflight:30,31,32", "inflight:10,11,12")));
    assert!(ratio(QueueMs, "inflight:36,37", "inflight:30,31,32") > 20.0);
    assert!((0.95..1.05).contains(&ratio(TtftMs, "release:2.4.0", "release:2.3.0")));
    assert!(ratio(TtftMs, "release:2.5.0", "release:2.4.0") > 1.15);
    assert!(matching("hour:10,11").count() > 8 * matching("hour:3,4").count());
    assert!(ratio(FinalAnswerMs, "tool_calls>=1", "tool_calls:0") > 2.0);
    assert!(matching("left_during:tool final_answer_ms:").count() > 100);
    assert!(
        matching("inferred:true").count() > 10 && matching("tag.customer^=amber").count() > 2_000
    );
    assert!(matching("status:429").count() > 10 && matching("finish:length").count() > 200);
    assert!(matching("outcome:abandoned").count() > 20 && matching("turn:4").count() > 1_000);
}
