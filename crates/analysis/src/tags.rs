//! The tags that a site's turns have, and their values.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ttft_api::{SelectionParams, Tag, TagParams, TagValue, Tags};
use ttft_question::{Groups, Question, Selection};
use ttft_sample::{Dimension, Filter, Invalid, Matching, Number, TextFilter};

use crate::error::Error;
use crate::selection::read_period;
use crate::site::Site;

const NAMES: usize = 32;
const COMBINATIONS_OF_NAMES: usize = 2_000;
const USUAL_VALUES: u32 = 10;
const MOST_VALUES: u32 = 1_000;

pub async fn tags(
    site: Site<'_>,
    selection: &SelectionParams,
    params: &TagParams,
) -> Result<Tags, Error> {
    let (selection, ..) = read_period(selection, site.id)?;
    let limit = params.limit.unwrap_or(USUAL_VALUES);
    if !(1..=MOST_VALUES).contains(&limit) {
        return Err(Invalid(format!("limit must be 1 to {MOST_VALUES}")).into());
    }
    let page =
        Groups::Largest { offset: params.offset.unwrap_or(0) as usize, limit: limit as usize };
    let prefix = params.prefix.as_deref().map(str::trim).filter(|prefix| !prefix.is_empty());
    if prefix.is_some_and(|prefix| prefix.contains(char::is_control)) {
        return Err(Invalid::new("prefix", "contains a control character").into());
    }
    let names = match &params.name {
        Some(typed) => vec![read_name(typed)?],
        None => commonest_names(site, &selection).await?,
    };
    let mut tags = Vec::new();
    for name in names {
        tags.push(values_of(site, &selection, name, prefix, page.clone()).await?);
    }
    tags.retain(|tag| tag.samples > 0);
    Ok(Tags { simulated: site.simulated, tags })
}

fn read_name(typed: &str) -> Result<String, Invalid> {
    match typed.parse().or_else(|_| format!("tag.{}", typed.trim()).parse()) {
        Ok(Dimension::Tag(name)) => Ok(name),
        // A tag may be called as a field is.
        Ok(_) => Ok(typed.trim().into()),
        Err(_) => Err(Invalid(format!("{typed:?} cannot be the name of a tag"))),
    }
}

pub async fn commonest_names(site: Site<'_>, selection: &Selection) -> Result<Vec<String>, Error> {
    let question = Question {
        by: vec![Dimension::TagNames],
        groups: Groups::Largest { offset: 0, limit: COMBINATIONS_OF_NAMES },
        ..Question::new(selection.clone(), Number::Steps)
    };
    let mut samples = BTreeMap::<String, u64>::new();
    for group in site.ask(&question).await?.groups {
        for name in group.key.iter().flatten().flat_map(|names| names.split(',')) {
            *samples.entry(name.into()).or_default() += group.whole.samples;
        }
    }
    let mut names = Vec::from_iter(samples);
    names.sort_by_key(|(_, samples)| Reverse(*samples));
    Ok(names.into_iter().take(NAMES).map(|(name, _)| name).collect())
}

async fn values_of(
    site: Site<'_>,
    selection: &Selection,
    name: String,
    prefix: Option<&str>,
    groups: Groups,
) -> Result<Tag, Error> {
    let dimension = Dimension::Tag(name.clone());
    let is_wanted = Filter::Text(TextFilter {
        dimension: dimension.clone(),
        matching: if prefix.is_some() { Matching::StartsWith } else { Matching::IsNot },
        values: vec![prefix.map(String::from)],
    });
    let question = Question::new(selection.and([is_wanted]), Number::Steps);
    let summary = site.ask(&Question { by: vec![dimension], groups, ..question }).await?;
    let values = summary.groups.into_iter().filter_map(|mut group| {
        Some(TagValue { value: group.key.remove(0)?, samples: group.whole.samples })
    });
    Ok(Tag {
        name,
        samples: summary.total.whole.samples,
        value_count: summary.group_count,
        values: values.collect(),
    })
}
