//! Results as a table, JSON or CSV.

use std::io::{self, Write};

use anyhow::Result;
use comfy_table::{CellAlignment, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use ttft_transfer::spreadsheet_safe;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

/// One row of a [`Table`], from values of any types.
macro_rules! cells {
    ($($value:expr),+ $(,)?) => { [$(serde_json::json!($value)),+] };
}
pub(crate) use cells;

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [Value; N]>,
    ) -> Self {
        Self {
            header: header.map(String::from).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    pub fn for_terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(&self.header);
        table.add_rows(self.rows.iter().map(|row| {
            row.iter().map(|cell| if cell.is_null() { "-".into() } else { printable(&text(cell)) })
        }));
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            // Text in the first column is a name, even if it looks like a number.
            let is_figure = |cell: &Value| match cell {
                Value::String(text) => {
                    at > 0 && (text == "?" || text.trim_matches(['<', '%']).parse::<f64>().is_ok())
                }
                other => other.is_number() || other.is_null(),
            };
            if self.rows.iter().all(|row| is_figure(&row[at])) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }

    /// The first row, with one column on each line.
    pub fn down_the_page(&self) -> String {
        let lines = self
            .header
            .iter()
            .zip(&self.rows[0])
            .map(|(name, cell)| cells![name, Some(text(cell)).filter(|text| !text.is_empty())]);
        Self::new(["setting", "value"], lines).for_terminal()
    }

    /// With a last column that says whether the answer is of a simulated site.
    pub fn marked(mut self, simulated: bool) -> Self {
        self.header.push("simulated".into());
        self.rows.iter_mut().for_each(|row| row.push(simulated.into()));
        self
    }

    fn for_spreadsheet(&self) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(&self.header)?;
        for row in &self.rows {
            csv.write_record(row.iter().map(|cell| {
                if cell.is_number() { text(cell) } else { spreadsheet_safe(&text(cell)) }
            }))?;
        }
        Ok(csv.into_inner()?)
    }
}

impl Output {
    pub fn print(&self, json: &Value, table: &Table) -> Result<()> {
        self.print_as(json, table, &table.for_terminal())
    }

    /// With `prose` in place of the table on a terminal.
    pub fn print_as(&self, json: &Value, table: &Table, prose: &str) -> Result<()> {
        let written = match self.format {
            Format::Table => writeln!(io::stdout(), "{prose}"),
            Format::Json => writeln!(io::stdout(), "{json:#}"),
            Format::Csv => io::stdout().write_all(&table.for_spreadsheet()?),
        };
        match written {
            // A reader that has left, such as `head`, must not turn a failed check into success.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}

pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(text).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Adds the fields of one JSON object to another.
pub fn merge(object: &mut Value, more: Value) {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}

pub fn site_title(site: &str, simulated: bool) -> String {
    format!("{site}{}", if simulated { " (simulated)" } else { "" })
}

/// Text from samples must not move the cursor or turn the line around.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        "\u{fffd}",
    )
}

/// Drawn on standard error, and only if that is a terminal.
pub fn byte_progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes}, {bytes_per_sec} {msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_line_up_on_the_right_and_names_on_the_left() {
        let table = Table::new(["name", "good"], [cells!["1.4", "100.0%"], cells!["1.15", "0.0%"]]);
        assert_eq!(table.for_terminal(), "name    good\n1.4   100.0%\n1.15    0.0%");
    }

    #[test]
    fn every_row_of_a_simulated_site_says_so() {
        let table = Table::new(["n"], [cells![1]]).marked(true);
        assert_eq!(table.for_spreadsheet().unwrap(), b"n,simulated\n1,true\n");
    }
}
