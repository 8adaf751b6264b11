//! Errors in the arguments, without the password that someone may have typed among them.

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

/// The commands that ask for a password, where it is likeliest to be given by mistake.
const PROMPTING: [&str; 2] = ["check", "tweaks"];

/// The error with `…` for what the user typed, where that could be a password.
pub fn redact(mut error: Error) -> Error {
    let prompts =
        std::env::args_os().nth(1).is_some_and(|name| PROMPTING.iter().any(|it| name == *it));
    let typed = match error.kind() {
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        ErrorKind::TooManyValues => ContextKind::InvalidValue,
        ErrorKind::InvalidValue | ErrorKind::ValueValidation if prompts => {
            ContextKind::InvalidValue
        }
        ErrorKind::UnknownArgument if prompts => ContextKind::InvalidArg,
        _ => return error,
    };
    // An empty value is how clap knows to say that one is missing.
    if matches!(error.get(typed), Some(ContextValue::String(text)) if !text.is_empty()) {
        error.insert(typed, ContextValue::String("…".into()));
    }
    // The tip on passing it as a value quotes it again.
    error.remove(ContextKind::Suggested);
    error
}
