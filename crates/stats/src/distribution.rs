//! The values of one metric: kept as they are while they are few, and counted in buckets after.

use std::collections::BTreeMap;

use crate::{Bucket, Confidence, Estimate, Percentile, Step};

#[derive(Clone, Debug, Default)]
pub struct Distribution {
    zeros: u64,
    /// All the others until it is `rounded`; after that, those too small for a bucket.
    values: Vec<f64>,
    rounded: bool,
    first_bucket: Bucket,
    buckets: Vec<u32>,
    /// Rounded values that came with their counts, which may be too large for `buckets`. By their bits.
    counted: BTreeMap<u64, u64>,
    /// For buckets that were gone over again, the count of each value by its bits.
    refined: BTreeMap<Bucket, BTreeMap<u64, u64>>,
}

impl Distribution {
    /// From values and their counts. If more than `keep` are above 0, all are rounded.
    pub fn from_counts(counts: impl Iterator<Item = (f64, u64)> + Clone, keep: usize) -> Self {
        let above_zero = counts.clone().filter(|(value, _)| *value > 0.0).map(|(_, count)| count);
        let mut own = Self { rounded: above_zero.sum::<u64>() > keep as u64, ..Self::default() };
        for (value, count) in counts {
            if value == 0.0 {
                own.zeros += count;
            } else if own.rounded {
                let low = Step::exactly(value, count).rounded().low;
                *own.counted.entry(low.to_bits()).or_default() += count;
            } else {
                own.values.extend(std::iter::repeat_n(value, count as usize));
            }
        }
        own
    }

    /// Takes finite values from 0 up. Once more than `keep` are above 0, all are rounded.
    #[inline]
    pub fn extend(&mut self, values: impl IntoIterator<Item = f64>, keep: usize) {
        let mut values = values.into_iter();
        while !self.rounded {
            let Some(value) = values.next() else { return };
            self.keep(value);
            if self.values.len() > keep {
                self.round();
            }
        }
        for value in values {
            let at = Bucket::of(value).0.wrapping_sub(self.first_bucket.0);
            match self.buckets.get_mut(at as usize) {
                Some(count) => *count += 1,
                None if value < Bucket::SMALLEST_VALUE => self.keep(value),
                None => *self.make_room(Bucket::of(value)) += 1,
            }
        }
    }

    pub fn merge(&mut self, other: &Self, keep: usize) {
        if other.rounded {
            self.round();
        }
        self.zeros += other.zeros;
        other
            .counted
            .iter()
            .for_each(|(&bits, count)| *self.counted.entry(bits).or_default() += count);
        self.extend(other.values.iter().copied(), keep);
        if let Some(last) = other.buckets.len().checked_sub(1) {
            self.make_room(other.first_bucket);
            self.make_room(Bucket(other.first_bucket.0 + last as u32));
            let own = &mut self.buckets[(other.first_bucket.0 - self.first_bucket.0) as usize..];
            own.iter_mut().zip(&other.buckets).for_each(|(own, other)| *own += other);
        }
    }

    #[inline]
    fn keep(&mut self, value: f64) {
        if value == 0.0 { self.zeros += 1 } else { self.values.push(value) }
    }

    fn round(&mut self) {
        if !std::mem::replace(&mut self.rounded, true) {
            let values = std::mem::take(&mut self.values);
            self.extend(values, 0);
        }
    }

    #[cold]
    fn make_room(&mut self, bucket: Bucket) -> &mut u32 {
        if self.buckets.is_empty() {
            self.first_bucket = bucket;
        } else if bucket < self.first_bucket {
            let missing = (self.first_bucket.0 - bucket.0) as usize;
            self.buckets.reserve_exact(missing);
            self.buckets.splice(..0, std::iter::repeat_n(0, missing));
            self.first_bucket = bucket;
        }
        let at = (bucket.0 - self.first_bucket.0) as usize;
        if at >= self.buckets.len() {
            self.buckets.reserve_exact(at + 1 - self.buckets.len());
            self.buckets.resize(at + 1, 0);
        }
        &mut self.buckets[at]
    }

    pub fn count(&self) -> u64 {
        let in_buckets: u64 = self.buckets.iter().copied().map(u64::from).sum();
        self.zeros + self.values.len() as u64 + in_buckets + self.counted.values().sum::<u64>()
    }

    pub fn is_rounded(&self) -> bool {
        self.rounded
    }

    /// Every value, in order, as finely as it is known. No step is empty.
    pub fn steps(&self) -> Vec<Step> {
        let mut values = self.values.clone();
        values.sort_unstable_by(f64::total_cmp);
        let mut steps = vec![Step::exactly(0.0, self.zeros)];
        steps.extend(
            values.chunk_by(|a, b| a == b).map(|same| Step::exactly(same[0], same.len() as u64)),
        );
        let buckets = (self.first_bucket.0..).map(Bucket).zip(&self.buckets);
        steps.extend(buckets.map(|(bucket, &count)| bucket.step(count.into())));
        let exactly = |(&bits, &count): (&u64, &u64)| Step::exactly(f64::from_bits(bits), count);
        steps.extend(self.counted.iter().map(exactly).map(Step::rounded));
        steps.sort_by(|a, b| a.low.total_cmp(&b.low));

        let mut finest = Vec::with_capacity(steps.len());
        for same in steps.chunk_by(|a, b| a.low == b.low) {
            match self.refined.get(&Bucket::of(same[0].low)) {
                Some(values) => finest.extend(values.iter().map(exactly)),
                None => {
                    finest.push(Step { count: same.iter().map(|it| it.count).sum(), ..same[0] })
                }
            }
        }
        finest.retain(|step| step.count > 0);
        finest
    }

    /// Eight bins to a doubling, from the lowest value to the highest, empty ones included.
    pub fn histogram(&self) -> Vec<Step> {
        let mut bins: Vec<Step> = Vec::new();
        for step in self.steps() {
            while bins.last().is_none_or(|bin| bin.high <= step.low) {
                bins.push(Step::bin_of(bins.last().map_or(step.low, |bin| bin.high)));
            }
            bins.last_mut().expect("there is a bin").count += step.count;
        }
        bins
    }

    /// Each nearest-rank percentile, with its 95% interval.
    pub fn estimates(&self, percentiles: &[Percentile]) -> Vec<Estimate> {
        let estimate = |[value, low, high]: [Option<Step>; 3]| Estimate {
            value: value.map(Step::value),
            low: low.map(Step::floor),
            high: high.map(Step::ceiling),
        };
        self.steps_at(percentiles).into_iter().map(estimate).collect()
    }

    /// For each percentile, the steps that hold it and its two bounds.
    fn steps_at(&self, percentiles: &[Percentile]) -> Vec<[Option<Step>; 3]> {
        let steps = self.steps();
        let mut count = 0;
        let last_ranks = Vec::from_iter(steps.iter().map(|step| {
            count += step.count;
            count
        }));
        let at = |rank| steps.get(last_ranks.partition_point(|&last| last < rank)).copied();
        let steps_of = |&percentile: &Percentile| {
            let (low, high) = Confidence::USUAL.ranks(percentile, count);
            [at(percentile.rank(count)), low.and_then(at), high.and_then(at)]
        };
        percentiles.iter().map(steps_of).collect()
    }

    /// The buckets that keep these percentiles from being exact. Every value in them must then be
    /// given to [`Self::refine`], which takes far less memory than keeping all values.
    pub fn start_refining(&mut self, percentiles: &[Percentile]) -> Vec<Bucket> {
        let steps = self.steps_at(percentiles).into_iter().flatten().flatten();
        let buckets = steps.filter(|step| step.low < step.high).map(|step| Bucket::of(step.low));
        self.refined = buckets.map(|bucket| (bucket, BTreeMap::new())).collect();
        self.refined.keys().copied().collect()
    }

    /// A value in a bucket that was not asked for is ignored.
    pub fn refine(&mut self, value: f64, count: u64) {
        if let Some(values) = self.refined.get_mut(&Bucket::of(value)) {
            *values.entry(value.to_bits()).or_default() += count;
        }
    }
}
