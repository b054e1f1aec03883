//! Lines of bounded length. No field can hold a line break, so a row is always one line.

use std::io::{self, BufRead};

const LINE_BYTES: usize = 64 * 1024;

pub struct Lines<R> {
    reader: R,
    after_carriage_return: bool,
    /// Of the line last returned, from 1.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, after_carriage_return: false, number: 0 }
    }

    /// The next line that is not blank.
    pub fn next_filled(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let available = self.reader.fill_buf()?;
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            line.extend(&available[..end.unwrap_or(available.len())]);
            if line.len() > LINE_BYTES {
                return Err(io::Error::other(format!(
                    "line {} is longer than {LINE_BYTES} bytes",
                    self.number + 1
                )));
            }
            let (length, ending) = (available.len(), end.map(|end| available[end]));
            self.reader.consume(end.map_or(length, |end| end + 1));
            if ending.is_none() && length > 0 {
                continue;
            }
            let is_rest_of_crlf =
                self.after_carriage_return && ending == Some(b'\n') && line.is_empty();
            self.after_carriage_return = ending == Some(b'\r');
            self.number += u64::from(!is_rest_of_crlf);
            match (line.trim_ascii().is_empty(), ending) {
                (false, _) => return Ok(Some(line)),
                (true, None) => return Ok(None),
                (true, Some(_)) => line.clear(),
            }
        }
    }
}
