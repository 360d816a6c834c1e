//! The rows of an ARFF file, dense or sparse, as records.

use std::borrow::Cow;

use jiff::fmt::strtime;

use super::Fault;
use super::header::{Attribute, Type};
use super::tokens::{Token, Tokens};
use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::records::Records;
use crate::read::text::LineParser;

/// The most values that the sparse rows of a table may leave out, since each takes up memory.
const MAX_OMITTED: usize = 50_000_000;

/// What a row becomes.
pub(super) enum Target {
    /// A cell for each attribute, with this text for a missing value.
    Cells { missing: &'static [u8] },
    /// A basket of the attributes that are 1, which takes no time for those that are left out.
    Items,
}

pub(super) struct Rows {
    pub(super) attributes: Vec<Attribute>,
    pub(super) target: Target,
    pub(super) omitted: usize,
}

impl LineParser for Rows {
    fn parse(&mut self, line: &[u8], records: &mut Records) -> Result<(), ReadError> {
        records.keeps_blank_rows = matches!(self.target, Target::Items);
        let mut tokens = Tokens(line);
        let after = match tokens.next()? {
            None if records.keeps_blank_rows => {
                records.lines += 1;
                return Ok(());
            }
            None => None,
            Some(Token::Open) => self.sparse(&mut tokens, records)?,
            first => self.dense(first, &mut tokens, line, records)?,
        };
        if let Some(token) = after {
            check_weight(token, &mut tokens)?;
        }
        records.end_row(records.ends.len());
        Ok(())
    }
}

impl Rows {
    /// Reads `a,b,c`, and gives the token after it.
    fn dense<'a>(
        &self,
        mut token: Option<Token<'a>>,
        tokens: &mut Tokens<'a>,
        line: &[u8],
        records: &mut Records,
    ) -> Result<Option<Token<'a>>, ReadError> {
        let mut values = Vec::with_capacity(self.attributes.len());
        let (expected, mut found) = (self.attributes.len(), 0);
        while let Some(Token::Word(value)) = token {
            values.extend((found < expected).then_some(value));
            found += 1;
            token = tokens.next()?;
        }
        if found != expected {
            let row = Excerpt::new(line.trim_ascii());
            return Err(Problem::CellCount { expected, found, row }.into());
        }
        self.attributes
            .iter()
            .zip(values)
            .try_for_each(|(own, value)| self.put(own, &value, records))?;
        Ok(token)
    }

    /// Reads the rest of `{1 b, 2 c}`, and gives the token after it.
    fn sparse<'a>(
        &mut self,
        tokens: &mut Tokens<'a>,
        records: &mut Records,
    ) -> Result<Option<Token<'a>>, ReadError> {
        let (mut next, width) = (0, self.attributes.len());
        while let Some(index) = tokens.listed()? {
            let place = str::from_utf8(&index).ok().and_then(|index| index.parse().ok());
            let place = (place.filter(|place| (next..width).contains(place)))
                .ok_or_else(|| Fault::Index(Excerpt::new(index), width - 1))?;
            self.fill(next, place, records)?;
            self.put(&self.attributes[place], &tokens.word("a value after the index")?, records)?;
            next = place + 1;
        }
        self.fill(next, width, records)?;
        Ok(tokens.next()?)
    }

    /// Puts in the values that a sparse row leaves out.
    fn fill(&mut self, from: usize, to: usize, records: &mut Records) -> Result<(), ReadError> {
        if matches!(self.target, Target::Items) {
            return Ok(());
        }
        self.omitted += to - from;
        if self.omitted > MAX_OMITTED {
            return Err(Problem::TooSparse(MAX_OMITTED).into());
        }
        self.attributes[from..to].iter().try_for_each(|own| self.put(own, own.omitted(), records))
    }

    fn put(&self, to: &Attribute, value: &[u8], records: &mut Records) -> Result<(), ReadError> {
        let locate = |why| ReadError::from(why).in_column(&to.name.replace(char::is_control, " "));
        let value = if value == b"?" { None } else { Some(checked(to, value).map_err(locate)?) };
        let cell = match self.target {
            Target::Cells { missing } => {
                value.as_deref().filter(|value| !value.trim_ascii().is_empty()).unwrap_or(missing)
            }
            Target::Items if value.as_deref() == Some(b"1") => to.name.as_bytes(),
            Target::Items => return Ok(()),
        };
        Ok(records.push_parsed(cell)?)
    }
}

/// A value that suits its attribute. A date is put in ISO's order, which needs no guess.
fn checked<'a>(attribute: &Attribute, value: &'a [u8]) -> Result<Cow<'a, [u8]>, Problem> {
    match &attribute.kind {
        Type::Nominal { values, .. }
            if values.binary_search_by(|own| own[..].cmp(value)).is_err() =>
        {
            Err(Fault::Undeclared(Excerpt::new(value)).into())
        }
        Type::Date(Some(pattern)) => {
            let expected = || "a date in the pattern of its attribute".to_owned();
            let parts = strtime::parse(pattern, value).map_err(|_| Problem::BadTime {
                value: Excerpt::new(value),
                expected: expected(),
            })?;
            let iso = match parts.hour() {
                Some(_) => parts.to_datetime().map(|time| time.to_string()),
                None => parts.to_date().map(|date| date.to_string()),
            };
            Ok(iso.map_or(value.into(), |iso| iso.into_bytes().into()))
        }
        _ => Ok(value.into()),
    }
}

/// Checks that a row is followed by nothing but `{1}`, the weight that changes no count.
fn check_weight(first: Token<'_>, tokens: &mut Tokens<'_>) -> Result<(), Fault> {
    if first != Token::Open {
        return Err(Fault::Expected("the end of the line"));
    }
    let weight = tokens.word("a weight")?;
    if str::from_utf8(&weight).ok().and_then(|weight| weight.parse().ok()) != Some(1.0) {
        return Err(Fault::Weight(Excerpt::new(weight)));
    }
    tokens.listed()?.map_or_else(|| tokens.end(), |_| Err(Fault::Expected("a closing }")))
}
