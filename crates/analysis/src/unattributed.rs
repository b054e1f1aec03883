//! Failures that a filter cannot see. A server often names its model only as a reply ends, so a
//! filter on the model picks just the turns that went well.

use std::collections::BTreeSet;

use ttft_api::Unattributed;
use ttft_question::{Group, Groups, Question, Selection, Tally};
use ttft_sample::{Dimension, Filter, Label, Matching, Number, Source, TextFilter};
use ttft_stats::Confidence;

use crate::error::Error;
use crate::site::Site;

const MODEL: Dimension = Dimension::Label(Label::Model);
const OUTCOME: Dimension = Dimension::Label(Label::Outcome);
const GROUPS: Groups = Groups::Largest { offset: 0, limit: 2_000 };
const MOST_DIMENSIONS: usize = 3;

/// `None` unless turns that lack a filtered dimension fail more than those that have it.
pub async fn unattributed(
    site: Site<'_>,
    selection: &Selection,
) -> Result<Option<Unattributed>, Error> {
    let Some(widened) = Widened::of(selection) else { return Ok(None) };
    // Failures are few, so looking at them alone is quick, and it mostly ends here.
    let failed = Filter::among(OUTCOME, vec![Some("error".into()), Some("abandoned".into())]);
    let failures = widened.groups(site, Some(failed)).await?;
    if !failures
        .iter()
        .any(|group| widened.lacks(group, &|_| true).is_some_and(|it| !it.is_empty()))
    {
        return Ok(None);
    }

    let groups = widened.groups(site, None).await?;
    let selected =
        groups.iter().filter(|group| widened.lacks(group, &|_| false) == Some(Vec::new()));
    let aliases = BTreeSet::from_iter(selected.filter_map(|group| widened.requested_model(group)));
    let (mut having, mut lacking, mut dimensions) =
        (Tally::default(), Tally::default(), BTreeSet::new());
    for group in &groups {
        let Some(lacks) = widened.lacks(group, &|model| aliases.contains(model)) else { continue };
        if lacks.is_empty() { &mut having } else { &mut lacking }.merge(&group.whole, 0);
        dimensions.extend(lacks.into_iter().filter(|_| failures_in(&group.whole) > 0));
    }
    Ok(fails_more(&lacking, &having).then(|| describe(&lacking, dimensions.into_iter().collect())))
}

fn failures_in(tally: &Tally) -> u64 {
    tally.errors + tally.abandoned
}

fn fails_more(lacking: &Tally, having: &Tally) -> bool {
    let bounds = |tally: &Tally| {
        let count = tally.samples as f64;
        Confidence::USUAL.around_share(failures_in(tally) as f64 / count, count)
    };
    let is_never_served = lacking.samples == failures_in(lacking) + lacking.stopped;
    failures_in(lacking) > 0 && (is_never_served || bounds(lacking).0 > bounds(having).1)
}

fn describe(lacking: &Tally, dimensions: Vec<String>) -> Unattributed {
    let summary = format!(
        "Left out: {} failed or abandoned turns whose {} is not known, and which may belong here.",
        failures_in(lacking),
        dimensions.join(" or "),
    );
    Unattributed { dimensions, errors: lacking.errors, abandoned: lacking.abandoned, summary }
}

/// A selection that also takes in the turns without its filtered dimensions.
struct Widened<'a> {
    question: Question,
    /// In the order of the question's dimensions.
    suspects: Vec<&'a TextFilter>,
}

impl<'a> Widened<'a> {
    fn of(selection: &'a Selection) -> Option<Self> {
        let names =
            |dimension| selection.filters.iter().any(|it| it.dimension() == Some(dimension));
        if names(&OUTCOME) || selection.filters.iter().any(Filter::is_on_id) {
            return None;
        }
        let room = MOST_DIMENSIONS - usize::from(names(&MODEL));
        let (mut suspects, mut filters) = (Vec::<&TextFilter>::new(), Vec::new());
        for filter in &selection.filters {
            match filter {
                Filter::Text(text) if may_come_late(text) && suspects.len() < room => {
                    suspects.push(text);
                    // A failure may be under the name that its request gave, so all models are looked at.
                    if text.dimension != MODEL && text.matching == Matching::Is {
                        let values = [&text.values[..], &[None]].concat();
                        filters.push(Filter::among(text.dimension.clone(), values));
                    }
                }
                _ => filters.push(filter.clone()),
            }
        }
        let mut by = Vec::from_iter(suspects.iter().map(|filter| filter.dimension.clone()));
        by.extend(by.contains(&MODEL).then_some(Dimension::Label(Label::RequestedModel)));
        let question = Question::new(Selection { filters, ..selection.clone() }, Number::Steps);
        let question = Question { by, groups: GROUPS, ..question };
        (!suspects.is_empty()).then_some(Self { question, suspects })
    }

    async fn groups(&self, site: Site<'_>, only: Option<Filter>) -> Result<Vec<Group>, Error> {
        let selection = self.question.selection.and(only);
        Ok(site.ask(&Question { selection, ..self.question.clone() }).await?.groups)
    }

    fn requested_model<'g>(&self, group: &'g Group) -> Option<&'g str> {
        group.key.get(self.suspects.len())?.as_deref()
    }

    /// The dimensions that keep a group from being selected. `None` if it has another value of one.
    fn lacks(&self, group: &Group, is_alias: &dyn Fn(&str) -> bool) -> Option<Vec<String>> {
        let alias = self.requested_model(group).filter(|model| is_alias(model));
        let unmet = self
            .suspects
            .iter()
            .zip(&group.key)
            .filter(|(it, value)| !it.accepts(value.as_deref()));
        let lacks = unmet.map(|(filter, value)| {
            let is_unknown =
                value.is_none() || filter.dimension == MODEL && value.as_deref() == alias;
            is_unknown.then(|| filter.dimension.to_string())
        });
        lacks.collect()
    }
}

/// Whether a filter needs something that an app or its server may tell only with a reply.
fn may_come_late(filter: &TextFilter) -> bool {
    use Label::{ErrorKind, LeftDuring, PreviousModel, SlowestTool, Timezone};
    let is_told = match filter.dimension {
        // Whoever filters by these does not mean all turns.
        Dimension::Label(ErrorKind | LeftDuring | SlowestTool | PreviousModel) => false,
        Dimension::Label(label) => label.source() == Source::Probe && label != Timezone,
        Dimension::Tag(_) | Dimension::PromptSize | Dimension::Count(Number::Inflight) => true,
        _ => false,
    };
    is_told && filter.matching != Matching::IsNot && !filter.accepts(None)
}
