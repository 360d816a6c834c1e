//! The words of an ARFF line. As in WEKA, a comma is one more blank and `%` begins a comment.

use std::borrow::Cow;

use super::Fault;
use crate::read::error::Excerpt;

#[derive(PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(Cow<'a, [u8]>),
    Open,
    Close,
}

/// What is left of a line.
pub(super) struct Tokens<'a>(pub(super) &'a [u8]);

impl<'a> Tokens<'a> {
    /// The next token, unless the line is over.
    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, Fault> {
        let is_blank = |byte: u8| byte <= b' ' || byte == b',';
        let text = &self.0[self.0.iter().take_while(|&&byte| is_blank(byte)).count()..];
        let (token, length) = match text.first() {
            None | Some(b'%') => return Ok(None),
            Some(b'{') => (Token::Open, 1),
            Some(b'}') => (Token::Close, 1),
            Some(b'\'' | b'"') => {
                let (word, length) =
                    unquote(text).ok_or_else(|| Fault::OpenQuote(Excerpt::new(text)))?;
                (Token::Word(word.into()), length)
            }
            Some(_) => {
                let ends = |&byte: &u8| is_blank(byte) || matches!(byte, b'%' | b'{' | b'}');
                let length = text.iter().position(ends).unwrap_or(text.len());
                (Token::Word(text[..length].into()), length)
            }
        };
        self.0 = &text[length..];
        Ok(Some(token))
    }

    /// The next token, which must be a word; `what` is for the message if it is not.
    pub(super) fn word(&mut self, what: &'static str) -> Result<Cow<'a, [u8]>, Fault> {
        match self.next()? {
            Some(Token::Word(word)) => Ok(word),
            _ => Err(Fault::Expected(what)),
        }
    }

    /// The next word of a list in braces, unless the list closes.
    pub(super) fn listed(&mut self) -> Result<Option<Cow<'a, [u8]>>, Fault> {
        match self.next()? {
            Some(Token::Word(word)) => Ok(Some(word)),
            Some(Token::Close) => Ok(None),
            _ => Err(Fault::Expected("a closing }")),
        }
    }

    pub(super) fn end(&mut self) -> Result<(), Fault> {
        self.next()?.map_or(Ok(()), |_| Err(Fault::Expected("the end of the line")))
    }
}

/// What the quoted word at the start of `text` says, and its length, if its quote is closed.
fn unquote(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (mut word, mut at) = (Vec::new(), 1);
    while *text.get(at)? != text[0] {
        let (byte, length) = match text[at..] {
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            // The one other character that WEKA escapes when it writes.
            [b'\\', b'u', b'0', b'0', b'1', b'E', ..] => (0x1E, 6),
            [b'\\', other, ..] => (other, 2),
            _ => (text[at], 1),
        };
        word.push(byte);
        at += length;
    }
    Some((word, at + 1))
}
