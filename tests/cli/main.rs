//! Tests through the binary, one module for each topic.

mod support;
