//! Internal to tfvalues, with no stable API: input variables, their repairs and encodings.
//!
//! [`resolve`] gives a root module's inputs as Terraform would take them, with what is wrong or lost.

mod advice;
mod assignment;
mod broken_file;
mod cli_args;
mod document;
mod encode;
mod examine;
mod example;
mod gather;
mod misread;
mod names;
mod repair;
mod resolve;
mod rules;
mod split;
mod var_file;

pub use assignment::{Argument, Channel, Given, Source};
pub use document::read_value;
pub use encode::{Carrier, EncodeError, Shell, encode};
pub use example::example;
pub use resolve::{Input, Inputs, resolve};
pub use rules::RULES;
pub use split::further_pieces;
pub use var_file::MAX_VAR_FILE_BYTES;
