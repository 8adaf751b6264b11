//! The parts that a password is guessed in.

use serde::Serialize;

/// A stretch of the password and how it is guessed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// Where it starts, in code points of the password as it was given.
    pub start: usize,
    /// Where it ends, exclusive.
    pub end: usize,
    /// What it is. In JSON its name is `pattern`, and its fields stand beside that.
    #[serde(flatten)]
    pub pattern: Pattern,
    /// Its share of the estimate. The shares add up to the estimate, but for rounding.
    pub guesses_log10: f64,
    /// It is spelled backwards.
    pub reversed: bool,
    /// Digits or symbols stand in for letters.
    pub leet: bool,
}

/// How a span is guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "pattern", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// A common password.
    Common {
        /// About where it stands among them; 1 is the commonest.
        rank: u32,
    },
    /// A word or a name.
    Word {
        /// Where it comes from.
        list: WordList,
        /// About where it stands in that list.
        rank: u32,
    },
    /// A known title, name, saying or sentence, or words in a natural order.
    Phrase,
    /// An account detail, a part of one, or one of the application's context words.
    UserInput,
    /// A copy of what comes before it. The first occurrence has spans of its own.
    Repeat {
        /// The length of the repeated unit, in code points.
        unit: u32,
    },
    /// Characters in the order of their alphabet.
    Run {
        /// Whether they go up.
        ascending: bool,
    },
    /// Words in a known order, such as weekdays.
    OrderedList,
    /// A walk over neighbouring keys.
    Keyboard {
        /// The keyboard.
        layout: Keyboard,
        /// How often it changes direction.
        turns: u32,
    },
    /// A day, a month and perhaps a year.
    Date,
    /// A year.
    Year,
    /// What stands between two parts, or around them.
    Separator,
    /// What the network expects, because it resembles other people's passwords.
    Predicted,
    /// Characters that have to be tried one by one.
    Random,
    /// A small change to the previous password.
    Tweak,
}

impl Pattern {
    /// The pattern's name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Common { .. } => "common",
            Self::Word { .. } => "word",
            Self::Phrase => "phrase",
            Self::UserInput => "user_input",
            Self::Repeat { .. } => "repeat",
            Self::Run { .. } => "run",
            Self::OrderedList => "ordered_list",
            Self::Keyboard { .. } => "keyboard",
            Self::Date => "date",
            Self::Year => "year",
            Self::Separator => "separator",
            Self::Predicted => "predicted",
            Self::Random => "random",
            Self::Tweak => "tweak",
        }
    }
}

/// The kind of list that a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WordList {
    /// The words of a language, or those that passphrase generators use.
    Words,
    /// First names and surnames.
    Names,
}

/// A keyboard layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Keyboard {
    /// The US layout, and others with its letters.
    Qwerty,
    /// The German layout.
    Qwertz,
    /// The French layout.
    Azerty,
    /// Dvorak's layout.
    Dvorak,
    /// The Colemak layout.
    Colemak,
    /// The Russian layout, ЙЦУКЕН.
    Russian,
    /// A numeric keypad or a telephone's.
    Keypad,
    /// Any other layout.
    Other,
}
