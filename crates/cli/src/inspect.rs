//! `basketry inspect`: how the input was read, and what is in it.

use std::io::Write;

use basketry::io::write_inspection;

use crate::destination::replace;
use crate::failure::Failure;
use crate::messages::{Messages, harmless};
use crate::source::Source;

pub(crate) fn run(source: &Source, messages: &Messages) -> Result<(), Failure> {
    let (loaded, no_times) = source.read_all(messages)?;
    replace(None, |output| {
        writeln!(output, "Input: {}", harmless(&loaded.reading))?;
        no_times.iter().try_for_each(|why| writeln!(output, "Times: {}", harmless(why)))?;
        write_inspection(&loaded.dataset, output)
    })
}
