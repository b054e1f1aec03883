//! Takes an export of history in. It has no ids to tell samples apart, so a day goes in whole, and
//! only where the site has nothing of that day.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
use sqlx::postgres::PgPoolOptions;
use sqlx::{PgPool, Postgres, Transaction};
use ttft_question::off_the_runtime;
use ttft_sample::{Dimension, Field, Label};

use super::line::Line;
use crate::blocks::stored::{self, FORMAT};
use crate::blocks::{Block, Source, marks};
use crate::selection::day_of;
use crate::{Error, Site, Store};

pub struct HistoryImport {
    /// Its own connection, since a day's transaction waits for the sender.
    pool: PgPool,
    site: Site,
    discarded: Vec<Field>,
    last_day: Option<Date>,
    open: Option<OpenDay>,
}

struct OpenDay {
    day: Date,
    next_part: usize,
    transaction: Transaction<'static, Postgres>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ImportedDay {
    /// With the number of its samples.
    Stored(u64),
    AlreadyThere(u64),
    Refused(String),
}

impl Store {
    /// The `discarded` fields are left out, and so are the tags that the site does not list.
    pub fn import_history(&self, site: Site, discarded: Vec<Field>) -> HistoryImport {
        let pool =
            PgPoolOptions::new().max_connections(1).connect_lazy_with(self.connect_options());
        HistoryImport { pool, site, discarded, last_day: None, open: None }
    }
}

impl HistoryImport {
    /// Says what became of each day that this line settles. The other lines of a day that is not
    /// stored are passed over.
    pub async fn add_line(&mut self, json: Vec<u8>) -> Result<Vec<ImportedDay>, Error> {
        let (line, block) = match off_the_runtime(move || read(&json)).await {
            Ok(read) => read,
            Err(problem) => {
                self.open = None;
                return Ok(vec![ImportedDay::Refused(problem)]);
            }
        };
        let mut settled = Vec::new();
        if self.open.as_ref().is_some_and(|it| (it.day, it.next_part) != (line.day, line.part.0)) {
            settled.extend(self.unfinished_day());
        }
        let is_new_day = self.last_day.replace(line.day) != Some(line.day);
        if line.part.0 == 1 {
            settled.extend(self.begin_day(&line).await?);
        } else if is_new_day {
            settled.push(lacks_part(1, line.day));
        }
        let Some(mut open) = self.open.take() else { return Ok(settled) };
        let (block, tags) = self.minimized(block, line.tags).await;
        stored::insert(&mut open.transaction, self.site.id, &block, Some(&tags)).await?;
        if line.part.0 == line.part.1 {
            open.transaction.commit().await?;
            settled.push(ImportedDay::Stored(line.day_samples));
        } else {
            self.open = Some(OpenDay { next_part: open.next_part + 1, ..open });
        }
        Ok(settled)
    }

    /// Call it at the file's end too.
    pub fn unfinished_day(&mut self) -> Option<ImportedDay> {
        let OpenDay { day, next_part, .. } = self.open.take()?;
        Some(lacks_part(next_part, day))
    }

    /// `None` if it is to be stored.
    async fn begin_day(&mut self, line: &Line) -> Result<Option<ImportedDay>, Error> {
        let (site, day, now) = (&self.site, line.day, Timestamp::now());
        let refuse = |problem| Ok(Some(ImportedDay::Refused(problem)));
        if line.simulated && !site.simulated {
            return refuse(format!("{day} is simulated, and {} is a real site", site.name));
        }
        if day < day_of(site.oldest_reported(now)) {
            return refuse(format!("{day} is too old for the site; raise its history_days"));
        }
        if day >= day_of(now) {
            return refuse(format!("{day} is not over yet"));
        }
        let mut transaction = self.pool.begin().await?;
        marks::lock_day(&mut transaction, site.id, day).await?;
        let count = sqlx::query_as(
            "SELECT EXISTS (SELECT FROM blocks WHERE site_id = $1 AND day = $2
                            UNION ALL SELECT FROM unsealed WHERE site_id = $1 AND day = $2),
                 (SELECT coalesce(sum(samples), 0) FROM history_blocks WHERE site_id = $1 AND day = $2)",
        );
        match count.bind(site.id).bind(day.to_sqlx()).fetch_one(&mut *transaction).await? {
            (false, 0_i64) => self.open = Some(OpenDay { day, next_part: 1, transaction }),
            (false, held) if held as u64 == line.day_samples => {
                return Ok(Some(ImportedDay::AlreadyThere(line.day_samples)));
            }
            _ => {
                return refuse(format!(
                    "the site has samples of {day}, and history has no ids to tell them from its own; to replace them, delete that day first"
                ));
            }
        }
        Ok(None)
    }

    async fn minimized(&self, mut block: Block, mut tags: Vec<String>) -> (Block, Vec<String>) {
        tags.retain(|tag| self.site.settings.history_tags.contains(tag));
        for source in Source::of_history() {
            if field_of(&source).is_some_and(|field| self.discarded.contains(&field)) {
                block.clear(&source);
            }
        }
        // Built anew, since reports rely on an order of its numbers that the file may not have.
        let all = Vec::from_iter(0..block.extent.samples);
        off_the_runtime(move || (block.with_only_tags(&tags).only(&all), tags)).await
    }
}

fn lacks_part(part: usize, day: Date) -> ImportedDay {
    ImportedDay::Refused(format!("part {part} of {day} is missing, so that day was left out"))
}

fn read(json: &[u8]) -> Result<(Line, Block), String> {
    let mut line: Line = serde_json::from_slice(json)
        .map_err(|_| "it is cut short or is not a line of history, so its day was left out")?;
    if line.history > FORMAT {
        return Err(Error::LaterBlockFormat(line.history).to_string());
    }
    let columns = std::mem::take(&mut line.columns);
    let block = line.extent().and_then(|extent| Block::of_foreign_records(extent, columns));
    let block = block.ok_or_else(|| {
        format!("it is damaged or has fields of a later ttft, so {} was left out", line.day)
    })?;
    Ok((line, block))
}

/// The field that a column gives away.
fn field_of(source: &Source) -> Option<Field> {
    match *source {
        Source::Number(it) | Source::Dimension(Dimension::Count(it)) => Some(Field::Number(it)),
        Source::Dimension(Dimension::Label(label)) => Some(Field::Label(label)),
        Source::Dimension(Dimension::Flag(flag)) => Some(Field::Flag(flag)),
        Source::Dimension(Dimension::Hour) => Some(Field::Label(Label::Timezone)),
        Source::Tags => Some(Field::Tags),
        _ => None,
    }
}
