//! The meter as a WebAssembly module with no imports, which `js/engine.ts` drives.
//!
//! The caller asks for room with [`reserve`], writes its input there, and calls an operation. That
//! leaves a [`Tape`] at [`output`], and returns whether it holds the result and not an error's text.
//! So small an interface needs no generated glue, and Cargo alone builds it.
#![allow(unsafe_code, reason = "exporting a name is unsafe; the module links with nothing else")]

mod tape;

use std::cell::RefCell;
use std::error::Error;

use mope::Meter;
use mope::tweak::TweakModel;
use mope::zxcvbn::{self, Indices};
use mope_request::Request;
use serde::Serialize;
use tape::Tape;

/// The handle of the built-in meter.
const BUILTIN: usize = 0;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static OUTPUT: RefCell<Tape> = RefCell::default();
    static TWEAKS: RefCell<Option<TweakModel>> = const { RefCell::new(None) };
    /// Indexed by handle.
    static METERS: RefCell<Vec<Option<Meter>>> = RefCell::new(vec![Some(Meter::builtin().clone())]);
}

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Makes room for this many bytes of input, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(length, 0);
        input.as_mut_ptr()
    })
}

/// The address of the last operation's tape.
#[unsafe(no_mangle)]
pub extern "C" fn output() -> *const f64 {
    OUTPUT.with_borrow(Tape::address)
}

/// Takes a request in JSON, and gives its estimate.
#[unsafe(no_mangle)]
pub extern "C" fn estimate(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, input| {
        give(&Request::from_json(str::from_utf8(input)?)?.estimate(meter)?)
    })
}

/// Takes a request in JSON, and gives zxcvbn's result.
#[unsafe(no_mangle)]
pub extern "C" fn zxcvbn(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, input| {
        let request = Request::from_json(str::from_utf8(input)?)?;
        give(&zxcvbn::rate(meter, &request.password, &request.user_inputs, Indices::Utf16))
    })
}

/// Gives the model's id.
#[unsafe(no_mangle)]
pub extern "C" fn id(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, _| give(&meter.id()))
}

/// Takes a meter file, and gives a handle to its meter.
#[unsafe(no_mangle)]
pub extern "C" fn open(handle: usize, length: usize) -> bool {
    operate(handle, length, |_, input| give(&keep(with_tweaks(&Meter::from_bytes(input)?))))
}

/// Takes a request whose account details are words, and gives a handle to a meter that knows them.
#[unsafe(no_mangle)]
pub extern "C" fn with_words(handle: usize, length: usize) -> bool {
    operate(handle, length, |meter, input| {
        give(&keep(meter.with_words(Request::from_json(str::from_utf8(input)?)?.user_inputs)))
    })
}

/// Takes a tweak model's file, which every meter uses from then on.
#[unsafe(no_mangle)]
pub extern "C" fn load_tweaks(handle: usize, length: usize) -> bool {
    operate(handle, length, |_, input| {
        TWEAKS.set(Some(TweakModel::from_bytes(input)?));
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
    Ok(OUTPUT.with_borrow_mut(|output| output.record(value))?)
}

fn operate(handle: usize, length: usize, work: impl FnOnce(&Meter, &[u8]) -> Outcome) -> bool {
    let outcome = METERS
        .with_borrow(|meters| meters.get(handle).cloned().flatten())
        .ok_or_else(|| "the meter is closed".into())
        .and_then(|meter| INPUT.with_borrow(|input| work(&meter, &input[..length])));
    outcome.map_err(|error| give(&error.to_string())).is_ok()
}
