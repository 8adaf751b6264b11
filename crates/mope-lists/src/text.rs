//! Bytes to numbered lines of UTF-8.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult};
use flate2::bufread::MultiGzDecoder;

use crate::{Encoding, Error, MAX_LINE_BYTES};

const CHUNK_BYTES: usize = 1 << 16;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Stands for bytes that did not decode. UTF-8 never holds it, so whatever takes a line apart
/// finds the damage when it makes a `str`, and no altered password gets through.
const UNDECODABLE: u8 = 0xff;

pub type Source<'a> = Box<dyn Read + Send + 'a>;

/// The first four bytes, which tell binary formats apart, and the source with them put back.
pub fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut magic = Vec::new();
    source.by_ref().take(4).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(io::Cursor::new(magic).chain(source))))
}

/// A stream of lines, without their endings.
pub struct Lines<'a> {
    source: BufReader<Source<'a>>,
    gzipped: bool,
    decoder: Decoder,
    /// Decoded text, of which `text[start..]` has not been handed out.
    text: Vec<u8>,
    start: usize,
    finished: bool,
    terminator: u8,
    number: u64,
}

impl<'a> Lines<'a> {
    /// The lines of a stream, which is not read ahead.
    pub fn of_stream(source: Source<'a>, encoding: Encoding) -> Self {
        Self {
            source: BufReader::with_capacity(CHUNK_BYTES, source),
            gzipped: false,
            decoder: encoding.0.new_decoder(),
            text: Vec::new(),
            start: 0,
            finished: false,
            terminator: b'\n',
            number: 0,
        }
    }

    /// The lines of a file, which may be gzipped, with its start read ahead for [`Self::sample`].
    pub fn of_file(source: Source<'a>, encoding: Encoding) -> Result<Self, Error> {
        let (magic, mut source) = peek(source)?;
        let gzipped = magic.starts_with(&GZIP_MAGIC);
        if gzipped {
            source = Box::new(MultiGzDecoder::new(BufReader::with_capacity(CHUNK_BYTES, source)));
        }
        let mut lines = Self { gzipped, ..Self::of_stream(source, encoding) };
        while !lines.finished && lines.text.len() < 4 * CHUNK_BYTES {
            lines.fill()?;
        }
        // Excel's "CSV (Macintosh)" ends lines with a lone CR.
        let count = |byte| memchr::memchr_iter(byte, &lines.text).count();
        if count(b'\r') > 2 * count(b'\n') {
            lines.terminator = b'\r';
        }
        Ok(lines)
    }

    /// The whole lines that have been read ahead.
    pub fn sample(&self) -> Vec<&[u8]> {
        let text = &self.text[self.start..];
        let mut lines: Vec<_> = text.split(|&byte| byte == self.terminator).map(trim).collect();
        if !self.finished {
            lines.pop();
        }
        lines
    }

    /// The start of the text, however long its first line is.
    pub fn head(&self) -> &[u8] {
        &self.text[..self.text.len().min(4096)]
    }

    /// Refuses a file that is not text at all, such as an archive or a ciphertext. One random byte
    /// in nine is a control character, and a list has only a stray one.
    pub fn expect_text(&self) -> Result<(), Error> {
        let head = self.head();
        let controls = head.iter().filter(|&&byte| byte < b' ' && !byte.is_ascii_whitespace());
        let binary =
            head.iter().take(16).any(|&byte| byte == 0) || controls.count() > 3 + head.len() / 25;
        if binary { Err(Error::NotText) } else { Ok(()) }
    }

    /// All of the text, or `None` if there is more than this.
    #[cfg(feature = "vaults")]
    pub fn into_text(mut self, limit: usize) -> Result<Option<Vec<u8>>, Error> {
        while !self.finished && self.text.len() <= limit {
            self.fill()?;
        }
        Ok(Some(self.text).filter(|text| text.len() <= limit))
    }

    /// The number of the line last handed out, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the next line can be had without waiting for the source.
    pub fn is_ready(&self) -> bool {
        self.finished || memchr::memchr(self.terminator, &self.text[self.start..]).is_some()
    }

    /// Moves to the next line and returns where it is, for [`Self::get`].
    pub fn advance(&mut self) -> Result<Option<Span>, Error> {
        let mut searched = 0;
        let (length, ending) = loop {
            let rest = &self.text[self.start..];
            match memchr::memchr(self.terminator, &rest[searched..]) {
                Some(at) => break (searched + at, 1),
                None if self.finished && rest.is_empty() => return Ok(None),
                None if self.finished || rest.len() > MAX_LINE_BYTES + 1 => break (rest.len(), 0),
                None => searched = rest.len(),
            }
            self.fill()?;
        };
        self.number += 1;
        let start = self.start;
        self.start += length + ending;
        let length = trim(&self.text[start..start + length]).len();
        if length > MAX_LINE_BYTES {
            return Err(Error::LineTooLong(self.number));
        }
        Ok(Some(Span(start, start + length)))
    }

    /// The line that [`Self::advance`] last moved to.
    pub fn get(&self, span: Span) -> &[u8] {
        &self.text[span.0..span.1]
    }

    /// Decodes one more chunk.
    fn fill(&mut self) -> Result<(), Error> {
        self.text.drain(..self.start);
        self.start = 0;
        let mut input = match self.source.fill_buf() {
            Ok(input) => input,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) if self.gzipped && error.raw_os_error().is_none() => {
                return Err(Error::Gzip);
            }
            Err(error) => return Err(error.into()),
        };
        let taken = input.len();
        self.finished = taken == 0;
        let mut output = [0; 4096];
        loop {
            let (result, read, written) =
                self.decoder.decode_to_utf8_without_replacement(input, &mut output, self.finished);
            input = &input[read..];
            self.text.extend_from_slice(&output[..written]);
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.text.push(UNDECODABLE),
            }
        }
        self.source.consume(taken);
        Ok(())
    }
}

/// Where a line is. Handing this out, not the line, lets callers loop over lines that they skip.
#[derive(Clone, Copy)]
pub struct Span(usize, usize);

/// Drops the CR of CRLF, and the second one that a text-mode write adds on Windows.
fn trim(mut line: &[u8]) -> &[u8] {
    while let Some(shorter) = line.strip_suffix(b"\r") {
        line = shorter;
    }
    line
}
