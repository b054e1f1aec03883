//! Answers a [`Draw`] from the rows that each shard gives.

use ttft_question::{Draw, Drawn, Lots, off_the_runtime};

use super::Shards;
use super::schema::Tables;
use super::sql::{BETWEEN_VALUES, dimensions, list, selected, value};
use crate::Error;
use crate::classes::EndingCode;

/// The time, the ending's code, the fold, the numbers, and the dimensions' values as one text.
type Row = (i64, u32, u8, Vec<f64>, String);

impl Shards {
    pub async fn draw(&self, draw: &Draw, memory: usize) -> Result<Drawn, Error> {
        let sql = |Tables { samples, .. }: &Tables| {
            format!(
                "SELECT time, toUInt8(1 + {ending}), fold, [{numbers}], {texts} FROM {samples}
                 WHERE {selected} AND time * {stride} % {all} < {lots}",
                ending = EndingCode::sql("(hidden = 1)", ">= 0"),
                numbers = list(draw.numbers.iter().copied().map(value)),
                texts = dimensions(&draw.dimensions),
                selected = selected(&draw.selection),
                stride = Lots::STRIDE,
                all = Lots::ALL.0,
                lots = draw.lots.0,
            )
        };
        let drawn = self.fold(sql, memory, Drawn::empty(draw), add).await?;
        Ok(off_the_runtime(|| drawn.sorted()).await)
    }
}

fn add(drawn: &mut Drawn, (time, ending, fold, numbers, texts): Row) {
    drawn.times.push(time);
    drawn.endings.push(EndingCode(ending).ending());
    drawn.folds.push(fold);
    for (column, number) in drawn.numbers.iter_mut().zip(numbers) {
        column.push(if number < 0.0 { f32::NAN } else { number as f32 });
    }
    for (column, text) in drawn.dimensions.iter_mut().zip(texts.split(BETWEEN_VALUES)) {
        column.push(Some(text).filter(|text| !text.is_empty()));
    }
}
