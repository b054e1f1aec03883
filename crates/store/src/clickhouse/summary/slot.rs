//! The SQL for a row's slot: the number of its group, times the number of parts, plus its part.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ttft_question::{Key, Question, Split};

use crate::clickhouse::sql::{BETWEEN_VALUES, dimensions, look_up, text};
use crate::units::millisecond;

pub fn slot(question: &Question, keys: &[Key]) -> String {
    let part = match &question.split {
        Split::None => "0".into(),
        Split::Time(cuts) => cuts_passed(cuts),
        Split::Pages => "fold".into(),
    };
    // A constant cannot be grouped by.
    format!("materialize(toInt64({} * {} + {part}))", group(question, keys), question.split.parts())
}

fn group(question: &Question, keys: &[Key]) -> String {
    let key = dimensions(&question.by);
    let spelled = keys.iter().map(|key| {
        let values = key.iter().map(|value| value.as_deref().unwrap_or_default());
        text(&Vec::from_iter(values).join(BETWEEN_VALUES))
    });
    look_up(&key, spelled.zip(1..), 0)
}

/// Comparing each row with each cut would be slow, and cuts follow the calendar, so they are not even.
/// Time is divided into equal cells instead, which mostly hold one cut or none, and a row is compared
/// only with those of its cell.
fn cuts_passed(cuts: &[Timestamp]) -> String {
    let cuts = Vec::from_iter(cuts.iter().copied().map(millisecond));
    let (Some(first), Some(last)) = (cuts.first(), cuts.last()) else { return "0".into() };
    let width = (last - first) / (2 * cuts.len() as i64) + 1;
    let mut in_cell = BTreeMap::<i64, Vec<i64>>::new();
    cuts.iter().for_each(|cut| in_cell.entry((cut - first) / width).or_default().push(*cut));

    let cell = format!("intDiv(greatest(time - {first}, 0), {width})");
    let cuts_before = (0..=(last - first) / width)
        .map(|cell| (cell, cuts.partition_point(|cut| *cut < first + cell * width) as i64));
    let mut sum = look_up(&cell, cuts_before, cuts.len() as i64);
    for nth in 0..in_cell.values().map(Vec::len).max().unwrap_or_default() {
        let nth_cuts = in_cell.iter().filter_map(|(cell, cuts)| Some((cell, *cuts.get(nth)?)));
        sum += &format!(" + (time >= {})", look_up(&cell, nth_cuts, i64::MAX));
    }
    format!("({sum})")
}
