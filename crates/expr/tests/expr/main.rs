#![cfg(test)]

mod harness;
mod recorded;
