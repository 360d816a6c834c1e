//! The declarations at the top of an ARFF file.

use hashbrown::HashSet;

use super::Fault;
use super::tokens::{Token, Tokens};
use crate::read::dictionary::utf8;
use crate::read::error::{Excerpt, Origin, Problem, ReadError};
use crate::read::text::Text;

/// The letters of Java's date patterns and their equals in jiff's, the longer first.
const DATE_FIELDS: [(&str, &str); 20] = [
    ("yyyy", "%Y"),
    ("yy", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%m"),
    ("dd", "%d"),
    ("d", "%d"),
    ("EEEE", "%A"),
    ("EEE", "%a"),
    ("HH", "%H"),
    ("H", "%H"),
    ("hh", "%I"),
    ("h", "%I"),
    ("mm", "%M"),
    ("m", "%M"),
    ("ss", "%S"),
    ("s", "%S"),
    ("SSS", "%f"),
    ("a", "%p"),
];

pub(super) struct Attribute {
    pub(super) name: String,
    pub(super) kind: Type,
}

pub(super) enum Type {
    Numeric,
    /// The `first` of the values, which are sorted, is the one that a sparse row leaves out.
    Nominal {
        values: Vec<Vec<u8>>,
        first: Vec<u8>,
    },
    String,
    /// With its pattern in jiff's terms, if it has one that can be put in them.
    Date(Option<String>),
}

impl Attribute {
    /// Whether it is declared as `{0,1}`, in either order.
    pub(super) fn is_flag(&self) -> bool {
        matches!(&self.kind, Type::Nominal { values, .. } if values[..] == [b"0", b"1"])
    }

    /// Its value in a sparse row that leaves it out.
    pub(super) fn omitted(&self) -> &[u8] {
        match &self.kind {
            Type::Numeric => b"0",
            Type::Nominal { first, .. } => first,
            Type::String | Type::Date(_) => b"?",
        }
    }
}

/// The attributes, and the number of lines up to the data.
pub(super) fn read(text: &mut Text) -> Result<(Vec<Attribute>, u32), ReadError> {
    let is_data =
        |line: &[u8]| Tokens(line).word("").is_ok_and(|word| word.eq_ignore_ascii_case(b"@data"));
    let name = text.name.clone();
    while !text.lines().any(is_data) && text.read_more().map_err(|why| why.in_file(&name))? {}

    let (mut attributes, mut names) = (Vec::new(), HashSet::new());
    for (line, number) in text.lines().zip(0..) {
        let place =
            |why: Problem| why.on_line(number).in_batch(Origin { file: &text.name, line: 1 });
        if is_data(line) && !attributes.is_empty() {
            let mut rest = Tokens(line);
            rest.next().and_then(|_| rest.end()).map_err(|why| place(why.into()))?;
            return Ok((attributes, number + 1));
        }
        let Some(attribute) = declaration(line).map_err(place)? else { continue };
        if !names.insert(attribute.name.clone()) {
            return Err(place(Fault::Twins(Excerpt::new(attribute.name)).into()));
        }
        attributes.push(attribute);
    }
    Err(Problem::from(Fault::Expected("a line with @data")).in_file(&name))
}

/// The attribute that a line declares, if it does.
fn declaration(line: &[u8]) -> Result<Option<Attribute>, Problem> {
    let mut tokens = Tokens(line);
    match tokens.next()? {
        None => return Ok(None),
        Some(Token::Word(word)) if word.eq_ignore_ascii_case(b"@relation") => return Ok(None),
        Some(Token::Word(word)) if word.eq_ignore_ascii_case(b"@attribute") => {}
        Some(_) => return Err(Fault::NoDeclaration(Excerpt::new(line.trim_ascii())).into()),
    }
    let name = utf8(&tokens.word("the attribute's name")?)?.trim().to_owned();
    if name.is_empty() {
        return Err(Problem::NoName);
    }
    let kind = match tokens.next()? {
        Some(Token::Open) => nominal(&mut tokens)?,
        Some(Token::Word(word)) => match &word.to_ascii_lowercase()[..] {
            // A range may follow, which WEKA ignores too.
            b"numeric" | b"real" | b"integer" => Type::Numeric,
            b"string" => Type::String,
            b"date" => Type::Date(match tokens.next()? {
                Some(Token::Word(pattern)) => date_pattern(utf8(&pattern)?),
                _ => None,
            }),
            b"relational" => return Err(Fault::Relational.into()),
            _ => return Err(Fault::UnknownType(Excerpt::new(word)).into()),
        },
        _ => return Err(Fault::Expected("the attribute's type").into()),
    };
    Ok(Some(Attribute { name, kind }))
}

fn nominal(tokens: &mut Tokens<'_>) -> Result<Type, Fault> {
    let mut values = Vec::new();
    while let Some(value) = tokens.listed()? {
        values.push(value.into_owned());
    }
    let first = values.first().map_or(b"?".to_vec(), Vec::clone);
    values.sort_unstable();
    Ok(Type::Nominal { values, first })
}

/// A pattern of Java's `SimpleDateFormat` as one of jiff's, if jiff has all its fields.
fn date_pattern(mut java: &str) -> Option<String> {
    let (mut pattern, mut is_quoted) = (String::new(), false);
    while let Some(next) = java.chars().next() {
        let (from, to) = match next {
            '\'' => {
                is_quoted = !is_quoted;
                ("'", "")
            }
            '%' => ("%", "%%"),
            _ if is_quoted || !next.is_ascii_alphabetic() => {
                (&java[..next.len_utf8()], &java[..next.len_utf8()])
            }
            _ => *DATE_FIELDS.iter().find(|(letters, _)| java.starts_with(letters))?,
        };
        pattern.push_str(to);
        java = &java[from.len()..];
    }
    Some(pattern)
}
