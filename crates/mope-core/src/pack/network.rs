//! The student network, which knows what passwords tend to look like.

use std::sync::OnceLock;

use crate::alphabet::{self, TOKENS};
use crate::file::{Error, ModelFile, Writer};
use crate::integer::{Dense, Lstm, ONE, State, log2_sum_exp2};
use crate::text::Few;

const END: usize = alphabet::END as usize;
/// The network learned from short passwords, and has nothing to say past this many characters.
const CONTEXT_LIMIT: usize = 64;

/// An LSTM, a rectified layer and a softmax, with the curve from probability to guesses.
#[derive(Clone)]
pub struct Network {
    lstm: Lstm,
    hidden: Dense,
    output: Dense,
    curve: Vec<f32>,
    /// Every password starts here.
    start: Cursor,
    /// The network after each first token, worked out when first needed.
    after_first: Box<[OnceLock<Box<Cursor>>]>,
}

/// The network after a prefix.
#[derive(Clone)]
pub struct Cursor {
    state: State,
    prepared: bool,
    rectified: Vec<u8>,
    logits: [i32; TOKENS],
    normaliser: i32,
}

impl Cursor {
    /// The cost of a token coming next. Token 0 ends the password, and token `n` is ASCII `n + 31`.
    pub fn bits(&self, token: usize) -> f32 {
        self.cost(token) as f32 / ONE as f32
    }

    /// The same in bits times [`ONE`].
    #[inline]
    pub fn cost(&self, token: usize) -> u32 {
        self.normaliser.saturating_sub(self.logits[token]).max(0) as u32
    }
}

/// How surprising a text is, in bits.
pub struct Surprise {
    /// Each character's; infinite where the network cannot say.
    pub characters: Few<f32>,
    /// That of stopping there.
    pub end: f32,
}

impl Network {
    /// Joins the layers. The logits are in bits. `curve[n]` is the base-2 logarithm of the guess
    /// number of a password whose probability is 2⁻ⁿ.
    pub fn new(lstm: Lstm, hidden: Dense, output: Dense, curve: Vec<f32>) -> Result<Self, Error> {
        if (lstm.tokens(), lstm.width(), hidden.outputs(), TOKENS)
            != (TOKENS, hidden.inputs(), output.inputs(), output.outputs())
            || curve.is_empty()
            || !curve.iter().all(|bits| (0.0..1e4).contains(bits))
        {
            return Err(Error::malformed("network"));
        }
        let mut start = Cursor {
            state: lstm.start(),
            prepared: false,
            rectified: vec![0; hidden.outputs()],
            logits: [0; TOKENS],
            normaliser: 0,
        };
        let network = Self {
            lstm,
            hidden,
            output,
            curve,
            start: start.clone(),
            after_first: vec![OnceLock::new(); TOKENS].into(),
        };
        network.read(END, &mut start);
        network.prepare(&mut start);
        Ok(Self { start, ..network })
    }

    /// The LSTM's width.
    pub fn width(&self) -> usize {
        self.lstm.width()
    }

    /// The network before a password's first character.
    pub fn start(&self) -> Cursor {
        self.start.clone()
    }

    /// Moves a cursor past a token.
    pub fn read(&self, token: usize, cursor: &mut Cursor) {
        self.prepare(cursor);
        self.lstm.update_cell(token, &mut cursor.state);
        cursor.prepared = false;
        self.hidden.apply_rectified(cursor.state.hidden(), &mut cursor.rectified);
        self.output.apply(&cursor.rectified, &mut cursor.logits);
        cursor.normaliser = log2_sum_exp2(&cursor.logits);
    }

    /// Does the half of the next [`read`](Self::read) that does not depend on the token. Call it
    /// before copying a cursor to read several.
    pub fn prepare(&self, cursor: &mut Cursor) {
        if !std::mem::replace(&mut cursor.prepared, true) {
            self.lstm.recurrent_product(&mut cursor.state);
        }
    }

    /// Reads a text in lower case. Case is priced apart, as a mangling rule, so each letter is taken in
    /// whichever case the network expects.
    pub fn surprise(&self, plain: &[char]) -> Surprise {
        let mut characters = Few::from_elem(f32::INFINITY, plain.len());
        let read = &plain[..plain.len().min(CONTEXT_LIMIT)];
        let mut known =
            read.iter().enumerate().filter(|(_, character)| (' '..='~').contains(*character));
        let mut token = |before: &Cursor, (at, &character): (usize, &char)| {
            let [lower, upper] = [character, character.to_ascii_uppercase()]
                .map(|c| usize::from(alphabet::token(c as u8)));
            let token = if before.logits[upper] > before.logits[lower] { upper } else { lower };
            characters[at] = before.bits(token);
            token
        };
        let mut cursor = match known.next() {
            Some(first) => self.after_first(token(&self.start, first)).clone(),
            None => self.start(),
        };
        for next in known {
            self.read(token(&cursor, next), &mut cursor);
        }
        Surprise { characters, end: cursor.bits(END) }
    }

    fn after_first(&self, token: usize) -> &Cursor {
        self.after_first[token].get_or_init(|| {
            let mut cursor = self.start();
            self.read(token, &mut cursor);
            self.prepare(&mut cursor);
            Box::new(cursor)
        })
    }

    /// The network's own guess number for a whole text, in bits.
    pub fn guess_bits(&self, surprise: &Surprise) -> f32 {
        let total = surprise.characters.iter().sum::<f32>() + surprise.end;
        let below = (total as usize).min(self.curve.len() - 1);
        let slope = self.curve.get(below + 1).map_or(1.0, |next| next - self.curve[below]);
        self.curve[below] + slope * (total - below as f32)
    }

    pub(super) fn put(&self, writer: &mut Writer) {
        self.lstm.put(writer, "network.lstm");
        self.hidden.put(writer, "network.hidden");
        self.output.put(writer, "network.output");
        writer.put_list("network.curve", &self.curve);
    }

    pub(super) fn get(file: &ModelFile<'_>) -> Result<Self, Error> {
        Self::new(
            Lstm::get(file, "network.lstm")?,
            Dense::get(file, "network.hidden")?,
            Dense::get(file, "network.output")?,
            file.list("network.curve")?,
        )
    }
}
