//! Every entry's title, user name, site and password, packed end to end.

use mope_lists::site;
use rayon::prelude::*;

use crate::masking::Masker;

/// Ends each text, since UTF-8 never holds it.
const END: u8 = 0xff;
/// The size from which a new chunk is started. Threads take a chunk at a time.
const CHUNK_BYTES: usize = 1 << 16;

#[derive(Default)]
pub struct Texts {
    chunks: Vec<Vec<u8>>,
    has_names: bool,
}

impl Texts {
    /// Adds a title, a user name, a site and a password.
    pub fn push(&mut self, texts: [&str; 4]) {
        self.has_names |= texts[..3].iter().any(|name| !name.is_empty());
        if self.chunks.last().is_none_or(|chunk| chunk.len() >= CHUNK_BYTES) {
            self.chunks.push(Vec::new());
        }
        write(self.chunks.last_mut().expect("there is a chunk"), texts);
    }

    pub fn iter(&self) -> impl Iterator<Item = [&str; 4]> {
        self.chunks.iter().flat_map(|chunk| read(chunk))
    }

    /// The texts as a report shows them with `--reveal`: each site is cut down to its host.
    pub fn revealed(&self) -> Self {
        self.rewrite(|chunk, [title, user, site, password]| {
            write(chunk, [title, user, host(site), password])
        })
    }

    /// The texts with no password: neither the entries' own, nor these others, nor any credential.
    pub fn masked(&self, others: &[String]) -> Self {
        let passwords =
            self.iter().map(|[.., password]| password).chain(others.iter().map(String::as_str));
        let masker = if self.has_names { passwords.collect() } else { Masker::default() };
        self.rewrite(|chunk, [title, user, site, _]| {
            // Cutting a site first could leave a part of a password that is no longer found.
            let [title, user, site] = [title, user, site].map(|name| masker.mask(name));
            write(chunk, [&title, &user, host(&site), ""]);
        })
    }

    fn rewrite(&self, rewrite: impl Fn(&mut Vec<u8>, [&str; 4]) + Sync) -> Self {
        let chunks = self.chunks.par_iter().map(|old| {
            let mut chunk = Vec::new();
            read(old).for_each(|texts| rewrite(&mut chunk, texts));
            chunk
        });
        Self { chunks: chunks.collect(), has_names: self.has_names }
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
