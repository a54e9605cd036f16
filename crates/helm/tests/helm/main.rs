#![cfg(test)]

mod loading;
mod merging;
mod rendering;
mod strvals;
mod support;
mod vocabulary;
