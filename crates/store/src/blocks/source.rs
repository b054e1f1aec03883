//! The columns of a block, and how each is drawn from a row of `samples`.

use ttft_sample::{Dimension, Number};
use ttft_stats::FOLDS;

use super::key::Key;
use crate::classes::EndingCode;
use crate::selection::{Sql, push_dimension};
use crate::units::scale;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// Milliseconds since the block's midnight.
    Time,
    /// An [`EndingCode`].
    Ending,
    /// From 0, the same for all turns of a page.
    Fold,
    Number(Number),
    Dimension(Dimension),
    /// All of a sample's tags as one JSON text, since senders may make up any number of names.
    Tags,
    /// A short hash of an id, which tells where to look for its rows.
    Key(Key),
}

/// How values become codes. In each, 0 is an absent value, and numbers sort as their codes do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coding {
    /// One more than the value times this.
    Scaled(f64),
    /// A place in a list of the column's numbers.
    Reals,
    /// A place in a list of the column's texts.
    Texts,
}

impl Source {
    /// What a block holds while it has rows. Ids are left to those: they would double its size.
    pub fn sealed() -> Vec<Self> {
        Self::of_history().into_iter().chain(Key::ALL.map(Self::Key)).collect()
    }

    pub fn of_history() -> Vec<Self> {
        let dimensions = Dimension::fixed().filter(|dimension| !dimension.is_id());
        ([Self::Time, Self::Ending, Self::Fold, Self::Tags].into_iter())
            .chain(Number::ALL.map(Self::Number))
            .chain(dimensions.map(Self::Dimension))
            .collect()
    }

    /// What it is put together from, which for most is itself.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Dimension(it) => it.parts().into_iter().map(Self::Dimension).collect(),
            other => vec![other.clone()],
        }
    }

    /// The name of the stored column that it is read from.
    pub fn stored_name(&self) -> String {
        match self {
            Self::Time => "time".into(),
            Self::Ending => "fate".into(),
            Self::Fold => "fold".into(),
            Self::Number(number) => number.to_string(),
            Self::Tags | Self::Dimension(Dimension::Tag(_) | Dimension::TagNames) => "tags".into(),
            Self::Dimension(dimension) => format!("by {dimension}"),
            Self::Key(key) => format!("key {}", key.column()),
        }
    }

    pub fn coding(&self) -> Coding {
        match self {
            Self::Time | Self::Ending | Self::Fold | Self::Key(_) => Coding::Scaled(1.0),
            Self::Number(number) => scale(*number).map_or(Coding::Reals, Coding::Scaled),
            Self::Dimension(_) | Self::Tags => Coding::Texts,
        }
    }

    /// Adds an expression of type `timestamptz`, `integer`, `double precision`, `text` or `uuid`.
    pub fn push_expression(&self, sql: &mut Sql) {
        match self {
            Self::Time => sql.push("time"),
            Self::Ending => sql.push(EndingCode::sql("(hidden IS TRUE)::int", "IS NOT NULL")),
            Self::Fold => {
                let hash = "sha256(coalesce(convert_to(page, 'UTF8'), uuid_send(id)))";
                sql.push(format_args!("get_byte({hash}, 0) % {FOLDS}"))
            }
            Self::Number(number) => sql.push(number),
            Self::Tags => sql.push("tags::text"),
            Self::Key(key) => sql.push(key.column()),
            Self::Dimension(dimension) => {
                push_dimension(sql, dimension);
                sql
            }
        };
    }
}
