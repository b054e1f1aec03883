//! Counts and percentiles of one metric, for each group of samples.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use sqlx::Row;
use ttft_sample::{Dimension, Label, Number};
use ttft_stats::Percentile;

use crate::selection::{Sql, push_dimension};
use crate::{Error, Selection, Store};

pub struct Question {
    pub selection: Selection,
    pub metric: Number,
    pub by: Vec<Dimension>,
    pub percentiles: Vec<Percentile>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// A value for each dimension asked for.
    pub key: Vec<Option<String>>,
    pub samples: u64,
    pub measured: u64,
    pub errors: u64,
    pub abandoned: u64,
    pub stopped: u64,
    pub hidden: u64,
    /// A value for each percentile asked for, unless nothing was measured.
    pub percentiles: Vec<Option<f64>>,
}

pub struct Summary {
    pub total: Group,
    /// The largest first.
    pub groups: Vec<Group>,
}

#[derive(Default)]
struct Tally {
    group: Group,
    values: Vec<f64>,
}

impl Tally {
    fn add(&mut self, outcome: &str, hidden: bool, value: Option<f64>) {
        self.group.samples += 1;
        self.group.errors += u64::from(outcome == "error");
        self.group.abandoned += u64::from(outcome == "abandoned");
        self.group.stopped += u64::from(outcome == "stopped");
        self.group.hidden += u64::from(hidden);
        self.values.extend(value);
    }

    fn finish(mut self, key: Vec<Option<String>>, percentiles: &[Percentile]) -> Group {
        self.values.sort_unstable_by(f64::total_cmp);
        let percentiles =
            percentiles.iter().map(|percentile| percentile.of_sorted(&self.values)).collect();
        Group { key, measured: self.values.len() as u64, percentiles, ..self.group }
    }
}

impl Store {
    pub async fn summarize(&self, question: &Question) -> Result<Summary, Error> {
        let mut sql =
            Sql::new(format!("SELECT outcome, hidden IS TRUE, {}::float8", question.metric.name()));
        for dimension in &question.by {
            push_dimension(sql.push(", "), dimension);
        }
        question.selection.push_source(&mut sql);
        // A turn that was cut short says nothing about how long whole replies take.
        let only_ok = question.metric == Number::E2eMs
            && !question
                .selection
                .filters
                .iter()
                .any(|filter| filter.dimension == Dimension::Label(Label::Outcome));

        let (mut total, mut tallies) = (Tally::default(), HashMap::<_, Tally>::new());
        let mut rows = sql.build().fetch(&self.pool);
        while let Some(row) = rows.try_next().await? {
            let (outcome, hidden) = (row.try_get(0)?, row.try_get(1)?);
            let value = row.try_get::<Option<f64>, _>(2)?.filter(|_| !only_ok || outcome == "ok");
            let key: Vec<Option<String>> =
                (3..row.len()).map(|at| row.try_get(at)).collect::<Result<_, _>>()?;
            total.add(outcome, hidden, value);
            tallies.entry(key).or_default().add(outcome, hidden, value);
        }
        let mut groups: Vec<_> = tallies
            .into_iter()
            .map(|(key, tally)| tally.finish(key, &question.percentiles))
            .collect();
        groups.sort_by(|a, b| b.samples.cmp(&a.samples).then_with(|| a.key.cmp(&b.key)));
        Ok(Summary { total: total.finish(Vec::new(), &question.percentiles), groups })
    }
}
