//! Deflate's prefix codes.

use std::collections::BTreeMap;

use super::{Field, Symbol};

pub(super) struct Code {
    /// By symbol, up to the last that is used.
    pub widths: Vec<u32>,
    words: Vec<usize>,
}

impl Code {
    fn canonical(widths: Vec<u32>) -> Code {
        let (mut words, mut next) = (vec![0; widths.len()], 0_usize);
        for width in 1..=15 {
            for (word, _) in words.iter_mut().zip(&widths).filter(|(_, own)| **own == width) {
                *word = next.reverse_bits() >> (usize::BITS - width);
                next += 1;
            }
            next <<= 1;
        }
        Code { widths, words }
    }

    /// The two codes that RFC 1951 fixes: for literals and lengths, and for distances.
    pub fn fixed() -> [Code; 2] {
        [[&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat(), vec![5; 30]].map(Code::canonical)
    }

    /// The shortest code with no word wider than `widest`, by package-merge. A package wins a tie, as in Go.
    pub fn optimal<'a>(symbols: impl IntoIterator<Item = &'a Symbol>, widest: usize) -> Code {
        let mut counts = BTreeMap::<usize, usize>::new();
        symbols.into_iter().for_each(|symbol| *counts.entry(symbol.number).or_default() += 1);
        let mut widths = vec![0; counts.keys().next_back().map_or(0, |last| last + 1)];
        let mut leaves: Vec<(usize, usize)> =
            counts.into_iter().map(|(number, count)| (count, number)).collect();
        leaves.sort_unstable();
        // Each row holds weights in order, and tells leaves from packages of the row before.
        let mut rows: Vec<Vec<(usize, bool)>> = Vec::new();
        for _ in 0..widest.min(leaves.len().max(2) - 1) {
            let pairs = rows.last().into_iter().flat_map(|row| row.chunks_exact(2));
            let packages = pairs.map(|pair| (pair[0].0 + pair[1].0, false));
            let mut row: Vec<_> = packages.chain(leaves.iter().map(|(count, _)| (*count, true))).collect();
            row.sort_unstable();
            rows.push(row);
        }
        let mut taken = 2 * leaves.len().max(2) - 2;
        for row in rows.iter().rev() {
            let leaves_taken = row.iter().take(taken).filter(|(_, is_leaf)| *is_leaf).count();
            leaves.iter().take(leaves_taken).for_each(|(_, number)| widths[*number] += 1);
            taken = 2 * (taken - leaves_taken);
        }
        Code::canonical(widths)
    }

    pub fn spell(&self, symbol: &Symbol) -> [Field; 2] {
        [(self.words[symbol.number], self.widths[symbol.number]), symbol.extra]
    }
}
