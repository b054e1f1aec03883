//! Samples to and from files: CSV and JSON Lines.

mod cell;
mod columns;
mod csv_file;
mod lines;
mod number;
mod time;
mod write;

use std::io::{self, BufRead, BufReader, Read};

pub use cell::spreadsheet_safe;
pub use columns::UnknownColumns;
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
    #[error(
        "the column {0:?} looks like {1}, but its unit is not milliseconds or is not given; rename it or remove it"
    )]
    UnclearUnit(String, &'static str),
    #[error("this is {0}")]
    OtherKind(&'static str),
    #[error("{0}")]
    Io(#[from] io::Error),
}

pub type Rows<'a> = Box<dyn Iterator<Item = Result<Row, ReadError>> + 'a>;

/// What other files start with, and what to do about them.
const OTHER_KINDS: [(&[u8], &str); 4] = [
    (b"\x1f\x8b", "a gzip file; unpack it first, as in `gunzip -c FILE | ttft import`"),
    (b"PK\x03\x04", "a ZIP archive or a workbook; unpack it, or save the sheet as CSV"),
    (
        b"\x28\xb5\x2f\xfd",
        "a Zstandard file; unpack it first, or if it is a backup use `ttft restore`",
    ),
    (b"PAR1", "a Parquet file; save it as CSV or JSON Lines"),
];
const JSON_ARRAY: &str =
    "a JSON array; give one sample on each line, as in `jq -c '.[]' FILE | ttft import`";

/// Reads either format, in constant memory. A file that starts with `{` is JSON Lines.
pub fn read<'a>(
    mut file: impl Read + 'a,
    spelling: Spelling,
    unknown: &'a mut UnknownColumns,
) -> Result<Rows<'a>, ReadError> {
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start)?;
    if let Some((_, kind)) = OTHER_KINDS.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(ReadError::OtherKind(kind));
    }
    // Without spaces, a byte order mark and the zeros of UTF-16.
    let mut marks = start.iter().filter(|byte| byte.is_ascii_graphic());
    if matches!((marks.next(), marks.next()), (Some(b'['), Some(b'{' | b']'))) {
        return Err(ReadError::OtherKind(JSON_ARRAY));
    }
    let file = io::Cursor::new(start).chain(file);
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    let mut lines = lines::Lines::new(BufReader::new(text));
    match lines.next_filled()? {
        None => Ok(Box::new(std::iter::empty())),
        Some(first) if first.trim_ascii_start().starts_with(b"{") => {
            Ok(json_rows(first, lines, spelling, unknown))
        }
        Some(first) => csv_file::rows(first, lines, spelling, unknown),
    }
}

fn json_rows<'a>(
    first: Vec<u8>,
    mut lines: lines::Lines<impl BufRead + 'a>,
    spelling: Spelling,
    unknown: &'a mut UnknownColumns,
) -> Rows<'a> {
    let mut first = Some(first);
    Box::new(std::iter::from_fn(move || {
        let line = first.take().map(Ok).or_else(|| lines.next_filled().transpose())?;
        let row = line.map(|line| {
            let sample = as_text(&line).and_then(|json| {
                let note_unknown = &mut |name: &str| unknown.note(name, name);
                Sample::from_export(json, note_unknown, |time| {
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
