//! Lines of any length, in bounded memory.

use std::io::{self, BufRead};
use std::ops::ControlFlow;

/// Real rows reach a few megabytes, and those hold a picture or a tool's output.
pub(super) const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct TranscriptLine<'a> {
    /// The text is `None` when the line is too long to hold.
    pub text: Option<&'a [u8]>,
    /// The number of bytes, the line end included.
    pub length: u64,
    /// This is false for a last line that may still be being written.
    pub is_ended: bool,
}

pub(super) fn each_line(
    mut input: impl BufRead,
    mut visit: impl FnMut(TranscriptLine) -> ControlFlow<()>,
) -> io::Result<()> {
    // This holds what earlier chunks had of the current line.
    let mut begun = Vec::new();
    let mut length = 0;
    loop {
        let chunk = input.fill_buf()?;
        let line_end = memchr::memchr(b'\n', chunk);
        let part = line_end.map_or(chunk, |end| &chunk[..=end]);
        let taken = part.len();
        let is_last = chunk.is_empty();
        length += taken as u64;
        let fits = length <= MAX_LINE_BYTES as u64;
        let is_in_one_chunk = line_end.is_some() && begun.is_empty();
        if fits && !is_in_one_chunk {
            begun.extend_from_slice(part);
        }
        if line_end.is_some() || is_last && length > 0 {
            let whole = if is_in_one_chunk { part } else { &begun };
            let text = if fits { Some(whole) } else { None };
            if visit(TranscriptLine { text, length, is_ended: !is_last }).is_break() {
                return Ok(());
            }
            begun.clear();
            length = 0;
        }
        if is_last {
            return Ok(());
        }
        input.consume(taken);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use proptest::prelude::*;

    use super::*;

    fn lines(input: impl Read, chunk: usize) -> Vec<(Option<Vec<u8>>, u64, bool)> {
        let mut all = Vec::new();
        let collect = |line: TranscriptLine| {
            all.push((line.text.map(<[u8]>::to_vec), line.length, line.is_ended));
            ControlFlow::Continue(())
        };
        each_line(BufReader::with_capacity(chunk, input), collect).unwrap();
        all
    }

    proptest! {
        #[test]
        fn chunks_of_any_size_give_the_same_lines(text in "[ab\n]{0,40}", chunk in 1..9_usize) {
            let expected = |line: &str| (Some(line.as_bytes().to_vec()), line.len() as u64, line.ends_with('\n'));
            prop_assert_eq!(lines(text.as_bytes(), chunk), text.split_inclusive('\n').map(expected).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_line_that_is_too_long_is_measured_and_the_next_is_whole() {
        let long = io::repeat(b'x').take(MAX_LINE_BYTES as u64);
        let expected = [(None, MAX_LINE_BYTES as u64 + 1, true), (Some(b"a".to_vec()), 1, false)];
        assert_eq!(lines(long.chain(&b"\na"[..]), 1 << 16), expected);
    }
}
