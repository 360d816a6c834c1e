//! Results as bytes. Sorted results go through [`write()`] or [`write_table`]; results that are
//! written as they are found go through a [`Stream`].

mod cells;
mod convert;
mod encoder;
mod families;
mod format;
mod inspect;
mod legend;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod pmml;
mod spelling;
mod stream;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};

use basketry_model::Results;
use rayon::prelude::*;

pub use cells::{counted, grouped, printable, shell_word};
pub use convert::{Conversion, ConvertError, Target};
use encoder::Encoder;
pub use format::{Format, FormatError};
pub use inspect::write_inspection;
pub use legend::legend;
pub use output::Output;
pub use stream::Stream;
pub use table::write_table;
use text::Text;

/// The rows that one thread formats at a time.
const BLOCK_ROWS: usize = 1024;
const BLOCKS_PER_THREAD: usize = 4;

/// Writes every row of `results`, in order, and flushes `out`.
///
/// # Errors
///
/// Those of `out`, and [`io::ErrorKind::InvalidInput`] for rules or periods in [`Format::Fimi`],
/// for indirect associations in [`Format::Pmml`], for all but rules in [`Format::Bkr`], and for
/// [`Format::Html`].
pub fn write(results: &Results, format: Format, out: &mut (impl Write + Send)) -> io::Result<()> {
    match format {
        Format::Table => write_table(results, results.len(), None, out)?,
        Format::Count => writeln!(out, "{}", results.len())?,
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => {
            let reason =
                "writing Parquet needs the Cargo feature `parquet`, which this build lacks";
            return Err(io::Error::new(io::ErrorKind::Unsupported, reason));
        }
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::write(results, out)?,
        Format::Pmml => pmml::write(results, out)?,
        Format::Bkr => crate::saved_rules::write(results, out)?,
        Format::Html => {
            let reason = "an HTML page needs more than the results: use `Report::write`";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
        }
        Format::Csv | Format::Jsonl | Format::Fimi => {
            write_lines(results, &Encoder::new(results.schema(), format)?, out)?;
        }
    }
    out.flush()
}

/// Formats a batch of blocks in parallel while the batch before it is being written.
fn write_lines(
    results: &Results,
    encoder: &Encoder,
    out: &mut (impl Write + Send),
) -> io::Result<()> {
    out.write_all(encoder.header().as_bytes())?;
    let mut write_batch =
        |batch: &[Text]| batch.iter().try_for_each(|block| out.write_all(block.as_bytes()));

    let blocks = rayon::current_num_threads() * BLOCKS_PER_THREAD;
    let (mut ready, mut next) = (vec![Text::default(); blocks], vec![Text::default(); blocks]);
    for batch_start in (0..results.len()).step_by(blocks * BLOCK_ROWS) {
        let fill = |(number, block): (usize, &mut Text)| {
            // Neighbouring blocks' lengths share a cache line, so each is filled as a local.
            let mut text = std::mem::take(block);
            text.clear();
            let start = results.len().min(batch_start + number * BLOCK_ROWS);
            let positions = start..results.len().min(start + BLOCK_ROWS);
            let offers = results.offers(positions.clone());
            encoder.push_rows(&results.block(positions, &mut Vec::new()), &offers, &mut text);
            *block = text;
        };
        rayon::join(|| write_batch(&ready), || next.par_iter_mut().enumerate().for_each(fill)).0?;
        std::mem::swap(&mut ready, &mut next);
    }
    write_batch(&ready)
}
