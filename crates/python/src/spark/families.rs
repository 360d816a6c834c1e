//! Itemsets on their way to the driver. A family is one record, however many members it has.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry::miners::Stopped;
use basketry::model::{Family, Flow, Interval, Lengths, Period, Row, Sink};
use serde::{Deserialize, Serialize};

use super::wire;

/// The least that the driver can fetch at once is one page of about this size.
const PAGE_BYTES: usize = 32 << 10;

#[derive(Serialize, Deserialize)]
struct Record {
    core: Vec<u32>,
    optional: Vec<u32>,
    /// The least length, and how far the greatest is below any, which mostly takes one byte.
    lengths: (usize, usize),
    count: u64,
    /// Its granules, its transactions, and the count over all the data.
    period: Option<([u32; 2], u64, u64)>,
}

/// A sink that writes records on pages, and stops the run once it has more than `most` itemsets.
pub(super) struct Pages {
    pages: Vec<Vec<u8>>,
    itemsets: Arc<AtomicU64>,
    most: u64,
}

impl Pages {
    pub(super) fn new(most: u64) -> Self {
        Self { pages: Vec::new(), itemsets: Arc::default(), most }
    }

    /// The number of itemsets, and the pages unless those are too many.
    pub(super) fn finish(self) -> (u64, Vec<Vec<u8>>) {
        let itemsets = self.itemsets.load(Relaxed);
        (itemsets, if itemsets > self.most { Vec::new() } else { self.pages })
    }
}

impl Sink for Pages {
    fn fork(&self) -> Self {
        Self { pages: Vec::new(), itemsets: self.itemsets.clone(), most: self.most }
    }

    fn push(&mut self, &Row { left, count, period, .. }: &Row<'_>) -> Flow {
        self.push_family(&Family {
            core: left,
            optional: &[],
            lengths: Lengths::ANY,
            count,
            period,
        })
    }

    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        let size = family.size();
        let before = self.itemsets.update(Relaxed, Relaxed, |sum| sum.saturating_add(size));
        if before.saturating_add(size) > self.most {
            return Flow::Break(());
        }
        let period = |Period { interval, transactions, overall_count }| {
            ([interval.start.0, interval.end.0], transactions, overall_count as u64)
        };
        let record = Record {
            core: wire::numbers(family.core),
            optional: wire::numbers(family.optional),
            lengths: (family.lengths.min(), usize::MAX - family.lengths.max()),
            count: family.count as u64,
            period: family.period.map(period),
        };
        match self.pages.last_mut().filter(|page| page.len() < PAGE_BYTES) {
            Some(page) => wire::append(&record, page),
            None => self.pages.push(wire::encode(&record)),
        }
        Flow::Continue(())
    }

    fn merge(&mut self, other: Self) {
        self.pages.extend(other.pages);
    }
}

/// Pushes the families of one page into `sink`.
pub(super) fn replay(mut page: &[u8], sink: &mut impl Sink) -> Result<(), Stopped> {
    while !page.is_empty() {
        let Record { core, optional, lengths, count, period } = wire::take(&mut page)?;
        let family = Family {
            core: &wire::items(&core),
            optional: &wire::items(&optional),
            lengths: Lengths::new(Some(lengths.0), Some(usize::MAX - lengths.1)),
            count: count as f64,
            period: period.map(|([start, end], transactions, overall)| Period {
                interval: Interval::new(start, end),
                transactions,
                overall_count: overall as f64,
            }),
        };
        if sink.push_family(&family).is_break() {
            return Err(Stopped::BySink);
        }
    }
    Ok(())
}
