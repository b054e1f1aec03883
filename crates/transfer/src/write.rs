use serde_json::Value;
use ttft_sample::{Field, Sample};

use crate::cell::spreadsheet_safe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
}

impl Format {
    /// What comes before the first sample.
    pub fn header(self) -> Vec<u8> {
        match self {
            Self::Csv => {
                csv_lines([["id", "time"].into_iter().chain(Field::all().map(Field::name))])
            }
            Self::JsonLines => Vec::new(),
        }
    }

    pub fn rows(self, samples: &[Sample]) -> Vec<u8> {
        match self {
            Self::Csv => csv_lines(samples.iter().map(cells)),
            Self::JsonLines => samples.iter().fold(Vec::new(), |mut out, sample| {
                serde_json::to_writer(&mut out, sample).expect("a sample is always JSON");
                out.push(b'\n');
                out
            }),
        }
    }
}

fn cells(sample: &Sample) -> impl Iterator<Item = String> {
    let fields = Field::all().map(|field| match sample.get(field) {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_safe(&text),
        tags @ Value::Object(_) => spreadsheet_safe(&tags.to_string()),
        other => other.to_string(),
    });
    [sample.id.to_string(), format!("{:.3}", sample.time)].into_iter().chain(fields)
}

fn csv_lines(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<[u8]>>>,
) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows are equally long, and memory is writable");
    }
    writer.into_inner().expect("memory is writable")
}
