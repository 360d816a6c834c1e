//! Results as one HTML page that needs no network: a table to search and sort, and plots.
//!
//! ```
//! use basketry_model::{Column, Dataset, Field, Results, Row, Rows, Schema, Sink};
//! use basketry_report::Report;
//!
//! let data = Dataset::from_baskets([["jam"], ["jam"]]);
//! let mut rows = Rows::default();
//! let _ = rows.push(&Row::itemset(data.transactions().get(0), 2.0, None));
//! let columns = vec![Column { name: "items", field: Field::Left }];
//! let catalog = data.catalog().clone();
//! let schema = Schema { catalog, transactions: 2, axis: None, weights: None, columns };
//!
//! let mut page = Vec::new();
//! Report::default().titled("Pantry").write(&Results::new(schema, rows, vec![0]), &mut page)?;
//! assert!(String::from_utf8(page)?.contains(r#""names":["jam"]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate gathers the data. The scripts in `assets/` draw it, as plain SVG.

mod histories;
mod page;
mod payload;

use std::io::{self, Write};

use basketry_model::{Dataset, Results, Timeline};

use crate::histories::Histories;

/// What a page says beyond its rows. It borrows nothing, so it can outlive the data.
#[derive(Clone, Debug, Default)]
pub struct Report {
    title: Option<String>,
    facts: Vec<[String; 2]>,
    order: Option<payload::Order>,
    histories: Option<Histories>,
}

impl Report {
    /// The most rows that a page holds. It says so when there were more.
    pub const MAX_ROWS: usize = 100_000;

    /// Names the data, as by its file's name.
    pub fn titled(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Adds a line to the summary of data and settings.
    pub fn with_fact(mut self, label: &str, text: impl ToString) -> Self {
        self.facts.push([label.to_owned(), text.to_string()]);
        self
    }

    /// Says which measure the results are sorted by.
    pub fn sorted_by(mut self, measure: &'static str, ascending: bool) -> Self {
        self.order = Some(payload::Order { measure, ascending });
        self
    }

    /// Counts the first results over time, so that the page can plot their support.
    /// `timeline` places the transactions of `data`, which the results came from.
    pub fn with_histories(
        mut self,
        results: &Results,
        data: &Dataset,
        timeline: &Timeline,
    ) -> Self {
        self.histories = Some(Histories::count(results, data, timeline));
        self
    }

    /// Writes the page, and flushes `out`. The same results give the same bytes.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, results: &Results, out: &mut impl Write) -> io::Result<()> {
        page::write(&serde_json::to_string(&payload::Payload::new(self, results))?, out)?;
        out.flush()
    }
}
