//! Tests through the binary, one module for each topic.

mod answers;
mod bench;
mod board;
mod board_page;
mod board_since;
mod compare;
mod habits;
mod import;
mod kattis;
mod shrink;
mod strictness;
mod support;
mod watch;
