//! Samples to and from files: CSV and JSON Lines.

mod cell;
mod csv_file;
mod lines;
mod number;
mod time;
mod write;

use std::io::{self, BufRead, BufReader, Read};

pub use cell::spreadsheet_safe;
pub use number::DecimalMark;
pub use time::{DateOrder, read_time};
use ttft_sample::{Invalid, Sample};
pub use write::Format;

/// Settles what a file leaves ambiguous.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

/// One row of a file. A bad one does not stop the others.
pub struct Row {
    pub line: u64,
    pub sample: Result<Sample, Invalid>,
}

/// A fault that ends the reading.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("no header row with the columns id, time and outcome was found in the first {0} lines")]
    NoHeader(u64),
    #[error("the header has the column {0} twice")]
    RepeatedColumn(&'static str),
    #[error("{0}")]
    Io(#[from] io::Error),
}

pub type Rows<'a> = Box<dyn Iterator<Item = Result<Row, ReadError>> + 'a>;

/// Reads either format, in constant memory. A file that starts with `{` is JSON Lines.
pub fn read<'a>(file: impl Read + 'a, spelling: Spelling) -> Result<Rows<'a>, ReadError> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    let mut lines = lines::Lines::new(BufReader::new(text));
    match lines.next_filled()? {
        None => Ok(Box::new(std::iter::empty())),
        Some(first) if first.trim_ascii_start().starts_with(b"{") => {
            Ok(json_rows(first, lines, spelling))
        }
        Some(first) => csv_file::rows(first, lines, spelling),
    }
}

fn json_rows<'a>(
    first: Vec<u8>,
    mut lines: lines::Lines<impl BufRead + 'a>,
    spelling: Spelling,
) -> Rows<'a> {
    let mut first = Some(first);
    Box::new(std::iter::from_fn(move || {
        let line = first.take().map(Ok).or_else(|| lines.next_filled().transpose())?;
        let row = line.map(|line| {
            let sample = as_text(&line).and_then(|json| {
                Sample::from_export(json, |time| {
                    read_time(
                        "time",
                        &time.as_str().map_or_else(|| time.to_string(), String::from),
                        spelling.date_order,
                    )
                })
            });
            Row { line: lines.number, sample }
        });
        Some(row.map_err(ReadError::from))
    }))
}

fn as_text(bytes: &[u8]) -> Result<&str, Invalid> {
    str::from_utf8(bytes)
        .map_err(|_| Invalid("the text is not UTF-8; save the file as UTF-8".into()))
}
