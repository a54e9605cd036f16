//! Finds repeats, with the settings of Go's default level.

use std::collections::HashMap;

const SHORTEST: usize = 4;
pub(super) const LONGEST: usize = 258;
const WINDOW: usize = 1 << 15;
/// A repeat of the shortest length is not worth a longer distance.
const NEAR: usize = 4096;
/// From this length on, a repeat is taken without looking one byte further for a better.
const EAGER: usize = 16;
/// At this length the search stops.
const AMPLE: usize = 128;
const CANDIDATES: usize = 128;

pub(super) enum Token {
    Literal(u8),
    Copy { length: usize, distance: usize },
}

impl Token {
    pub fn length(&self) -> usize {
        match self {
            Token::Literal(_) => 1,
            Token::Copy { length, .. } => *length,
        }
    }
}

pub(super) fn tokens(input: &[u8]) -> Vec<Token> {
    let mut places = HashMap::<&[u8], Vec<usize>>::new();
    input.windows(SHORTEST).enumerate().for_each(|(at, start)| places.entry(start).or_default().push(at));
    let best_at = |at: usize| {
        let ahead = &input[at..input.len().min(at + LONGEST)];
        let places = places.get(ahead.get(..SHORTEST)?)?;
        let earlier = places[..places.partition_point(|place| *place < at)].iter().rev();
        let mut best: Option<Token> = None;
        for place in earlier.take(CANDIDATES).take_while(|place| at - **place <= WINDOW) {
            let (length, distance) =
                (input[*place..].iter().zip(ahead).take_while(|(a, b)| a == b).count(), at - place);
            if best.as_ref().is_none_or(|best| length > best.length())
                && (length > SHORTEST || distance <= NEAR)
            {
                best = Some(Token::Copy { length, distance });
                if length >= AMPLE {
                    break;
                }
            }
        }
        best
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(byte) = input.get(at) {
        let is_outdone = |copy: &Token| {
            copy.length() < EAGER && best_at(at + 1).is_some_and(|next| next.length() > copy.length())
        };
        let token = best_at(at).filter(|copy| !is_outdone(copy)).unwrap_or(Token::Literal(*byte));
        at += token.length();
        tokens.push(token);
    }
    tokens
}
