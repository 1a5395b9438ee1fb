//! Measurements, their targets, and the Markdown table that shows both.

use std::fmt;

use crate::servers::Kind;

/// The columns that can set a target: the three peers, or the one baseline.
const RIVALS: [usize; 3] = [1, 2, 3];
/// With fewer samples the 95th percentile is only the largest one.
const ENOUGH_FOR_P95: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Ms,
    Mib,
    Tokens,
    Count,
}

/// The most that our median may be, mostly as a ratio to the best rival's.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    None,
    Share(u32, u32),
    Times(f64),
    Faster,
    AtMost(f64),
}

pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) unit: Unit,
    pub(crate) target: Target,
    /// For each column, in ascending order. Ours come first.
    samples: [Vec<f64>; Kind::ALL.len()],
}

pub(crate) struct Table {
    pub(crate) columns: Vec<&'static str>,
    pub(crate) rows: Vec<Row>,
}

impl Target {
    pub(crate) fn ratio(self) -> Option<f64> {
        match self {
            Self::Share(parts, whole) => Some(f64::from(parts) / f64::from(whole)),
            Self::Times(times) => Some(times),
            Self::Faster => Some(1.0),
            Self::None | Self::AtMost(_) => None,
        }
    }
}

impl Row {
    pub(crate) fn new(name: &str, unit: Unit, target: Target) -> Self {
        Self { name: name.to_owned(), unit, target, samples: Default::default() }
    }

    pub(crate) fn aiming(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// The same measure beside only some of the peers.
    pub(crate) fn beside(&self, peers: &[Kind], which: &str, target: Target) -> Self {
        let mut row = Self::new(&format!("{}{which}", self.name), self.unit, target);
        for &kind in [Kind::Ours].iter().chain(peers) {
            row.samples[kind as usize].clone_from(&self.samples[kind as usize]);
        }
        row
    }

    pub(crate) fn ours(&self) -> &[f64] {
        &self.samples[0]
    }

    pub(crate) fn add(&mut self, kind: Kind, sample: f64) {
        self.insert(kind as usize, sample);
    }

    pub(crate) fn with(mut self, ours: &[f64], baseline: &[f64]) -> Self {
        ours.iter().for_each(|&sample| self.insert(0, sample));
        baseline.iter().for_each(|&sample| self.insert(1, sample));
        self
    }

    fn insert(&mut self, column: usize, sample: f64) {
        let samples = &mut self.samples[column];
        samples.insert(samples.partition_point(|&other| other < sample), sample);
    }

    pub(crate) fn median(&self, column: usize) -> Option<f64> {
        let samples = &self.samples[column];
        Some(samples.get(samples.len() / 2)?.midpoint(samples[(samples.len() - 1) / 2]))
    }

    pub(crate) fn ratio(&self) -> Option<f64> {
        let best = RIVALS.iter().filter_map(|&column| self.median(column)).reduce(f64::min)?;
        Some(self.median(0)? / best)
    }

    pub(crate) fn is_met(&self) -> Option<bool> {
        Some(match self.target {
            Target::AtMost(most) => self.median(0)? <= most,
            Target::Faster => self.ratio()? < 1.0,
            target => self.ratio()? <= target.ratio()?,
        })
    }

    fn cell(&self, column: usize) -> String {
        let (samples, Some(median)) = (&self.samples[column], self.median(column)) else {
            return String::new();
        };
        let figure = |value: f64| match self.unit {
            Unit::Ms | Unit::Mib if value < 1.0 => format!("{value:.2}"),
            Unit::Ms | Unit::Mib if value < 100.0 => format!("{value:.1}"),
            _ => thousands(value.round() as usize),
        };
        if self.unit != Unit::Ms || samples.len() == 1 {
            return figure(median);
        }
        let label = if samples.len() < ENOUGH_FOR_P95 { "max " } else { "" };
        let p95 = samples[(samples.len() * 95).div_ceil(100) - 1];
        format!("{} ({label}{})", figure(median), figure(p95))
    }

    pub(crate) fn label(&self) -> String {
        let unit = match self.unit {
            Unit::Ms => ", ms",
            Unit::Mib => ", MiB",
            Unit::Tokens => ", tokens",
            Unit::Count => "",
        };
        format!("{}{unit}", self.name)
    }
}

pub(crate) fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        above => format!("{},{:03}", thousands(above), number % 1000),
    }
}

/// A ratio to two or three figures, and as a fraction when it is small.
pub(crate) fn spell_ratio(ratio: f64) -> String {
    match 1.0 / ratio {
        times if times >= 20.0 => format!("1/{times:.0}"),
        times if times >= 2.0 => format!("1/{times:.1}"),
        _ => format!("{ratio:.2}"),
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::None => Ok(()),
            Self::Share(parts, whole) => write!(f, "{parts}/{whole}"),
            Self::Times(times) => write!(f, "{times}"),
            Self::Faster => write!(f, "under 1"),
            Self::AtMost(most) => write!(f, "at most {}", thousands(most as usize)),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        writeln!(f, "| Measure | {} | Ratio | Target | Met |", self.columns.join(" | "))?;
        writeln!(f, "|---|{}---|", "--:|".repeat(self.columns.len() + 2))?;
        for row in &self.rows {
            let cells: Vec<_> = (0..self.columns.len()).map(|column| row.cell(column)).collect();
            let ratio = row.ratio().map(spell_ratio).unwrap_or_default();
            let met = row.is_met().map_or("", |met| if met { "yes" } else { "**missed**" });
            let (label, cells) = (row.label(), cells.join(" | "));
            writeln!(f, "| {label} | {cells} | {ratio} | {} | {met} |", row.target)?;
        }
        writeln!(f)
    }
}
