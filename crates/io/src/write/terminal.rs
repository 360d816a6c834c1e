//! Keeps item names in the machine formats from steering a terminal.

use std::io::{self, Write};

/// Writes UTF-8 with a question mark for each control character but the tab and the line feed.
pub(super) struct Harmless<W> {
    out: W,
    /// The byte before, since the controls beyond ASCII take two.
    previous: u8,
}

impl<W> Harmless<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, previous: 0 }
    }
}

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let shown =
            bytes.iter().map(|&byte| match (std::mem::replace(&mut self.previous, byte), byte) {
                (_, b'\t' | b'\n') => byte,
                (_, ..b' ' | 0x7F) => b'?',
                // With the byte before it, this is the inverted question mark.
                (0xC2, 0x80..=0x9F) => 0xBF,
                _ => byte,
            });
        self.out.write_all(&Vec::from_iter(shown)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_replaced_even_across_writes() {
        let mut terminal = Harmless::new(Vec::new());
        "\u{1b}[2J\tcafé €\u{9b}\r\n".bytes().for_each(|byte| terminal.write_all(&[byte]).unwrap());
        assert_eq!(String::from_utf8(terminal.out).unwrap(), "?[2J\tcafé €¿?\n");
    }
}
