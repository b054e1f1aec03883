//! Writes history out a block at a time, so that a slow reader holds no connection.

use futures_util::{Stream, StreamExt, stream};
use ttft_question::{Selection, off_the_runtime};

use super::line::Line;
use crate::blocks::Source;
use crate::blocks::stored::{self, FORMAT, Shelf, Stored};
use crate::selection::{days_of, start_of};
use crate::{Error, Store};

impl Store {
    /// The lines of each day that the selection's period touches. Its filters play no part.
    pub async fn export_history(
        &self,
        selection: &Selection,
        simulated: bool,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Error>> + use<>, Error> {
        let mut connection = self.pool.acquire().await?;
        let days = days_of(selection);
        let mut blocks =
            stored::list(&mut connection, selection.site, days, &[Shelf::History]).await?;
        blocks.retain(|block| selection.to.is_none_or(|to| start_of(block.extent.day) < to));
        let mut tags = stored::tags_of(&mut connection, &blocks).await?.into_iter();

        let mut lines = Vec::new();
        for of_day in blocks.chunk_by(|a, b| a.extent.day == b.extent.day) {
            let day = of_day[0].extent.day;
            lines.extend(of_day.iter().zip(1..).map(|(block, part)| {
                let (earliest_ms, latest_ms) = block.extent.milliseconds_since_midnight();
                let line = Line {
                    history: FORMAT,
                    simulated,
                    day,
                    part: (part, of_day.len()),
                    day_samples: of_day.iter().map(|it| it.extent.samples as u64).sum(),
                    samples: block.extent.samples,
                    earliest_ms,
                    latest_ms,
                    tags: tags.next().unwrap_or_default(),
                    columns: Vec::new(),
                };
                (*block, line)
            }));
        }
        let store = self.clone();
        Ok(stream::iter(lines).then(move |(block, line)| store.clone().filled(block, line)))
    }

    async fn filled(self, block: Stored, mut line: Line) -> Result<Vec<u8>, Error> {
        let _turn = self.turn(1).await?;
        let mut connection = self.scanner.pool.acquire().await?;
        line.columns = stored::records(&mut connection, block, &Source::of_history()).await?;
        if line.columns.is_empty() {
            return Err(Error::Unavailable("history was changed during its export".into()));
        }
        off_the_runtime(move || {
            if line.columns.iter().any(|it| it.checksum != Some(it.checksum_in(block.extent))) {
                return Err(block.damage());
            }
            line.columns.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            let mut json = serde_json::to_vec(&line).expect("a line is always JSON");
            json.push(b'\n');
            Ok(json)
        })
        .await
    }
}
