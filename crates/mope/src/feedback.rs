//! Advice, as stable codes with English text. Codes are zxcvbn-ts's keys where one fits, so that
//! its translations apply.

use serde::Serialize;

/// Declares an enum of messages. Each serialises as `{"code": …, "text": …}`.
macro_rules! messages {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $text] $variant,)*
        }

        impl $name {
            /// Every message of this type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The code, which stays the same in every release.
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            /// The message in English.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.text())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let mut message = serializer.serialize_struct(stringify!($name), 2)?;
                message.serialize_field("code", self.code())?;
                message.serialize_field("text", self.text())?;
                message.end()
            }
        }
    };
}
pub(crate) use messages;

/// What is wrong with a password, and what to do about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Feedback {
    /// The main weakness.
    pub warning: Option<Warning>,
    /// What would help.
    pub suggestions: Vec<Suggestion>,
}

messages! {
    /// The main weakness of a password.
    Warning {
        TopTen "topTen" "This is one of the ten most common passwords.",
        TopHundred "topHundred" "This is one of the hundred most common passwords.",
        Common "common" "This is a common password.",
        SimilarToCommon "similarToCommon" "This is close to a common password.",
        WordByItself "wordByItself" "A single word is easy to guess.",
        CommonWords "commonWords" "A word or two with small additions is easy to guess.",
        Phrase "phrase" "Well-known phrases and everyday sentences are easy to guess.",
        NamesByThemselves "namesByThemselves" "A name on its own is easy to guess.",
        CommonNames "commonNames" "Common names are easy to guess.",
        UserInputs "userInputs" "Details of your account or of this site are easy to guess.",
        StraightRow "straightRow" "A straight line of keys is easy to guess.",
        KeyPattern "keyPattern" "A path across the keyboard is easy to guess.",
        SimpleRepeat "simpleRepeat" "A repeated character is easy to guess.",
        ExtendedRepeat "extendedRepeat" "Saying something again adds almost nothing.",
        Sequences "sequences" "Characters or words in their usual order are easy to guess.",
        Years "recentYears" "Years are easy to guess.",
        Dates "dates" "Dates are easy to guess.",
        Predictable "predictable" "This resembles passwords that many people choose.",
        Short "short" "A password this short is easy to guess.",
        SimilarToPrevious "similarToPrevious" "This is too close to your previous password.",
    }
}

messages! {
    /// A way to make a password stronger.
    Suggestion {
        UseWords "useWords" "Use several unrelated words, not a known phrase.",
        NoNeed "noNeed" "A password can be strong without symbols, digits or capitals.",
        AnotherWord "anotherWord" "Add a few unrelated, uncommon words.",
        Capitalization "capitalization" "A capital at the start adds little.",
        AllUppercase "allUppercase" "All capitals is about as easy to guess as none.",
        ReverseWords "reverseWords" "Spelling a word backwards adds little.",
        Leet "l33t" "Swapping letters for look-alike digits or symbols adds little.",
        LongerKeyboardPattern "longerKeyboardPattern" "Avoid keys that lie next to each other.",
        Repeated "repeated" "Avoid repeating words or characters.",
        Sequences "sequences" "Avoid sequences.",
        AssociatedYears "associatedYears" "Avoid years, above all those linked to you.",
        Dates "dates" "Avoid dates, above all those linked to you.",
        AvoidUserInputs "avoidUserInputs" "Leave out your name, your address and this site's name.",
        AvoidBannedWords "avoidBannedWords" "Leave out words linked to your organisation, even in disguise.",
        StartAfresh "startAfresh" "Choose a password that has nothing to do with the old one.",
    }
}
