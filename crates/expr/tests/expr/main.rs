#![cfg(test)]

mod constraints;
mod generated;
mod grammar;
mod harness;
mod recorded;
mod trace;
mod unknowns;
