//! A store of one site's samples, which are in order of time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use ttft_analysis::Site;
use ttft_api::SelectionParams;
use ttft_question::*;
use ttft_sample::{Attainment, Ending, Label, Sample, TurnClass};
use ttft_stats::FOLDS;

pub struct Memory<'a>(pub Vec<&'a Sample>);

impl<'a> Memory<'a> {
    pub fn of(samples: &'a [Sample]) -> Self {
        Self(samples.iter().collect())
    }

    pub fn site(&self) -> Site<'_> {
        Site { store: self, id: SiteId(1), name: "trial", simulated: true, objectives: &[] }
    }

    fn picked(&self, selection: &Selection) -> impl Iterator<Item = &'a Sample> {
        let first = self.0.partition_point(|it| Some(it.time) < selection.from);
        let end = self.0.partition_point(|it| selection.to.is_none_or(|to| it.time < to));
        self.0[first..end.max(first)].iter().copied().filter(|sample| selection.picks(sample))
    }

    fn summarize(&self, question: &Question) -> Summary {
        let mut by_key = BTreeMap::<Key, Vec<&Sample>>::new();
        for sample in self.picked(&question.selection).filter(|_| !question.by.is_empty()) {
            let key = question.by.iter().map(|it| it.of(sample).map(String::from));
            by_key.entry(key.collect()).or_default().push(sample);
        }
        let mut keys = Vec::from_iter(by_key.keys().cloned());
        keys.sort_by_key(|key| Reverse(by_key[key].len()));
        let keys = match &question.groups {
            Groups::Listed(listed) => listed.clone(),
            Groups::Largest { offset, limit } => {
                keys.into_iter().skip(*offset).take(*limit).collect()
            }
        };
        let group_of = |key: Key| {
            group(question, by_key.get(&key).into_iter().flatten().copied(), key.clone())
        };
        Summary {
            history: None,
            total: group(question, self.picked(&question.selection), Key::new()),
            groups: keys.into_iter().map(group_of).collect(),
            other: None,
            group_count: by_key.len(),
        }
    }
}

pub fn between(from: Timestamp, to: Timestamp) -> SelectionParams {
    SelectionParams { from: Some(from.to_string()), to: Some(to.to_string()), ..Default::default() }
}

pub fn wait_for<T>(work: impl Future<Output = Result<T, ttft_analysis::Error>>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(work).unwrap()
}

pub fn page_hash(sample: &Sample) -> u64 {
    let mut hasher = DefaultHasher::new();
    sample[Label::Page].as_deref().ok_or(sample.id.0).hash(&mut hasher);
    hasher.finish()
}

fn fold_of(sample: &Sample) -> usize {
    page_hash(sample) as usize % FOLDS
}

fn group<'a>(question: &Question, samples: impl Iterator<Item = &'a Sample>, key: Key) -> Group {
    let mut whole = Tally { sums: vec![Sum::default(); question.sums.len()], ..Tally::default() };
    let mut parts = vec![whole.clone(); question.split.parts()];
    for sample in samples {
        let tally = &mut parts[match &question.split {
            Split::None => 0,
            Split::Time(cuts) => cuts.partition_point(|cut| *cut <= sample.time),
            Split::Pages => fold_of(sample),
        }];
        let (metric, ending, value) =
            (question.metric, Ending::of(sample), sample[question.metric]);
        let limits_passed = value.map(|_| 0);
        tally.count(
            TurnClass { metric, ending, hidden: false, limits_passed, attainment: Attainment::Met },
            1,
        );
        tally.values.extend(value, usize::MAX);
        for (sum, summed) in tally.sums.iter_mut().zip(&question.sums) {
            if let Some(number) = sample[*summed].filter(|_| value.is_some()) {
                *sum = Sum { total: sum.total + number, measured: sum.measured + 1 };
            }
        }
    }
    parts.iter().for_each(|part| whole.merge(part, usize::MAX));
    Group { key, whole, parts }
}

impl Summarize for Memory<'_> {
    fn answer<'a>(&'a self, question: &'a Question) -> Answering<'a, Summary> {
        Box::pin(async { Ok(self.summarize(question)) })
    }

    fn draw<'a>(&'a self, draw: &'a Draw) -> Answering<'a, Drawn> {
        let mut drawn = Drawn::empty(draw);
        for sample in
            self.picked(&draw.selection).filter(|it| draw.lots.take(it.time.as_millisecond()))
        {
            drawn.push(draw, sample, fold_of(sample) as u8);
        }
        Box::pin(async { Ok(drawn) })
    }

    fn room_to_explain(&self) -> Answering<'_, Box<dyn Send>> {
        Box::pin(async { Ok(Box::new(()) as _) })
    }

    fn waiting_turns(&self, _: SiteId) -> Answering<'_, Vec<Sample>> {
        Box::pin(async { Ok(Vec::new()) })
    }
}
