//! CSV as ttft writes it, and as a spreadsheet saves it again.

use std::io::BufRead;

use csv_core::ReadFieldResult;
use serde_json::Value;
use ttft_sample::{Field, Invalid, Label, Sample, Unit};

use crate::columns::{UnknownColumns, duration_meant_by, field_name};
use crate::lines::Lines;
use crate::number::{DecimalMark, read_number};
use crate::{ReadError, Row, Rows, Spelling, as_text, cell, read_time};

/// Room for a title, notes and Excel's `sep=` line.
const LINES_BEFORE_HEADER: u64 = 20;

pub fn rows<'a>(
    first: Vec<u8>,
    mut lines: Lines<impl BufRead + 'a>,
    spelling: Spelling,
    unknown: &mut UnknownColumns,
) -> Result<Rows<'a>, ReadError> {
    let mut candidate = first;
    let mut table = loop {
        if let Some(table) = Table::with_header(&candidate, spelling)? {
            break table;
        }
        let next = lines.next_filled()?.filter(|_| lines.number <= LINES_BEFORE_HEADER);
        candidate = next.ok_or(ReadError::NoHeader(LINES_BEFORE_HEADER))?;
    };
    table.header.iter().for_each(|heading| unknown.note(heading, &field_name(heading)));
    Ok(Box::new(std::iter::from_fn(move || {
        loop {
            let line = match lines.next_filled() {
                Ok(line) => line?,
                Err(error) => return Some(Err(error.into())),
            };
            if let Some(sample) = table.sample(&line).transpose() {
                return Some(Ok(Row { line: lines.number, sample }));
            }
        }
    })))
}

struct Table {
    splitter: csv_core::Reader,
    header: Vec<String>,
    id: usize,
    time: usize,
    fields: Vec<(usize, Field)>,
    spelling: Spelling,
    /// Spreadsheets use semicolons where the comma is the decimal mark.
    likely_mark: DecimalMark,
}

impl Table {
    fn with_header(line: &[u8], spelling: Spelling) -> Result<Option<Self>, ReadError> {
        for delimiter in *b",;\t|" {
            let mut splitter = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
            let header = split(&mut splitter, &String::from_utf8_lossy(line));
            let names: Vec<_> = header.iter().map(|name| field_name(name)).collect();
            let column = |wanted: &str| names.iter().position(|name| name == wanted);
            let (Some(id), Some(time), Some(_)) =
                (column("id"), column("time"), column(Label::Outcome.name()))
            else {
                continue;
            };
            let mut known = ["id", "time"].into_iter().chain(Field::all().map(Field::name));
            if let Some(repeated) =
                known.find(|known| names.iter().filter(|name| name == known).count() > 1)
            {
                return Err(ReadError::RepeatedColumn(repeated));
            }
            // Stored without it, the rows' ids would keep the mended file out.
            for (heading, name) in header.iter().zip(&names) {
                if let Some(meant) =
                    duration_meant_by(name).filter(|it| column(it.name()).is_none())
                {
                    return Err(ReadError::UnclearUnit(heading.clone(), meant.name()));
                }
            }
            let fields =
                Field::all().filter_map(|field| Some((column(field.name())?, field))).collect();
            let likely_mark =
                if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
            return Ok(Some(Self { splitter, header, id, time, fields, spelling, likely_mark }));
        }
        Ok(None)
    }

    /// `None` for a row of empty cells, or the header again where files were joined.
    fn sample(&mut self, line: &[u8]) -> Result<Option<Sample>, Invalid> {
        // Otherwise the first half of such a row would be stored, and its id would block the mended one.
        if line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
            return Err(Invalid("a quote is not closed; no cell may hold a line break".into()));
        }
        let cells = split(&mut self.splitter, as_text(line)?);
        if cells.iter().all(String::is_empty) || cells == self.header {
            return Ok(None);
        }
        if cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            return Err(Invalid(format!(
                "the row has {} cells, and the header {}",
                cells.len(),
                self.header.len()
            )));
        }
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let mut sample = Sample::new(
            cell(self.id).parse()?,
            read_time("time", cell(self.time), self.spelling.date_order)?,
        );
        for &(column, field) in self.fields.iter().filter(|(column, _)| !cell(*column).is_empty()) {
            sample.set(
                field,
                self.value(field, cell(column))
                    .map_err(|problem| Invalid::new(field.name(), problem))?,
            )?;
        }
        sample.complete().map(Some)
    }

    fn value(&self, field: Field, cell: &str) -> Result<Value, String> {
        let plain = || cell.to_lowercase();
        match field {
            // Data frames save a column of whole numbers with gaps as decimals.
            Field::Label(Label::Status) if cell.ends_with(".0") && cell.parse::<f64>().is_ok() => {
                Ok(cell.trim_end_matches(".0").into())
            }
            Field::Label(_) => Ok(cell::original(cell).into()),
            _ if matches!(
                plain().as_str(),
                "na" | "n/a" | "#n/a" | "null" | "none" | "nan" | "-"
            ) =>
            {
                Ok(Value::Null)
            }
            Field::Number(number) => read_number(
                cell,
                number.unit() == Unit::Count,
                self.spelling.decimal_mark,
                self.likely_mark,
            )
            .map(Value::from),
            Field::Flag(_) => match plain().as_str() {
                "true" | "t" | "yes" | "y" | "1" | "wahr" | "vrai" | "verdadero" => Ok(true.into()),
                "false" | "f" | "no" | "n" | "0" | "falsch" | "faux" | "falso" => Ok(false.into()),
                _ => Err(format!("must be true or false, not {cell:?}")),
            },
            Field::Tags => serde_json::from_str(&cell::original(cell))
                .map_err(|_| "must be a JSON object".into()),
            Field::Timeline => serde_json::from_str(&cell::original(cell))
                .map_err(|_| "must be a JSON array".into()),
        }
    }
}

fn split(splitter: &mut csv_core::Reader, line: &str) -> Vec<String> {
    splitter.reset();
    let (mut rest, mut cells) = (line.as_bytes(), Vec::new());
    let (mut cell, mut length) = (vec![0; line.len() + 1], 0);
    loop {
        let (result, read, written) = splitter.read_field(rest, &mut cell[length..]);
        (rest, length) = (&rest[read..], length + written);
        match result {
            ReadFieldResult::Field { .. } => {
                cells.push(
                    String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]).trim().to_owned(),
                );
            }
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
        }
    }
}
