//! The binary as users meet it: files in, output and an exit status out.
#![cfg(test)]

mod general;
mod project;
mod template;
mod vars;
mod vars_round_trip;
