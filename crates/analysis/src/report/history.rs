//! Says so when a report asks history for what it does not keep.

use indexmap::IndexSet;
use ttft_question::{History, Question};
use ttft_sample::Filter;

pub fn history_problems(question: &Question, history: &History) -> Vec<String> {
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
