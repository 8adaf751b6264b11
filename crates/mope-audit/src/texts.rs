//! Every entry's title, user name, site and password, packed end to end.

use std::borrow::Cow;
use std::sync::OnceLock;

use mope_lists::site;
use rayon::prelude::*;

use crate::Disclosure;
use crate::masking::Masker;

/// Ends each text, since UTF-8 never holds it.
const END: u8 = 0xff;
/// How many entries are masked at a time.
const CHUNK_ENTRIES: usize = 128;

/// The texts as the file has them.
#[derive(Default)]
pub struct RawTexts {
    chunks: Vec<Vec<u8>>,
    entries: usize,
    has_names: bool,
}

impl RawTexts {
    /// Adds a title, a user name, a site and a password.
    pub fn push(&mut self, texts: [&str; 4]) {
        self.has_names |= texts[..3] != [""; 3];
        if self.entries.is_multiple_of(CHUNK_ENTRIES) {
            if let Some(full) = self.chunks.last_mut() {
                full.shrink_to_fit();
            }
            self.chunks.push(Vec::new());
        }
        write(self.chunks.last_mut().expect("there is a chunk"), texts);
        self.entries += 1;
    }

    /// The texts as they may be shown. Unless passwords are, that is with neither the entries' own,
    /// nor these others, nor any credential. `has_groups` says that there are other names to mask.
    pub fn finish(self, disclosure: Disclosure, others: &[String], has_groups: bool) -> Texts {
        let masker = (disclosure != Disclosure::Passwords).then(|| {
            let own =
                self.chunks.iter().flat_map(|chunk| read(chunk)).map(|[.., password]| password);
            let is_needed = has_groups || self.has_names && disclosure == Disclosure::Names;
            own.chain(others.iter().map(String::as_str)).take_while(|_| is_needed).collect()
        });
        let chunks = self.chunks.into_iter().map(|raw| (raw, OnceLock::new())).collect();
        Texts { chunks, masker, nameless: disclosure == Disclosure::Figures }
    }
}

/// The texts as a report shows them, with each site cut down to its host. A summary shows few of
/// them, so a chunk is masked when it is first read.
pub struct Texts {
    /// Each chunk as the file has it, and as it is shown.
    chunks: Vec<(Vec<u8>, OnceLock<Vec<u8>>)>,
    masker: Option<Masker>,
    nameless: bool,
}

impl Texts {
    /// Another name, with the same secrets hidden.
    pub fn mask<'n>(&self, name: &'n str) -> Cow<'n, str> {
        self.masker.as_ref().map_or(name.into(), |masker| masker.mask(name))
    }

    /// Each entry's title, user name and host, unmasked: for matching, and never for output.
    pub fn raw_names(&self) -> impl Iterator<Item = [&str; 3]> {
        let entries = self.chunks.iter().flat_map(|(raw, _)| read(raw));
        entries.map(|[title, user, site, _]| [title, user, host(site)])
    }

    pub fn get(&self, entry: usize) -> [&str; 4] {
        read(self.shown(entry / CHUNK_ENTRIES))
            .nth(entry % CHUNK_ENTRIES)
            .expect("the entry was pushed")
    }

    pub fn iter(&self) -> impl Iterator<Item = [&str; 4]> {
        let chunks: Vec<_> =
            (0..self.chunks.len()).into_par_iter().map(|it| self.shown(it)).collect();
        chunks.into_iter().flat_map(read)
    }

    fn shown(&self, chunk: usize) -> &[u8] {
        let (raw, shown) = &self.chunks[chunk];
        shown.get_or_init(|| {
            let mut shown = Vec::new();
            for [title, user, site, password] in read(raw) {
                if self.nameless {
                    write(&mut shown, [""; 4]);
                } else if let Some(masker) = &self.masker {
                    // Cutting a site first could leave a part of a password that is no longer found.
                    let [title, user, site] = [title, user, site].map(|name| masker.mask(name));
                    write(&mut shown, [&title, &user, host(&site), ""]);
                } else {
                    write(&mut shown, [title, user, host(site), password]);
                }
            }
            shown
        })
    }
}

fn host(site: &str) -> &str {
    site::hosts(site).next().unwrap_or_default()
}

fn write(chunk: &mut Vec<u8>, texts: [&str; 4]) {
    for text in texts {
        chunk.extend_from_slice(text.as_bytes());
        chunk.push(END);
    }
}

fn read(chunk: &[u8]) -> impl Iterator<Item = [&str; 4]> {
    let texts = chunk.split(|&byte| byte == END);
    let mut texts = texts.map(|text| str::from_utf8(text).expect("only text is written"));
    std::iter::from_fn(move || Some([texts.next()?, texts.next()?, texts.next()?, texts.next()?]))
}
