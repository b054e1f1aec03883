use serde_json::Value;
use ttft_sample::{Field, Flag, Label, Number, Sample};

use crate::cell::spreadsheet_safe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
}

/// Each row of a simulated site has this field, set to true, so that no part of the file passes for real.
const SIMULATED: &str = "simulated";

/// These follow all the other columns of CSV, so that programs which count columns go on working.
/// A new field goes at the end.
const APPENDED: [Field; 18] = [
    Field::Label(Label::Transport),
    Field::Label(Label::FoundBy),
    Field::Label(Label::ErrorKind),
    Field::Label(Label::Status),
    Field::Label(Label::Finish),
    Field::Number(Number::FinalAnswerMs),
    Field::Number(Number::SilenceMs),
    Field::Number(Number::ReasoningMs),
    Field::Number(Number::ToolMs),
    Field::Number(Number::ToolCalls),
    Field::Number(Number::ContextTokens),
    Field::Number(Number::PreviousWaitMs),
    Field::Label(Label::LeftDuring),
    Field::Label(Label::SlowestTool),
    Field::Label(Label::RequestedModel),
    Field::Label(Label::PreviousModel),
    Field::Flag(Flag::Inferred),
    Field::Timeline,
];

#[derive(Clone, Copy)]
enum Column {
    Id,
    Time,
    Field(Field),
    Simulated,
}

impl Format {
    /// What comes before the first sample.
    pub fn header(self, simulated: bool) -> Vec<u8> {
        match self {
            Self::Csv => csv_lines([Column::all(simulated).into_iter().map(Column::name)]),
            Self::JsonLines => Vec::new(),
        }
    }

    pub fn rows(self, samples: &[Sample], simulated: bool) -> Vec<u8> {
        match self {
            Self::Csv => {
                let columns = Column::all(simulated);
                csv_lines(
                    samples.iter().map(|sample| columns.iter().map(|column| column.cell(sample))),
                )
            }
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

impl Column {
    fn all(simulated: bool) -> Vec<Self> {
        ([Self::Id, Self::Time].into_iter())
            .chain(Field::all().filter(|field| !APPENDED.contains(field)).map(Self::Field))
            .chain(simulated.then_some(Self::Simulated))
            .chain(APPENDED.map(Self::Field))
            .collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Time => "time",
            Self::Field(field) => field.name(),
            Self::Simulated => SIMULATED,
        }
    }

    fn cell(self, sample: &Sample) -> String {
        match self {
            Self::Id => sample.id.to_string(),
            Self::Time => format!("{:.3}", sample.time),
            Self::Field(field) => match sample.get(field) {
                Value::Null => String::new(),
                Value::String(text) => spreadsheet_safe(&text),
                json @ (Value::Object(_) | Value::Array(_)) => spreadsheet_safe(&json.to_string()),
                other => other.to_string(),
            },
            Self::Simulated => true.to_string(),
        }
    }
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
