//! Brute force: what a character costs when nothing but its alphabet is known.

/// The ways to guess what no match covers: by the network, then by six alphabets.
pub const FILLERS: usize = 7;
/// The fillers, padded to whole vectors.
pub const LANES: usize = FILLERS.next_power_of_two();
pub const NEVER: f32 = f32::INFINITY;

// The logarithms of the alphabets' sizes. Case is priced apart.
const DIGITS: f32 = 3.322;
const HEXADECIMAL: f32 = 4.0;
const LETTERS: f32 = 4.700;
const ALPHANUMERIC: f32 = 5.170;
const SYMBOLS: f32 = 5.044;
const PRINTABLE: f32 = 6.109;

/// Cyrillic and Greek have about 32 letters. Their words are found through their Latin spellings.
const EUROPEAN_LETTER: f32 = 5.0;
/// A meter may have no words of another script, so it must assume everyday language, which costs
/// far less than its alphabet suggests. These are by judgement: for a Han character or a Hangul
/// syllable, and for a letter of an alphabet or a syllabary.
const EVERYDAY_SYLLABLE: f32 = 5.0;
const EVERYDAY_LETTER: f32 = 2.8;
/// One of the hundred or so accented letters, signs and emoji that people use most.
const OTHER_SYMBOL: f32 = 7.0;

/// What a character costs with each filler. The network's lane is left for the caller.
#[inline]
pub fn filler_bits(character: char) -> [f32; LANES] {
    const KINDS: [[f32; LANES]; 4] = [
        [NEVER, NEVER, NEVER, NEVER, NEVER, SYMBOLS, PRINTABLE, NEVER],
        [NEVER, DIGITS, HEXADECIMAL, NEVER, ALPHANUMERIC, NEVER, PRINTABLE, NEVER],
        [NEVER, NEVER, NEVER, LETTERS, ALPHANUMERIC, NEVER, PRINTABLE, NEVER],
        [NEVER, NEVER, HEXADECIMAL, LETTERS, ALPHANUMERIC, NEVER, PRINTABLE, NEVER],
    ];
    if !character.is_ascii() {
        return [NEVER, NEVER, NEVER, NEVER, NEVER, NEVER, non_ascii_bits(character), NEVER];
    }
    let hexadecimal = matches!(character, '0'..='9' | 'a'..='f');
    KINDS[2 * usize::from(character.is_ascii_lowercase()) + usize::from(hexadecimal)]
}

fn non_ascii_bits(character: char) -> f32 {
    match character {
        'а'..='я' | 'α'..='ω' => EUROPEAN_LETTER,
        '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => EVERYDAY_SYLLABLE,
        '\u{530}'..='\u{1dff}' | '\u{3040}'..='\u{30ff}' | '\u{3100}'..='\u{318f}' => {
            EVERYDAY_LETTER
        }
        _ => OTHER_SYMBOL,
    }
}

/// The cost of a character on its own, in the smallest alphabet that has it.
pub fn least_bits(character: char) -> f32 {
    filler_bits(character).into_iter().fold(NEVER, f32::min)
}
