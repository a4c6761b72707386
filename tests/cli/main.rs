//! Tests through the binary, one module for each topic.

mod answers;
mod import;
mod kattis;
mod support;
