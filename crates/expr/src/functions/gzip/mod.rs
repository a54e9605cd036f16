//! gzip with the very bytes that Go gives, for `base64gzip`.
//!
//! Any other compressor makes other choices, and its result would show as a change in every diff.

mod huffman;
mod matches;

use huffman::Code;
use matches::Token;

const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const TOKENS_PER_BLOCK: usize = 1 << 14;
const END_OF_BLOCK: usize = 256;
const LENGTH_SYMBOL_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A value and its width in bits.
type Field = (usize, u32);

/// A symbol of one of deflate's alphabets, with the extra bits that follow it.
#[derive(Clone, Copy)]
struct Symbol {
    number: usize,
    extra: Field,
}

impl Symbol {
    fn bare(number: usize) -> Symbol {
        Symbol { number, extra: (0, 0) }
    }

    /// Lengths and distances are coded by their highest bit and the `kept` bits below that.
    fn ranged(first: usize, value: usize, kept: u32) -> Symbol {
        let width = value.checked_ilog2().unwrap_or(0).saturating_sub(kept);
        Symbol {
            number: first + ((width as usize) << kept) + (value >> width),
            extra: (value & ((1 << width) - 1), width),
        }
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    free_bits: u32,
}

impl Writer {
    fn write(&mut self, (value, width): Field) {
        for bit in 0..width {
            if self.free_bits == 0 {
                self.bytes.push(0);
                self.free_bits = 8;
            }
            if let Some(last) = self.bytes.last_mut() {
                *last |= ((value >> bit & 1) as u8) << (8 - self.free_bits);
            }
            self.free_bits -= 1;
        }
    }

    fn store(&mut self, bytes: &[u8], is_last: bool) {
        self.write((is_last.into(), 3));
        self.free_bits = 0;
        let length = bytes.len() as u16;
        self.bytes.extend([&length.to_le_bytes(), &(!length).to_le_bytes(), bytes].concat());
    }
}

pub(super) fn gzip(input: &[u8]) -> Vec<u8> {
    let (mut writer, mut rest) = (Writer { bytes: HEADER.into(), free_bits: 0 }, input);
    for tokens in matches::tokens(input).chunks(TOKENS_PER_BLOCK) {
        let (bytes, after) = rest.split_at(tokens.iter().map(Token::length).sum());
        let fields = compressed(tokens);
        if bytes.len() <= u16::MAX.into() && (bytes.len() + 5) * 8 < width(&fields) {
            writer.store(bytes, false);
        } else {
            fields.into_iter().for_each(|field| writer.write(field));
        }
        rest = after;
    }
    // Terraform flushes and then closes, which gives an empty block each.
    writer.store(&[], false);
    writer.store(&[], true);
    let mut checksum = flate2::Crc::new();
    checksum.update(input);
    [writer.bytes, checksum.sum().to_le_bytes().into(), checksum.amount().to_le_bytes().into()].concat()
}

fn width(fields: &[Field]) -> usize {
    fields.iter().map(|(_, width)| *width as usize).sum()
}

/// A block with the fixed codes or with its own, whichever is shorter.
fn compressed(tokens: &[Token]) -> Vec<Field> {
    let symbols = |token: &Token| match *token {
        Token::Literal(byte) => (Symbol::bare(byte.into()), None),
        Token::Copy { length, distance } => {
            let length = if length == matches::LONGEST {
                Symbol::bare(285)
            } else {
                Symbol::ranged(257, length - 3, 2)
            };
            (length, Some(Symbol::ranged(0, distance - 1, 1)))
        }
    };
    let pairs: Vec<_> = tokens.iter().map(symbols).chain([(Symbol::bare(END_OF_BLOCK), None)]).collect();
    let mut distances: Vec<Symbol> = pairs.iter().filter_map(|(_, distance)| *distance).collect();
    // A block must describe one distance at least, and Go counts that one's bits as if it were used.
    let phantom = usize::from(distances.is_empty());
    distances.extend(std::iter::repeat_n(Symbol::bare(0), phantom));
    let block = |header: Vec<Field>, [literals, distances]: &[Code; 2]| {
        let fields = pairs.iter().flat_map(|(first, distance)| {
            literals
                .spell(first)
                .into_iter()
                .chain(distance.iter().flat_map(|distance| distances.spell(distance)))
        });
        header.into_iter().chain(fields).collect::<Vec<Field>>()
    };
    let own_codes = [Code::optimal(pairs.iter().map(|(first, _)| first), 15), Code::optimal(&distances, 15)];
    let (own, fixed) = (block(description(&own_codes), &own_codes), block(vec![(2, 3)], &Code::fixed()));
    if width(&own) + phantom < width(&fixed) + 5 * phantom { own } else { fixed }
}

/// The header of a block that brings its own codes.
fn description([literals, distances]: &[Code; 2]) -> Vec<Field> {
    let mut symbols = Vec::new();
    for run in [&literals.widths[..], &distances.widths].concat().chunk_by(|a, b| a == b) {
        let (width, mut left) = (run[0] as usize, run.len());
        while left > 0 {
            let (symbol, count) = match (width, left) {
                (0, 11..) => (Symbol { number: 18, extra: (left.min(138) - 11, 7) }, left.min(138)),
                (0, 3..) => (Symbol { number: 17, extra: (left - 3, 3) }, left),
                (_, 3..) if left < run.len() => {
                    (Symbol { number: 16, extra: (left.min(6) - 3, 2) }, left.min(6))
                }
                _ => (Symbol::bare(width), 1),
            };
            symbols.push(symbol);
            left -= count;
        }
    }
    let code = Code::optimal(&symbols, 7);
    let widths = LENGTH_SYMBOL_ORDER.map(|number| code.widths.get(number).map_or(0, |width| *width as usize));
    let listed = widths.iter().rposition(|width| *width > 0).map_or(0, |last| last + 1).max(4);
    let counts = [(4, 3), (literals.widths.len() - 257, 5), (distances.widths.len() - 1, 5), (listed - 4, 4)];
    let widths = widths.into_iter().take(listed).map(|width| (width, 3));
    counts.into_iter().chain(widths).chain(symbols.iter().flat_map(|symbol| code.spell(symbol))).collect()
}
