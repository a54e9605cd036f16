//! Flat tables for the nodes of a tree.

use std::marker::PhantomData;

/// Nodes that lie side by side in a [`Tree`](super::Tree).
#[derive(Clone, Copy, Debug)]
pub struct Slice<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

impl<T> Slice<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

impl<T> Default for Slice<T> {
    fn default() -> Slice<T> {
        Slice { start: 0, end: 0, of: PhantomData }
    }
}

#[derive(Debug)]
pub struct Arena<T> {
    items: Vec<T>,
    /// The items of lists that are still being parsed, innermost last.
    pending: Vec<T>,
}

impl<T> Default for Arena<T> {
    fn default() -> Arena<T> {
        Arena { items: Vec::new(), pending: Vec::new() }
    }
}

impl<T: Copy> Arena<T> {
    #[inline]
    pub fn get(&self, slice: Slice<T>) -> &[T] {
        self.items.get(slice.start as usize..slice.end as usize).unwrap_or_default()
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// Adds an item for good. Lists that hold no others can be built so, and taken with `since`.
    #[inline]
    pub fn add(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub fn since(&self, start: usize) -> Slice<T> {
        Slice { start: start as u32, end: self.items.len() as u32, of: PhantomData }
    }

    /// Starts a list between whose items other lists may be built.
    #[inline]
    pub fn open(&self) -> usize {
        self.pending.len()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.pending.push(item);
    }

    #[inline]
    pub fn close(&mut self, opened: usize) -> Slice<T> {
        let start = self.items.len();
        self.items.extend_from_slice(self.pending.get(opened..).unwrap_or_default());
        self.pending.truncate(opened);
        self.since(start)
    }
}
