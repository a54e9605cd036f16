//! The binary as users meet it: files in, output and an exit status out.
#![cfg(test)]

mod check;
mod diff;
mod directives;
mod docs;
mod downloads;
mod eval;
mod faults;
mod fix;
mod fixtures;
mod formats;
mod general;
mod interrupts;
mod modules;
mod plan;
mod plans;
mod project;
mod releases;
mod saved_files;
mod server;
mod settings;
mod show;
mod stored;
mod template;
mod vars;
mod vars_round_trip;
mod why;
