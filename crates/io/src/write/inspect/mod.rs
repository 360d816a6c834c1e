//! A description of a data set, for someone who is about to mine it.

mod oddities;

use std::cmp::Reverse;
use std::io::{self, Write};

use basketry_model::{Clock, Dataset, ItemId, MeasureKind, Numeric, Time};
use textwrap::core::display_width;

use super::cells::{self, counted, printable};

/// The most rows in a list of items or of numbers.
const MOST_LISTED: usize = 10;
const DAY: i64 = 24 * 60 * 60;

/// Writes the sizes of `data`, its commonest items, its times and numbers, and whatever is odd
/// about it, and flushes `out`.
///
/// # Errors
///
/// Those of `out`.
pub fn write_inspection(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let census = Census::of(data);
    writeln!(out, "Transactions: {}", whole(data.transactions().len()))?;
    if let (Some(&shortest), Some(&longest)) = (census.lengths.first(), census.lengths.last())
        && !data.is_table()
    {
        let occurrences = data.transactions().occurrences();
        writeln!(
            out,
            "Items: {} distinct, {} in all",
            whole(census.items.len()),
            whole(occurrences)
        )?;
        let mean = occurrences as f64 / census.lengths.len() as f64;
        let [median, high] = [0.5, 0.99].map(|share| whole(census.length_at(share)));
        let [shortest, longest] = [shortest, longest].map(whole);
        writeln!(
            out,
            "Basket length: {shortest} to {longest}, mean {mean:.1}, median {median}, 99% up to {high}"
        )?;
    }
    if let (Some(&first), Some(&last)) = (census.times().first(), census.times().last()) {
        let [first, last] = [first, last].map(|time| census.moment(time));
        let unit = if census.has_dates() { "day" } else { "distinct time" };
        let busy = counted(census.busy_steps().len(), unit);
        writeln!(out, "Times: {first} to {last}, {busy} with transactions")?;
    }
    let commonest = census.items.iter().map(|&(item, count)| {
        [printable(data.catalog().name(item)), whole(count), census.share(count)]
    });
    write_list(["Commonest items", "count", "support"], commonest, out)?;
    let numbers = data.numbers().iter().map(|it| spread(it, data.transactions().len()));
    write_list(["Numbers", "least", "median", "greatest", "missing"], numbers, out)?;

    let oddities = oddities::find(&census);
    if !oddities.is_empty() {
        writeln!(out, "\nWorth knowing")?;
    }
    oddities.iter().try_for_each(|oddity| writeln!(out, "- {oddity}"))?;
    out.flush()
}

/// The counts that the description rests on.
struct Census<'a> {
    data: &'a Dataset,
    /// The items that occur, with their counts, the commonest first.
    items: Vec<(ItemId, usize)>,
    /// The transactions' lengths, ascending.
    lengths: Vec<usize>,
}

impl<'a> Census<'a> {
    fn of(data: &'a Dataset) -> Self {
        let mut items: Vec<_> = data.catalog().ids().map(|item| (item, 0)).collect();
        data.transactions().iter().flatten().for_each(|item| items[item.index()].1 += 1);
        items.retain(|&(_, count)| count > 0);
        items.sort_by_key(|&(_, count)| Reverse(count));
        let mut lengths: Vec<_> = data.transactions().iter().map(<[_]>::len).collect();
        lengths.sort_unstable();
        Self { data, items, lengths }
    }

    /// The length that this share of the transactions do not exceed.
    fn length_at(&self, share: f64) -> usize {
        let rank = (self.lengths.len() as f64 * share).ceil() as usize;
        self.lengths.get(rank.saturating_sub(1)).copied().unwrap_or(0)
    }

    fn share(&self, count: usize) -> String {
        cells::numbers(&[count as f64 / self.lengths.len() as f64], MeasureKind::Share).concat()
    }

    fn times(&self) -> &[Time] {
        self.data.times().map_or(&[], |times| &times.values)
    }

    fn has_dates(&self) -> bool {
        self.data.times().is_some_and(|times| times.clock == Clock::Civil)
    }

    /// The first instant of each day, or each integer time, that has transactions.
    fn busy_steps(&self) -> Vec<Time> {
        let step = if self.has_dates() { DAY } else { 1 };
        let starts = self.times().iter().map(|time| Time(time.0 - time.0.rem_euclid(step)));
        let mut starts: Vec<_> = starts.collect();
        starts.dedup();
        starts
    }

    fn moment(&self, time: Time) -> String {
        if self.has_dates() { time.to_civil().date().to_string() } else { time.0.to_string() }
    }
}

fn spread(numeric: &Numeric, transactions: usize) -> [String; 5] {
    let mut values = numeric.values.values().to_vec();
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().saturating_sub(1);
    let [least, median, greatest] = [0, last / 2, last].map(|place| {
        values.get(place).map_or("-".to_owned(), |it| cells::grouped(&it.to_string()))
    });
    [printable(&numeric.name), least, median, greatest, whole(transactions - values.len())]
}

/// The first of `rows`, each a name and then numbers, in aligned columns.
fn write_list<const N: usize>(
    headings: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    out: &mut impl Write,
) -> io::Result<()> {
    let length = rows.len();
    if length == 0 {
        return Ok(());
    }
    let lines: Vec<_> =
        [headings.map(str::to_owned)].into_iter().chain(rows.take(MOST_LISTED)).collect();
    let width = |column: usize| lines.iter().map(|line| display_width(&line[column])).max();
    writeln!(out)?;
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            let padding = " ".repeat(width(column).unwrap_or(0) - display_width(cell));
            match column {
                0 => write!(out, "{cell}{padding}")?,
                _ => write!(out, "  {padding}{cell}")?,
            }
        }
        writeln!(out)?;
    }
    if length > MOST_LISTED {
        writeln!(out, "… and {} more", whole(length - MOST_LISTED))?;
    }
    Ok(())
}

fn whole(number: usize) -> String {
    cells::grouped(&number.to_string())
}
