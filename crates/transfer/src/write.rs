use serde_json::Value;
use ttft_sample::{Field, Sample};

use crate::cell::spreadsheet_safe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
}

/// Each row of a simulated site has this field, set to true, so that no part of the file passes for real.
const SIMULATED: &str = "simulated";

impl Format {
    /// What comes before the first sample.
    pub fn header(self, simulated: bool) -> Vec<u8> {
        let names = ["id", "time"].into_iter().chain(Field::all().map(Field::name));
        match self {
            Self::Csv => csv_lines([names.chain(simulated.then_some(SIMULATED))]),
            Self::JsonLines => Vec::new(),
        }
    }

    pub fn rows(self, samples: &[Sample], simulated: bool) -> Vec<u8> {
        let marked_cells = |sample| cells(sample).chain(simulated.then(|| true.to_string()));
        match self {
            Self::Csv => csv_lines(samples.iter().map(marked_cells)),
            Self::JsonLines => samples.iter().fold(Vec::new(), |mut out, sample| {
                serde_json::to_writer(&mut out, sample).expect("a sample is always JSON");
                if simulated {
                    out.pop();
                    out.extend(format!(r#","{SIMULATED}":true}}"#).bytes());
                }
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
