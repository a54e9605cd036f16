//! Random text and numbers.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::signature::{Fresh, FreshText};
use crate::exec::Context;
use crate::limits::check_text;
use crate::{Error, Mode, Result, Value};

functions! {
    randAlphaNum[context](count: i64) -> FreshText = characters(context, count, u8::is_ascii_alphanumeric)?;
    randAlpha[context](count: i64) -> FreshText = characters(context, count, u8::is_ascii_alphabetic)?;
    randNumeric[context](count: i64) -> FreshText = characters(context, count, u8::is_ascii_digit)?;
    randAscii[context](count: i64) -> FreshText = characters(context, count, |byte| !byte.is_ascii_control())?;
    randBytes[context](count: i64) -> FreshText = {
        let count = count.try_into().map_err(|_| Error::other("runtime error: makeslice: len out of range"))?;
        check_text(count)?;
        let bytes: Vec<u8> = context.random().random_iter().take(count).collect();
        context.impure_text(BASE64_STANDARD.encode(bytes))
    };
    randInt[context](least: i64, end: i64) -> Fresh = match end.checked_sub(least) {
        Some(1..) => Fresh(context.impure(Value::int(context.random().random_range(least..end)))),
        _ => Err(Error::other("invalid argument to Intn"))?,
    };
    uuidv4[context]() -> FreshText = {
        context.impure_text(uuid::Builder::from_random_bytes(context.random().random()).into_uuid().to_string())
    };
    shuffle[context](text: &str) -> FreshText = {
        let mut characters: Vec<char> = text.chars().collect();
        characters.shuffle(&mut context.random());
        context.impure_text(characters.into_iter().collect())
    };
}

impl Context {
    /// A secure generator, or one that gives the same stand-ins at every call.
    pub(super) fn random(&self) -> StdRng {
        match self.mode {
            Mode::Real => StdRng::from_rng(&mut rand::rng()),
            Mode::StandIn => StdRng::seed_from_u64(0),
        }
    }

    /// A result that differs from run to run, so that a stand-in for it is a guess.
    pub(super) fn impure(&self, value: Value) -> Value {
        if self.mode == Mode::StandIn { value.guessed() } else { value }
    }

    pub(super) fn impure_text(&self, text: String) -> FreshText {
        FreshText(self.impure(text.into()))
    }
}

fn characters(context: &Context, count: i64, allowed: fn(&u8) -> bool) -> Result<FreshText> {
    let count = count.try_into().unwrap_or(0);
    check_text(count)?;
    // A stand-in avoids punctuation, which could make a manifest fail to parse by chance.
    let suits = |byte: &u8| allowed(byte) && (context.mode == Mode::Real || byte.is_ascii_alphanumeric());
    let (alphabet, mut random): (Vec<u8>, _) = ((0..0x80).filter(suits).collect(), context.random());
    Ok(context.impure_text(
        (0..count).filter_map(|_| alphabet.choose(&mut random)).map(|&byte| char::from(byte)).collect(),
    ))
}
