//! SPMF's additions to FIMI: names in lines such as `@ITEM=1=apple`, and times as in `1 2 3|6`.
//!
//! A file with nothing more than comments is FIMI, which `text` reads faster.

use hashbrown::{HashMap, HashSet};

use super::error::{Excerpt, Problem, ReadError};
use super::pipeline::Source;
use super::plan::{self, Plan, Sample, SampleRow};
use super::records::Records;
use super::text::{LineParser, Text, is_comment, is_numbers};
use super::{Layout, ReadOptions};

const NAMING: &[u8] = b"@ITEM=";

/// Whether a text has names or times. SPMF's other kinds of data are refused.
pub(super) fn is_spmf(text: &Text, options: &ReadOptions) -> Result<bool, Problem> {
    let mut top = text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).take(100);
    if top.any(|line| after(NAMING, line).or(after(b"@CONVERTED_FROM_", line)).is_some()) {
        return Ok(true);
    }
    // Rows of one item, such as `1|6`, are likelier to be two columns.
    let has_several = |row: &[u8]| {
        let items = row.split(|byte| b"|:".contains(byte)).next().unwrap_or_default();
        words(items).nth(1).is_some()
    };
    let has_parts = |mark: u8, parts: usize| {
        let fits = |row: &[u8]| {
            let split = row.split(|&byte| byte == mark);
            split.clone().all(is_numbers) && split.count() == parts
        };
        rows(text).all(fits) && rows(text).any(has_several)
    };
    let is_sequence = |row: &[u8]| row.ends_with(b" -1 -2");
    if options.delimiter.is_some() || options.columns().next().is_some() {
        Ok(false)
    } else if has_parts(b':', 3) {
        Err(Fault::OtherKind("utilities").into())
    } else if rows(text).next().is_some() && rows(text).all(is_sequence) {
        Err(Fault::OtherKind("sequences").into())
    } else {
        Ok(has_parts(b'|', 2))
    }
}

/// The plan for the rows of a text, and the rows.
pub(super) fn open(
    mut text: Text,
    given: &ReadOptions,
    block_size: usize,
) -> Result<(Plan, impl Source + use<>), ReadError> {
    let name = text.name.clone();
    let layout = given.layout.filter(|&layout| layout != Layout::Baskets).map(|_| "--layout");
    if let Some(flag) =
        given.columns().map(|(flag, _)| flag).next().or(layout).or(given.split.map(|_| "--split"))
    {
        return Err(Problem::NotFor(flag, "SPMF").in_file(&name));
    }
    given.refuse_for("SPMF").map_err(|why| why.in_file(&name))?;
    while rows(&text).next().is_none() && text.read_more().map_err(|why| why.in_file(&name))? {}
    let is_timed = rows(&text).next().is_some_and(|row| row.contains(&b'|'));

    let time = Vec::from_iter(is_timed.then(|| "1".to_owned()));
    let options =
        ReadOptions { layout: Some(Layout::Baskets), no_header: true, time, ..given.clone() };
    let sample = Sample::of(vec![SampleRow { cells: vec!["1".to_owned(); 2], lines: 0..1 }]);
    let plan = plan::choose(sample, &name, &options)?.expect("the sample has a row");
    Ok((plan, text.parse_with(Rows { is_timed, ..Rows::default() }, 0, block_size)))
}

/// The first rows of data.
fn rows(text: &Text) -> impl Iterator<Item = &[u8]> {
    text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty() && !is_comment(line))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// What follows a keyword, in any letter case, at the start of `line`.
fn after<'a>(keyword: &[u8], line: &'a [u8]) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// Turns a row into its time, if it has one, and the names of its items. SPMF's converters name
/// an item just before its first use, so names come all through a file.
#[derive(Default)]
struct Rows {
    is_timed: bool,
    /// An item that is used with no name goes by its number.
    names: HashMap<Vec<u8>, Vec<u8>>,
    taken: HashSet<Vec<u8>>,
}

impl LineParser for Rows {
    fn parse(&mut self, line: &[u8], records: &mut Records) -> Result<(), ReadError> {
        let line = line.trim_ascii();
        if let Some(naming) = after(NAMING, line) {
            let mut parts = naming.splitn(2, |&byte| byte == b'=').map(<[u8]>::trim_ascii);
            match (parts.next(), parts.next()) {
                (Some(item @ [_, ..]), Some(name @ [_, ..])) => self.name(item, name)?,
                _ => return Err(Problem::from(Fault::Naming(Excerpt::new(line))).into()),
            }
        } else if !line.is_empty() && !is_comment(line) {
            self.row(line, records)?;
        }
        records.end_row(records.ends.len());
        Ok(())
    }
}

impl Rows {
    fn row(&mut self, line: &[u8], records: &mut Records) -> Result<(), Problem> {
        let mut parts = line.split(|&byte| byte == b'|');
        let (items, time) = (parts.next().unwrap_or_default(), parts.next());
        if !is_numbers(items) || time.is_some() != self.is_timed || parts.next().is_some() {
            let form = if self.is_timed { "1 2 3|6" } else { "1 2 3" };
            return Err(Fault::Row(Excerpt::new(line), form).into());
        }
        time.map_or(Ok(()), |time| records.push_parsed(time))?;
        for item in words(items) {
            match self.names.get(item) {
                Some(name) => records.push_parsed(name)?,
                None => self.name(item, item).and_then(|()| records.push_parsed(item))?,
            }
        }
        Ok(())
    }

    fn name(&mut self, item: &[u8], name: &[u8]) -> Result<(), Problem> {
        match self.names.insert(item.to_vec(), name.to_vec()) {
            Some(earlier) if earlier != name => Err(Fault::Renamed(Excerpt::new(item)).into()),
            None if !self.taken.insert(name.to_vec()) => {
                Err(Fault::Twins(Excerpt::new(name)).into())
            }
            _ => Ok(()),
        }
    }
}

/// What can be wrong with an SPMF file.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("this is an SPMF file of {0}; only its files of transactions can be mined")]
    OtherKind(&'static str),
    #[error("expected a line like \"@ITEM=1=apple\" but found {0}")]
    Naming(Excerpt),
    #[error("expected a row like {1:?} but found {0}")]
    Row(Excerpt, &'static str),
    #[error("the item {0} is already named or used; name it once, above its first row")]
    Renamed(Excerpt),
    #[error("two items are named {0}; rename one")]
    Twins(Excerpt),
}
