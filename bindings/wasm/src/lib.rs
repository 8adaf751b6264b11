//! The meter as a WebAssembly module with no imports, which `js/engine.ts` drives.
//!
//! The caller asks for room with [`reserve`], writes the [`Arguments`] there, and calls an
//! operation. That leaves a value at [`output`], and returns whether it is the result and not an
//! error's text.
//!
//! So small an interface needs no generated glue, and Cargo alone builds it.
#![allow(unsafe_code, reason = "exporting a name is unsafe; the module links with nothing else")]

mod arguments;
mod serializer;

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Display;

use arguments::Arguments;
use mope::tweak::TweakModel;
use mope::zxcvbn::{self, Indices};
use mope::{Meter, Policy};
use mope_request::{Error, MeterOptions, Request};
use serde::Serialize;
use serializer::Serializer;

/// The handle of the built-in meter.
const BUILTIN: usize = 0;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static OUTPUT: RefCell<Serializer> = RefCell::default();
    static TWEAKS: RefCell<Option<TweakModel>> = const { RefCell::new(None) };
    /// Indexed by handle.
    static METERS: RefCell<Vec<Option<Meter>>> = RefCell::new(vec![Some(Meter::builtin().clone())]);
}

/// An error's text.
struct Failure(String);

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

type Outcome<T = ()> = Result<T, Failure>;

/// Makes room for this many bytes of input, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(length, 0);
        input.as_mut_ptr()
    })
}

/// The address of the last operation's result.
#[unsafe(no_mangle)]
pub extern "C" fn output() -> *const f64 {
    OUTPUT.with_borrow(Serializer::address)
}

/// Takes a password, its options and then account details, and gives the estimate.
#[unsafe(no_mangle)]
pub extern "C" fn estimate(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, mut arguments| {
        let request = Request {
            password: arguments.text().ok_or(Error::Password)?.into(),
            previous: arguments.text().map(Cow::Borrowed),
            policy: Policy {
                standard: arguments.parse().or(Err(Error::Policy))?,
                min_score: arguments.parse().or(Err(Error::MinScore))?,
            },
            min_length: arguments.parse().or(Err(Error::MinLength))?,
            explain: arguments.parse().or(Err(Error::Explain))?.unwrap_or(false),
            user_inputs: arguments.texts().into_iter().map(Cow::Borrowed).collect(),
        };
        give(&request.estimate(meter)?)
    })
}

/// Takes a password and account details, and gives zxcvbn's result.
#[unsafe(no_mangle)]
pub extern "C" fn zxcvbn(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, mut arguments| {
        let password = arguments.text().ok_or(Error::Password)?;
        give(&zxcvbn::rate(meter, password, &arguments.texts(), Indices::Utf16))
    })
}

/// Gives the model's id.
#[unsafe(no_mangle)]
pub extern "C" fn id(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, _| give(&meter.id()))
}

/// Takes a meter's options, and gives a handle to that meter.
#[unsafe(no_mangle)]
pub extern "C" fn open(handle: usize, length: usize) -> bool {
    operate(handle, length, |_, mut arguments| {
        let options = MeterOptions {
            model: arguments.bytes(),
            names: arguments.texts(),
            files: std::iter::from_fn(|| arguments.bytes()).collect(),
            dictionary: arguments.texts(),
            words: arguments.texts(),
        };
        give(&keep(with_tweaks(&options.open()?)))
    })
}

/// Takes a tweak model's file, which every meter uses from then on.
#[unsafe(no_mangle)]
pub extern "C" fn load_tweaks(handle: usize, length: usize) -> bool {
    operate(handle, length, |_, mut arguments| {
        TWEAKS.set(Some(TweakModel::from_bytes(arguments.bytes().unwrap_or_default())?));
        METERS.with_borrow_mut(|meters| {
            meters.iter_mut().flatten().for_each(|meter| *meter = with_tweaks(meter));
        });
        give(&())
    })
}

/// Frees a meter.
#[unsafe(no_mangle)]
pub extern "C" fn close(handle: usize) {
    if handle != BUILTIN {
        METERS.with_borrow_mut(|meters| meters.get_mut(handle).and_then(Option::take));
    }
}

fn with_tweaks(meter: &Meter) -> Meter {
    TWEAKS
        .with_borrow(Clone::clone)
        .map_or_else(|| meter.clone(), |tweaks| meter.with_tweaks(tweaks))
}

fn keep(meter: Meter) -> usize {
    METERS.with_borrow_mut(|meters| {
        let handle = meters.iter().position(Option::is_none).unwrap_or(meters.len());
        meters.resize(meters.len().max(handle + 1), None);
        meters[handle] = Some(meter);
        handle
    })
}

fn give(value: &impl Serialize) -> Outcome {
    Ok(OUTPUT.with_borrow_mut(|output| output.write(value))?)
}

/// Runs an operation on a meter, and leaves the error's text if it fails.
#[inline(never)]
fn operate(handle: usize, length: usize, work: fn(&Meter, Arguments<'_>) -> Outcome) -> bool {
    let outcome = METERS
        .with_borrow(|meters| meters.get(handle).cloned().flatten())
        .ok_or_else(|| "the meter is closed".into())
        .and_then(|meter| INPUT.with_borrow(|input| work(&meter, Arguments(&input[..length]))));
    outcome.map_err(|Failure(text)| give(&text)).is_ok()
}
