//! Draws the turns that an explanation rests on, within bounds however large the site is.

use jiff::{SignedDuration, Timestamp};
use ttft_explain::Fields;
use ttft_question::{Draw, Drawn, Groups, Lots, Question, Selection, Split};
use ttft_sample::{Dimension, Number};

use crate::error::Error;
use crate::site::Site;
use crate::tags::commonest_names;

/// Two of each day of the week.
const EARLIER: SignedDuration = SignedDuration::from_hours(14 * 24);
const EARLIER_TURNS: u64 = 50_000;
const PERIOD_TURNS: u64 = 120_000;
/// What has only just begun has few turns, so the newest are all drawn.
const NEWEST_TURNS: u64 = 30_000;
const MOST_TAGS: usize = 8;
/// A tag whose commonest value has a smaller share of the turns than this is an id.
const COMMONEST_SHARE: f64 = 0.005;

pub struct Gathered {
    pub fields: Fields,
    pub drawn: Drawn,
    /// How many samples each turn stands for.
    pub stands_for: Vec<f32>,
}

pub async fn gather(site: Site<'_>, period: &Selection, metric: Number) -> Result<Gathered, Error> {
    let (from, to) = (period.from.unwrap_or_default(), period.to.unwrap_or_default());
    let between = |from, to| Selection { from: Some(from), to: Some(to), ..period.clone() };
    let start = from.saturating_sub(EARLIER).unwrap_or(from);
    // Each part of the period is half as long as the one before it.
    let halves = (0..12).map(|halvings| to - to.duration_since(from) / (1 << halvings));
    let cuts = Vec::<Timestamp>::from_iter(halves);
    let question = Question::new(between(start, to), Number::Steps);
    let summary = site.ask(&Question { split: Split::Time(cuts.clone()), ..question }).await?;
    let counts = Vec::from_iter(summary.total.parts.iter().map(|part| part.samples));
    let since = |cut: usize| counts[cut + 1..].iter().sum::<u64>();
    let newest = (0..cuts.len()).find(|&cut| since(cut) <= NEWEST_TURNS).unwrap_or(cuts.len() - 1);

    let tagged = (0..=newest).rfind(|&cut| since(cut) >= NEWEST_TURNS / 10).unwrap_or_default();
    let mut tags = tags(site, &between(cuts[tagged], to)).await?;
    // Where history ends, any other would seem to be new.
    tags.retain(|tag| summary.history.as_ref().is_none_or(|history| history.tags.contains(tag)));
    let fields = Fields::of(metric, tags);
    let draw = |from, to, most, samples| Draw {
        selection: between(from, to),
        lots: Lots::to_draw(most, samples),
        dimensions: fields.dimensions.clone(),
        numbers: fields.numbers.clone(),
    };
    let draws = [
        draw(start, from, EARLIER_TURNS, counts[0]),
        draw(from, cuts[newest], PERIOD_TURNS, since(0) - since(newest)),
        draw(cuts[newest], to, NEWEST_TURNS, since(newest)),
    ];
    let (mut drawn, mut stands_for) = (Drawn::empty(&draws[0]), Vec::new());
    for draw in draws.iter().filter(|draw| draw.selection.from < draw.selection.to) {
        drawn.append(site.draw(draw).await?);
        stands_for.resize(drawn.times.len(), 1.0 / draw.lots.share() as f32);
    }
    Ok(Gathered { fields, drawn, stands_for })
}

async fn tags(site: Site<'_>, selection: &Selection) -> Result<Vec<String>, Error> {
    let mut tags = Vec::new();
    for name in commonest_names(site, selection).await? {
        let question = Question {
            by: vec![Dimension::Tag(name.clone())],
            groups: Groups::Largest { offset: 0, limit: 2 },
            ..Question::new(selection.clone(), Number::Steps)
        };
        let summary = site.ask(&question).await?;
        let commonest = summary.groups.iter().find(|group| group.key[0].is_some());
        let turns = commonest.map_or(0, |group| group.whole.samples) as f64;
        tags.extend(
            (turns >= COMMONEST_SHARE * summary.total.whole.samples as f64).then_some(name),
        );
        if tags.len() == MOST_TAGS {
            break;
        }
    }
    Ok(tags)
}
