//! What samples can be grouped and filtered by.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::check::is_tag_name;
use super::{Invalid, Sample, plain_name};
use crate::{Flag, Label, Number, Text};

/// The bands of `prompt_size`, each with the fewest tokens in it.
pub const PROMPT_SIZES: [(&str, u32); 6] = [
    ("0-250", 0),
    ("250-1k", 250),
    ("1k-4k", 1_000),
    ("4k-16k", 4_000),
    ("16k-64k", 16_000),
    ("64k+", 64_000),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Label(Label),
    Flag(Flag),
    Tag(String),
    PromptSize,
    /// One of [`Self::COUNTS`].
    Count(Number),
    Hour,
    /// The names of a sample's tags, in order and between commas. It cannot be typed.
    TagNames,
    /// A subdivision or a city with the places that it lies in, since many share a name. Its value
    /// has those of [`Self::parts`], between tabs. It cannot be typed.
    Path(Label),
}

impl Dimension {
    /// Stands in for a token count that the stream did not give.
    pub const BYTES_PER_TOKEN: u32 = 4;

    /// Labels hold no control characters.
    pub const BETWEEN_PARTS: &str = "\t";

    /// The counts that are small enough to group by.
    pub const COUNTS: [Number; 3] = [Number::Turn, Number::Inflight, Number::ToolCalls];

    /// Every dimension but the tags, whose names are the app's.
    pub fn fixed() -> impl Iterator<Item = Self> {
        (Label::ALL.into_iter().map(Self::Label))
            .chain(Flag::ALL.map(Self::Flag))
            .chain(Self::COUNTS.map(Self::Count))
            .chain([Self::PromptSize, Self::Hour])
    }

    /// What groups by this dimension are told apart by.
    pub fn in_full(self) -> Self {
        match self {
            Self::Label(label @ (Label::Subdivision | Label::City)) => Self::Path(label),
            other => other,
        }
    }

    /// The dimensions that it stands for, the widest first.
    pub fn parts(&self) -> Vec<Self> {
        let Self::Path(last) = self else { return vec![self.clone()] };
        let wider = [Label::Country, Label::Subdivision].into_iter().filter(|it| it != last);
        wider.chain([*last]).map(Self::Label).collect()
    }

    /// Each of [`Self::parts`] with its share of one value.
    pub fn split<'a>(&self, value: Option<&'a str>) -> Vec<(Self, Option<&'a str>)> {
        let mut values = value.unwrap_or_default().split(Self::BETWEEN_PARTS);
        let mut next = || values.next().filter(|value| !value.is_empty());
        self.parts().into_iter().map(|part| (part, next())).collect()
    }

    /// The value of a path, from those of its parts. It has none without its last.
    pub fn join(values: &[Option<&str>]) -> Option<String> {
        values.last()?.as_ref()?;
        let values = Vec::from_iter(values.iter().map(|value| value.unwrap_or_default()));
        Some(values.join(Self::BETWEEN_PARTS))
    }

    /// An id can be filtered by, but grouping by it would give a group for each turn or page.
    pub fn is_id(&self) -> bool {
        matches!(self, Self::Label(label) if label.text() == Text::Id)
    }

    /// The sample's value, spelled as in a filter.
    pub fn of<'a>(&self, sample: &'a Sample) -> Option<Cow<'a, str>> {
        match self {
            Self::Label(label) => sample[*label].as_deref().map(Cow::from),
            Self::Flag(flag) => sample[*flag].map(|set| if set { "true" } else { "false" }.into()),
            Self::Tag(name) => sample.tags.get(name).map(Cow::from),
            Self::PromptSize => {
                let tokens = sample.prompt_tokens()?;
                PROMPT_SIZES
                    .iter()
                    .rfind(|(_, fewest)| tokens >= f64::from(*fewest))
                    .map(|(band, _)| (*band).into())
            }
            Self::Count(number) => sample[*number].map(|count| count.to_string().into()),
            Self::Hour => sample.local_hour().map(|hour| hour.to_string().into()),
            Self::TagNames => (!sample.tags.is_empty())
                .then(|| Vec::from_iter(sample.tags.keys().map(String::as_str)).join(",").into()),
            Self::Path(_) => {
                let values = Vec::from_iter(self.parts().iter().map(|part| part.of(sample)));
                Self::join(&Vec::from_iter(values.iter().map(Option::as_deref))).map(Cow::from)
            }
        }
    }
}

impl Sample {
    /// The numbers that tell a prompt's size.
    pub const PROMPT: [Number; 4] =
        [Number::ContextTokens, Number::InputTokens, Number::ToolCalls, Number::PromptBytes];

    /// What `prompt_size` is banded from.
    pub fn prompt_tokens(&self) -> Option<f64> {
        Self::prompt_tokens_from(Self::PROMPT.map(|number| self[number]))
    }

    /// From the values of [`Self::PROMPT`]. An agent's `input_tokens` count its prompt once for each step.
    pub fn prompt_tokens_from(
        [context, input, tool_calls, bytes]: [Option<f64>; 4],
    ) -> Option<f64> {
        let estimate = |bytes| bytes / f64::from(Dimension::BYTES_PER_TOKEN);
        context.or(input.filter(|_| tool_calls < Some(1.0))).or(bytes.map(estimate))
    }
}

impl From<Label> for Dimension {
    fn from(label: Label) -> Self {
        Self::Label(label)
    }
}

impl FromStr for Dimension {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        if let Some((prefix, tag)) = typed.trim().split_once('.')
            && matches!(plain_name(prefix).as_str(), "tag" | "tags")
            && is_tag_name(tag)
        {
            return Ok(Self::Tag(tag.to_owned()));
        }
        let name = plain_name(typed);
        Self::fixed().find(|dimension| dimension.to_string() == name).ok_or_else(|| {
            let known: Vec<_> = Self::fixed()
                .filter(|known| !known.is_id())
                .map(|known| known.to_string())
                .collect();
            Invalid(format!("unknown dimension {typed:?}; known: {}, tag.NAME", known.join(", ")))
        })
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(label) | Self::Path(label) => f.write_str(label.name()),
            Self::Flag(flag) => f.write_str(flag.name()),
            Self::Tag(name) => write!(f, "tag.{name}"),
            Self::PromptSize => f.write_str("prompt_size"),
            Self::Count(number) => f.write_str(number.name()),
            Self::Hour => f.write_str("hour"),
            Self::TagNames => f.write_str("tag names"),
        }
    }
}
