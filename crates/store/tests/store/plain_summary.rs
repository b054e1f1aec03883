//! What a summary must say, worked out sample by sample and by sorting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use ttft_question::{
    Draw, Drawn, EXACT_UP_TO, Group, Groups, Key, Question, Split, Summary, Tally,
};
use ttft_sample::{BAND_LIMITS_MS, Dimension, Filter, Flag, Label, Number, Sample};
use ttft_stats::Percentile;

fn passes(filters: &[Filter], sample: &Sample) -> bool {
    filters.iter().all(|filter| filter.passes(sample))
}

fn ended(sample: &Sample, outcome: &str) -> bool {
    sample[Label::Outcome].as_deref() == Some(outcome)
}

fn failed(sample: &Sample) -> bool {
    ended(sample, "error") || ended(sample, "abandoned")
}

fn stopped_unanswered(sample: &Sample) -> bool {
    let saw_no_answer = sample[Number::AnswerMs].or(sample[Number::FirstAnswerMs]).is_none()
        && sample[Label::FirstTokenKind].as_deref() != Some("answer");
    ended(sample, "stopped")
        && sample[Label::LeftDuring].as_deref().map_or(saw_no_answer, |during| during != "answer")
}

fn left_before(sample: &Sample, metric: Number) -> bool {
    use Number::{AnswerMs, FinalAnswerMs, FirstAnswerMs};
    let is_of_answer = matches!(metric, FirstAnswerMs | AnswerMs | FinalAnswerMs);
    ended(sample, "abandoned") || is_of_answer && stopped_unanswered(sample)
}

pub fn check(summary: &Summary, question: &Question, all: &[Sample]) {
    let selection = &question.selection;
    let selected = Vec::from_iter(all.iter().filter(|sample| {
        selection.from.is_none_or(|from| sample.time >= from)
            && selection.to.is_none_or(|to| sample.time < to)
            && passes(&selection.filters, sample)
    }));
    let is_exact = selected.len() as u64 <= EXACT_UP_TO || !question.exact_at.is_empty();
    let checker = Checker { question, is_exact };
    checker.group(&summary.total, &selected);
    if question.by.is_empty() {
        return assert!(summary.groups.is_empty() && summary.other.is_none());
    }

    let mut groups = BTreeMap::<Key, Vec<&Sample>>::new();
    for sample in selected {
        let key = question.by.iter().map(|dimension| dimension.of(sample).map(String::from));
        groups.entry(key.collect()).or_default().push(sample);
    }
    let keys = match &question.groups {
        Groups::Listed(keys) => keys.clone(),
        Groups::Largest { offset, limit } => {
            assert_eq!(summary.group_count, groups.len(), "{question:?}");
            let mut keys = Vec::from_iter(groups.keys().cloned());
            keys.sort_by_cached_key(|key| Reverse(groups[key].len()));
            keys.into_iter().skip(*offset).take(*limit).collect()
        }
    };
    assert_eq!(Vec::from_iter(summary.groups.iter().map(|group| group.key.clone())), keys);
    for group in &summary.groups {
        checker.group(group, &groups.remove(&group.key).unwrap_or_default());
    }
    assert_eq!(summary.other.is_none(), groups.is_empty());
    if let Some(other) = &summary.other {
        checker.group(other, &Vec::from_iter(groups.into_values().flatten()));
    }
}

pub fn check_drawn(drawn: &Drawn, draw: &Draw, all: &[Sample]) {
    let mut expected = Drawn::empty(draw);
    for sample in all.iter().filter(|sample| draw.selection.picks(sample)) {
        if draw.lots.take(sample.time.as_millisecond()) {
            expected.push(draw, sample, fold_of(sample));
        }
    }
    let spelled = |Drawn { times, endings, folds, numbers, dimensions }: &Drawn| {
        let texts = dimensions.iter().flat_map(|it| it.codes.iter().map(|&code| it.value(code)));
        format!("{times:?} {endings:?} {folds:?} {numbers:?} {:?}", Vec::from_iter(texts))
    };
    assert!(spelled(drawn) == spelled(&expected.sorted()), "{draw:?}");
}

fn fold_of(sample: &Sample) -> u8 {
    let page = sample[Label::Page].clone().map(String::into_bytes);
    Sha256::digest(page.unwrap_or(sample.id.0.to_be_bytes().into()))[0] % ttft_stats::FOLDS as u8
}

struct Checker<'a> {
    question: &'a Question,
    is_exact: bool,
}

impl Checker<'_> {
    fn group(&self, group: &Group, samples: &[&Sample]) {
        self.tally(&group.whole, samples);
        let split = &self.question.split;
        let mut parts = vec![Vec::new(); split.parts()];
        for &sample in samples {
            let part = match split {
                Split::None => return assert!(group.parts.is_empty()),
                Split::Time(cuts) => cuts.iter().filter(|&&cut| cut <= sample.time).count(),
                Split::Pages => fold_of(sample).into(),
            };
            parts[part].push(sample);
        }
        assert_eq!(group.parts.len(), if let Split::None = split { 0 } else { parts.len() });
        group.parts.iter().zip(parts).for_each(|(tally, samples)| self.tally(tally, &samples));
    }

    fn metric(&self, sample: &Sample) -> Option<f64> {
        let Question { metric, selection, .. } = self.question;
        let outcome = Dimension::Label(Label::Outcome);
        let names_outcome =
            selection.filters.iter().any(|filter| filter.dimension() == Some(&outcome));
        sample[*metric].filter(|_| *metric != Number::E2eMs || names_outcome || ended(sample, "ok"))
    }

    /// `None` if the turn is unjudged.
    fn is_good(&self, sample: &Sample) -> Option<bool> {
        let applying = self.question.objectives.iter().filter(|one| passes(&one.filters, sample));
        let met = Vec::from_iter(applying.map(|one| {
            let range = one.at_least.unwrap_or(0.0)..=one.at_most.unwrap_or(f64::MAX);
            let was_left = left_before(sample, one.metric).then_some(false);
            sample[one.metric].map(|value| range.contains(&value)).or(was_left)
        }));
        let has_missed = failed(sample) || met.contains(&Some(false));
        (has_missed || !met.contains(&None)).then_some(!has_missed)
    }

    fn tally(&self, tally: &Tally, samples: &[&Sample]) {
        let question = self.question;
        let count =
            |holds: &dyn Fn(&Sample) -> bool| samples.iter().filter(|s| holds(s)).count() as u64;
        let gave_up = |s: &Sample| self.metric(s).is_none() && left_before(s, question.metric);
        let is_unserved = |s: &Sample| gave_up(s) || self.metric(s).is_none() && failed(s);
        for (name, given, plain) in [
            ("samples", tally.samples, samples.len() as u64),
            ("errors", tally.errors, count(&|s| ended(s, "error"))),
            ("abandoned", tally.abandoned, count(&|s| ended(s, "abandoned"))),
            ("stopped", tally.stopped, count(&|s| ended(s, "stopped"))),
            ("unanswered", tally.unanswered, tally.abandoned + count(&stopped_unanswered)),
            ("gave up", tally.gave_up, count(&gave_up)),
            ("unserved", tally.unserved, count(&is_unserved)),
            ("hidden", tally.hidden, count(&|s| s[Flag::Hidden] == Some(true))),
            ("good", tally.good, count(&|s| self.is_good(s) == Some(true))),
            ("missed", tally.missed, count(&|s| self.is_good(s) == Some(false))),
        ] {
            assert_eq!(given, plain, "{name} of {question:?}");
        }

        let mut bands = [0; 5];
        for sample in samples {
            if let Some(value) = self.metric(sample).or(is_unserved(sample).then_some(f64::MAX)) {
                bands[BAND_LIMITS_MS.iter().filter(|&&limit| value > limit).count()] += 1;
            }
        }
        assert_eq!(tally.bands, bands, "{question:?}");

        let is_near = |given: f64, plain: f64| (given - plain).abs() <= 1e-9 * plain;
        let rates = samples.iter().map(|sample| sample[Number::SampleRate].unwrap_or(1.0));
        assert!(is_near(tally.estimated_turns, rates.clone().map(f64::recip).sum()));
        assert_eq!(tally.sample_rates, rates.clone().reduce(f64::min).zip(rates.reduce(f64::max)));
        for (sum, summed) in tally.sums.iter().zip(&question.sums) {
            let counts = |s: &&&Sample| self.metric(s).is_some();
            let numbers = samples.iter().filter(counts).filter_map(|sample| sample[*summed]);
            assert_eq!(sum.measured, numbers.clone().count() as u64, "{summed:?} of {question:?}");
            assert!(is_near(sum.total, numbers.sum()), "{summed:?} of {question:?}");
        }

        let mut sorted = Vec::from_iter(samples.iter().filter_map(|sample| self.metric(sample)));
        sorted.sort_by(f64::total_cmp);
        assert_eq!(tally.values.count(), sorted.len() as u64, "{question:?}");
        for (estimate, wanted) in
            tally.values.estimates(&Percentile::DEFAULTS).iter().zip(Percentile::DEFAULTS)
        {
            let (given, plain) =
                (estimate.value.unwrap_or(0.0), wanted.of_sorted(&sorted).unwrap_or(0.0));
            let allowed = if self.is_exact { 0.0 } else { 0.01 * plain };
            assert!(
                (given - plain).abs() <= allowed,
                "{wanted} is {plain}, not {given}: {question:?}"
            );
        }
    }
}
