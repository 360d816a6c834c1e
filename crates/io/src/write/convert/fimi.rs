//! A data set as FIMI, with SPMF's additions for names and integer times.

use std::io::{self, Write};

use basketry_model::{Dataset, Moment};

use super::rows::{time_of, write_cells};

pub(super) fn write(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let catalog = data.catalog();
    let names = || catalog.ids().map(|item| catalog.name(item));
    // `007` is not `7`, as other programs would think.
    let plain = |name: &str| name.parse().ok().filter(|number: &usize| number.to_string() == name);
    let numbers: Vec<usize> = match names().map(plain).collect() {
        Some(numbers) => numbers,
        None => {
            writeln!(out, "@CONVERTED_FROM_TEXT")?;
            (1..)
                .zip(names())
                .try_for_each(|(number, name)| writeln!(out, "@ITEM={number}={name}"))?;
            (1..=catalog.len()).collect()
        }
    };
    let words: Vec<_> = numbers.iter().map(usize::to_string).collect();
    let mut sorted = Vec::new();
    for (row, items) in data.transactions().iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        // SPMF's miners need the numbers in order.
        items.clone_into(&mut sorted);
        sorted.sort_unstable_by_key(|item| numbers[item.index()]);
        write_cells(sorted.iter().map(|item| &words[item.index()]), b" ", out)?;
        match time_of(data, row) {
            Some(Moment::Integer(time)) => writeln!(out, "|{time}")?,
            _ => writeln!(out)?,
        }
    }
    Ok(())
}
