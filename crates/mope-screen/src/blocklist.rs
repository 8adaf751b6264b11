//! An organisation's own words.

use std::collections::HashSet;
use std::path::Path;

use mope_core::fold::skeleton;
use mope_core::latin;
use mope_core::text::{MAX_LENGTH, Text};
use mope_lists::{Error, Options, Purpose, Reader};

use crate::variants;

/// How many digits and symbols on either side of a password's letters may be leet, as in `T00l$`.
const OUTER_LEET: usize = 3;

/// What stands between the words of one line, or before a remark on one.
const SEPARATORS: [char; 10] = [',', ';', '\t', '|', ':', '(', '，', '、', '；', '،'];

/// Why a blocklist could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BlocklistError {
    /// The file did not open, or is damaged or too large.
    #[error(transparent)]
    Read(Error),
    /// The file is in some other format.
    #[error(
        "this is not a list of words; save it as UTF-8 text, with a word or phrase on each line"
    )]
    NotAList,
    /// No password would equal one of its lines.
    #[error("this is a list of hashes, not of words; give Pwned Passwords to --breached")]
    Hashes,
    /// Skipping this line would let its word through.
    #[error("line {0} is not UTF-8 text; save the file as UTF-8")]
    Undecodable(u64),
    /// Likewise.
    #[error("line {0} is not laid out like the others; put one word or phrase on each line")]
    Malformed(u64),
    /// An empty list would refuse nothing.
    #[error("the blocklist has no words")]
    Empty,
}

/// The reader's remedies are options that a blocklist does not have.
impl From<Error> for BlocklistError {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(_) | Error::Gzip | Error::LineTooLong(_) | Error::TooLarge(_) => {
                Self::Read(error)
            }
            Error::Hashes => Self::Hashes,
            Error::Undecodable(line) => Self::Undecodable(line),
            Error::Malformed(line)
            | Error::Overwritten(line)
            | Error::BadQuote(line)
            | Error::TooManyFields { line, .. } => Self::Malformed(line),
            _ => Self::NotAList,
        }
    }
}

/// Words that are refused as passwords, whatever their case, accents, leet and punctuation, and the
/// digits and symbols around them.
pub struct Blocklist {
    words: Vec<String>,
    folded: HashSet<String>,
}

impl Blocklist {
    /// These words or phrases, likeliest first.
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words: Vec<String> = words.into_iter().map(Into::into).collect();
        let forms = words.iter().flat_map(|word| variants::forms(word));
        Self { folded: forms.flat_map(foldings).collect(), words }
    }

    /// Reads a list in any layout. Where a line is split by commas or the like, each part is a word.
    pub fn open(path: &Path) -> Result<Self, BlocklistError> {
        let options = Options { purpose: Purpose::Words, ..Options::default() };
        let (mut reader, mut words) = (Reader::open(path, &options)?, Vec::new());
        while let Some(entry) = reader.next_entry()? {
            words.extend(words_of(entry.password).map(String::from));
        }
        if words.is_empty() { Err(BlocklistError::Empty) } else { Ok(Self::new(words)) }
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// Whether the password is one of the words. It reads as much of it as the meter does.
    pub fn contains(&self, password: &str) -> bool {
        let end = password.char_indices().nth(MAX_LENGTH).map_or(password.len(), |(at, _)| at);
        let password = &password[..end];
        cores(password).flat_map(foldings).any(|folded| self.folded.contains(&folded))
    }
}

/// A line without its comment, and the parts that it is split into.
fn words_of(line: &str) -> impl Iterator<Item = &str> {
    // `#Acme1` and `Acme #1` are passwords, so a comment has a space after its mark.
    let starts_comment = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t']);
    let end = line.match_indices("# ").find(starts_comment).map_or(line.len(), |(at, _)| at);
    let line = line[..end].trim();
    let parts = line.split(SEPARATORS).flat_map(|part| part.split(" - "));
    let parts = parts.map(|part| part.trim().trim_matches(['"', '\'', '“', '”', ')']));
    // A line may itself be a password with a comma, whose scraps are no words. `HP` and `华为` are.
    let is_word = |part: &str| match part.chars().count() {
        2 => part.chars().all(char::is_alphabetic),
        length => length > 2,
    };
    let parts = parts.filter(move |part| *part != line && is_word(part));
    Some(line).filter(|line| line.contains(|c| !SEPARATORS.contains(&c))).into_iter().chain(parts)
}

/// The password, and what it may be without its outer digits and symbols.
fn cores(password: &str) -> impl Iterator<Item = &str> {
    // A number's core is its digits.
    let is_core =
        if password.contains(char::is_alphabetic) { char::is_alphabetic } else { char::is_numeric };
    let start = password.find(is_core).unwrap_or(0);
    let end = password.trim_end_matches(|c| !is_core(c)).len().max(start);
    let before = password[..start].char_indices().rev().map(|(at, _)| at).take(OUTER_LEET);
    let after =
        password[end..].char_indices().map(move |(at, c)| end + at + c.len_utf8()).take(OUTER_LEET);
    let cores = before
        .chain([start])
        .flat_map(move |start| after.clone().chain([end]).map(move |end| start..end));
    cores.map(|core| &password[core]).chain([password])
}

/// The ways to spell a text's first `limit` code points without accents: `Müller` gives `muller`
/// and `mueller`. ASCII stays as it is.
pub(crate) fn spellings(text: &str, limit: usize) -> Vec<String> {
    if text.is_ascii() {
        return vec![text.to_owned()];
    }
    let glyphs = Text::new(text, limit).glyphs;
    let nordic = text.to_lowercase().replace('ø', "oe").replace('å', "aa");
    let nordic = Text::new(&nordic, limit).glyphs;
    let spellings = latin::without_umlauts(&glyphs).into_iter().chain([glyphs, nordic]);
    let spellings = spellings.map(|glyphs| latin::respell(&glyphs).unwrap_or(glyphs));
    spellings.map(|glyphs| glyphs.iter().map(|glyph| glyph.plain).collect()).collect()
}

/// The ways to fold a word or a password. A symbol is tried both as leet and as punctuation, which
/// is dropped.
pub(crate) fn foldings(text: &str) -> impl Iterator<Item = String> + use<> {
    spellings(text, MAX_LENGTH).into_iter().flat_map(|text: String| {
        let bare = variants::fold(&text.replace(|c: char| !c.is_alphanumeric(), ""));
        let is_word = text.contains(char::is_alphabetic);
        let as_leet =
            if is_word { skeleton(&text).filter(|c| c.is_alphanumeric()).collect() } else { text };
        [bare, as_leet].into_iter().filter(|folded| !folded.is_empty())
    })
}
