//! Writes collected rows as JSON or CSV.

use std::borrow::Cow;
use std::collections::HashSet;

use agentic_tabs_engine::text;
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
    #[default]
    Json,
    Csv,
}

impl Format {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Csv => "csv",
        }
    }
}

pub(super) struct Table {
    /// Empty if the page names none. Otherwise they differ, and cover the widest row.
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(super) fn new(mut columns: Vec<String>, mut rows: Vec<Vec<String>>) -> Self {
        for cell in rows.iter_mut().flatten().chain(&mut columns) {
            *cell = text::printable(cell);
        }
        if !columns.is_empty() {
            let width = rows.iter().map(Vec::len).fold(columns.len(), usize::max);
            columns.resize(width, String::new());
        }
        let mut taken = HashSet::new();
        for (number, name) in (1..).zip(&mut columns) {
            if name.is_empty() {
                *name = format!("Column {number}");
            }
            while !taken.insert(name.clone()) {
                *name = format!("{name} {number}");
            }
        }
        Self { columns, rows }
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The first `count` rows.
    pub(super) fn write(&self, format: Format, count: usize) -> Result<String, Fault> {
        let rows = &self.rows[..count.min(self.rows.len())];
        match format {
            Format::Json => Ok(self.json(rows)),
            Format::Csv => self.csv(rows).map_err(|error| {
                ErrorCode::CommandFailed.fault(format!("The CSV could not be made: {error}."))
            }),
        }
    }

    /// One row a line: an object if the columns have names, else an array.
    fn json(&self, rows: &[Vec<String>]) -> String {
        let line = |row: &Vec<String>| {
            let cells = row.iter().cloned();
            let value: Value = match self.columns.is_empty() {
                true => cells.collect(),
                false => self.columns.iter().cloned().zip(cells).collect(),
            };
            value.to_string()
        };
        format!("[{}]\n", rows.iter().map(line).collect::<Vec<_>>().join(",\n"))
    }

    fn csv(&self, rows: &[Vec<String>]) -> csv::Result<String> {
        let width = rows.iter().map(Vec::len).fold(self.columns.len(), usize::max);
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        let header = (!self.columns.is_empty()).then_some(&self.columns);
        for row in header.into_iter().chain(rows) {
            let cell = |at| as_text(row.get(at).map_or("", String::as_str)).into_owned();
            writer.write_record((0..width).map(cell))?;
        }
        writer.flush()?;
        drop(writer);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_figure = |c: char| c.is_ascii_digit() || c == '.';
    let is_negative_number =
        cell.strip_prefix('-').is_some_and(|rest| !rest.is_empty() && rest.chars().all(is_figure));
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    match cell.trim_start().starts_with(signs) && !is_negative_number {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: Format, columns: &[&str], rows: &[&[&str]]) -> String {
        let owned = |cells: &[&str]| cells.iter().map(|cell| (*cell).to_owned()).collect();
        let table = Table::new(owned(columns), rows.iter().map(|row| owned(row)).collect());
        table.write(format, usize::MAX).unwrap()
    }

    #[test]
    fn no_cell_is_lost_to_a_missing_or_repeated_name() {
        assert_eq!(
            written(Format::Json, &["Sum", "Sum"], &[&["1", "2", "3"]]),
            "[{\"Sum\":\"1\",\"Sum 2\":\"2\",\"Column 3\":\"3\"}]\n"
        );
        assert_eq!(written(Format::Json, &[], &[&["a"], &["b"]]), "[[\"a\"],\n[\"b\"]]\n");
    }

    #[test]
    fn no_cell_of_a_csv_is_a_formula() {
        assert_eq!(
            written(Format::Csv, &["=A", "B"], &[&["-2+3", "-2.5"], &["@x, \"y\""]]),
            "'=A,B\n'-2+3,-2.5\n\"'@x, \"\"y\"\"\",\n"
        );
    }
}
