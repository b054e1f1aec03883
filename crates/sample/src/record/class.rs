//! Which turns count as good, missed, lost or unanswered. Stores only tell how many turns are in
//! each [`TurnClass`], so every engine and every reader gets these rules from here.

use super::{Dimension, Filter, Matching, Sample, TextFilter};
use crate::{Label, Number};

/// The longest waits that feel instant, good, sluggish and slow. Any longer is lost.
pub const BAND_LIMITS_MS: [f64; 4] = [100.0, 500.0, 1_000.0, 10_000.0];
pub const BAND_NAMES: [&str; BAND_LIMITS_MS.len() + 1] =
    ["instant", "good", "sluggish", "slow", "lost"];
const LOST: usize = BAND_LIMITS_MS.len();

/// The outcome, told as finely as the rules need it. Blocks hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Ok = 0,
    StoppedInAnswer = 1,
    /// Or while waiting for the answer to go on after a tool.
    StoppedBeforeAnswer = 2,
    Error = 3,
    Abandoned = 4,
}

/// A test of a sample that any store can spell in its own language.
#[derive(Clone, Copy, Debug)]
pub enum Clue {
    Is(Label, &'static [&'static str]),
    Has(Number),
}

impl Clue {
    fn filter(self, holds: bool) -> Filter {
        match self {
            Self::Is(label, values) => Filter::Text(TextFilter {
                dimension: Dimension::Label(label),
                matching: if holds { Matching::Is } else { Matching::IsNot },
                values: values.iter().map(|value| Some((*value).into())).collect(),
            }),
            Self::Has(number) if holds => Filter::having(number),
            Self::Has(number) => Filter::lacking(number),
        }
    }
}

impl Ending {
    /// In the order of their numbers.
    pub const ALL: [Self; 5] =
        [Self::Ok, Self::StoppedInAnswer, Self::StoppedBeforeAnswer, Self::Error, Self::Abandoned];

    /// The first that holds decides.
    pub const CLUES: [(Clue, Self); 8] = [
        (Clue::Is(Label::Outcome, &["ok"]), Self::Ok),
        (Clue::Is(Label::Outcome, &["error"]), Self::Error),
        (Clue::Is(Label::Outcome, &["abandoned"]), Self::Abandoned),
        (Clue::Is(Label::LeftDuring, &["wait", "reasoning", "tool"]), Self::StoppedBeforeAnswer),
        (Clue::Is(Label::LeftDuring, &["answer"]), Self::StoppedInAnswer),
        (Clue::Is(Label::FirstTokenKind, &["answer"]), Self::StoppedInAnswer),
        (Clue::Has(Number::AnswerMs), Self::StoppedInAnswer),
        (Clue::Has(Number::FirstAnswerMs), Self::StoppedInAnswer),
    ];
    pub const WITHOUT_A_CLUE: Self = Self::StoppedBeforeAnswer;

    pub fn of(sample: &Sample) -> Self {
        let found = Self::CLUES.iter().find(|(clue, _)| match *clue {
            Clue::Is(label, values) => {
                sample[label].as_deref().is_some_and(|it| values.contains(&it))
            }
            Clue::Has(number) => sample[number].is_some(),
        });
        found.map_or(Self::WITHOUT_A_CLUE, |(_, ending)| *ending)
    }

    /// A sample with this ending passes all the filters of one of these lists, and any other of none.
    pub fn filters(self) -> Vec<Vec<Filter>> {
        let (mut lists, mut undecided) = (Vec::new(), Vec::new());
        for (clue, ending) in Self::CLUES {
            if ending == self {
                lists.push([&undecided[..], &[clue.filter(true)]].concat());
            }
            undecided.push(clue.filter(false));
        }
        lists.extend((self == Self::WITHOUT_A_CLUE).then_some(undecided));
        lists
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Error | Self::Abandoned)
    }

    pub fn is_stopped(self) -> bool {
        matches!(self, Self::StoppedInAnswer | Self::StoppedBeforeAnswer)
    }

    /// The user gave up while waiting for an answer.
    pub fn is_unanswered(self) -> bool {
        matches!(self, Self::Abandoned | Self::StoppedBeforeAnswer)
    }

    /// For a turn that lacks `metric`: whether that is because the user left first.
    pub fn left_before(self, metric: Number) -> bool {
        self == Self::Abandoned || self.is_unanswered() && metric.awaits_answer()
    }

    /// Good or missed. `None` if the turn cannot be judged.
    pub fn is_good(self, attainment: Attainment) -> Option<bool> {
        match attainment {
            _ if self.is_failure() => Some(false),
            Attainment::Met => Some(true),
            Attainment::LacksAMetric => None,
            Attainment::LacksTheAnswer => self.is_unanswered().then_some(false),
            Attainment::PastALimit => Some(false),
        }
    }
}

/// How a turn's values stand against objectives. Of several objectives, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attainment {
    #[default]
    Met = 0,
    LacksAMetric = 1,
    /// It lacks a metric that [awaits the answer](Number::awaits_answer).
    LacksTheAnswer = 2,
    PastALimit = 3,
}

impl Attainment {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] =
        [Self::Met, Self::LacksAMetric, Self::LacksTheAnswer, Self::PastALimit];

    pub fn lacking(metric: Number) -> Self {
        if metric.awaits_answer() { Self::LacksTheAnswer } else { Self::LacksAMetric }
    }
}

/// All that the counts of a report ask of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnClass {
    pub metric: Number,
    pub ending: Ending,
    pub hidden: bool,
    /// How many of [`BAND_LIMITS_MS`] the metric is past. `None` if it was not measured.
    pub limits_passed: Option<usize>,
    pub attainment: Attainment,
}

impl TurnClass {
    /// A place in [`BAND_NAMES`]. A turn that failed or was left without the metric is lost.
    pub fn band(self) -> Option<usize> {
        self.limits_passed.or(self.is_unserved().then_some(LOST))
    }

    pub fn gave_up(self) -> bool {
        self.limits_passed.is_none() && self.ending.left_before(self.metric)
    }

    pub fn is_unserved(self) -> bool {
        self.gave_up() || self.limits_passed.is_none() && self.ending.is_failure()
    }
}
