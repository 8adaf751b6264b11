//! Opening a meter of format 1 as a pack. Its keyboards, months and prices were in the code.

use super::*;

/// The id of the built-in meter that format 1 was released with. The format does not tell it from
/// a user's meter, and people keep copies of it to pin their scores.
const BUILT_IN: u64 = 0x69c3_c88c_dcc7;

const MONTHS: &str =
    "january february march april may june july august september october november december";
/// A month is known by this many letters or more.
const SHORTEST_MONTH: usize = 3;

const LAYOUTS: [Layout<'static>; 6] = [
    Layout {
        family: Family::Qwerty,
        levels: [
            "`1234567890-=\n qwertyuiop[]\\\n asdfghjkl;'\n zxcvbnm,./",
            "~!@#$%^&*()_+\n           {}|\n          :\"\n        <>?",
        ],
    },
    Layout {
        family: Family::Qwertz,
        levels: [
            "^1234567890ß´\n qwertzuiopü+\n asdfghjklöä#\n<yxcvbnm,.-",
            "°!\"§$%&/()=?`\n            *\n            '\n>       ;:_",
        ],
    },
    Layout {
        family: Family::Azerty,
        levels: [
            "²1234567890)=\n azertyuiop^$\n qsdfghjklmù*\n<wxcvbn,;:!",
            " &é\"'(-è_çà°+\n           ¨£\n           %µ\n>      ?./§",
        ],
    },
    Layout {
        family: Family::Russian,
        levels: [
            "ё1234567890-=\n йцукенгшщзхъ\\\n фывапролджэ\n ячсмитьбю.",
            " !\"№;%:?*()_+\n             /\n\n          ,",
        ],
    },
    Layout { family: Family::Keypad, levels: [" /*-\n789+\n456\n123\n 0.", ""] },
    Layout { family: Family::Keypad, levels: ["123\n456\n789\n*0#", ""] },
];

pub(super) fn migrate(source: &Source<'_, '_>) -> Result<Contents, Error> {
    let mut months = DictionaryBuilder::default();
    for month in MONTHS.split(' ') {
        for length in SHORTEST_MONTH..=month.len() {
            months.word(&month[..length], Entry::new(1, WordKind::Word, 0));
        }
    }
    let id = source.file.id_number();
    Ok(Contents {
        id: Some(id),
        standalone: id == BUILT_IN,
        calibration: Calibration::FORMAT_1,
        common: source.common_tables()?,
        network: Some(Network::get(source.file)?),
        dictionary: Some(Dictionary::get(source, "words")?),
        keyboards: Some(Keyboards::new(&LAYOUTS)),
        months: Some(months.finish()),
        ..Contents::new("meter")
    })
}
