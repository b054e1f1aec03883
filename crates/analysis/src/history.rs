//! Says so when a question asks history for what it does not keep.

use indexmap::IndexSet;
use ttft_question::{Groups, History, Question, Selection};
use ttft_sample::{Dimension, Filter, Number};

use crate::error::Error;
use crate::site::Site;

/// For an analysis of many questions. It asks one more, unless no history could lack anything.
pub async fn find_history_problems(
    site: Site<'_>,
    selection: &Selection,
    by: &[Dimension],
) -> Result<Vec<String>, Error> {
    let question = Question {
        by: by.into(),
        groups: Groups::Listed(Vec::new()),
        ..Question::new(selection.clone(), Number::Steps)
    };
    let barest = History { until: jiff::Timestamp::UNIX_EPOCH, tags: Vec::new() };
    if history_problems(&question, Some(&barest)).is_empty() {
        return Ok(Vec::new());
    }
    Ok(history_problems(&question, site.ask(&question).await?.history.as_ref()))
}

pub fn history_problems(question: &Question, history: Option<&History>) -> Vec<String> {
    let Some(history) = history else { return Vec::new() };
    let lacking = |filters: &[Filter]| {
        Vec::from_iter(filters.iter().filter(|it| !history.can_apply(it)).map(Filter::subject))
    };
    let judged = question.objectives.iter().flat_map(|objective| lacking(&objective.filters));
    let grouped = question.by.iter().filter(|by| !history.has(by)).map(ToString::to_string);
    let day = history.until.strftime("%Y-%m-%d");
    let uses = [
        (lacking(&question.selection.filters), "those turns are left out"),
        (grouped.collect(), "those turns are in the group that has none"),
        (judged.collect(), "objectives judge those turns as having none"),
    ];
    let sentences =
        uses.into_iter().filter(|(names, _)| !names.is_empty()).map(|(names, effect)| {
            let names = Vec::from_iter(IndexSet::<_>::from_iter(names)).join(" or ");
            format!("History from before {day} keeps no {names}, so {effect}.")
        });
    sentences.collect()
}
