//! Arguments and environments as `exec` takes them.

use std::ffi::{CString, OsString, c_char};
use std::io;
use std::os::unix::ffi::OsStringExt;

/// A null-terminated array of C strings, which it owns.
pub(crate) struct CStrings {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStrings {
    pub(crate) fn new(words: impl Iterator<Item = OsString>) -> io::Result<CStrings> {
        let strings = words
            .map(|word| CString::new(word.into_vec()))
            .collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr());
        Ok(CStrings {
            pointers: pointers.chain([std::ptr::null()]).collect(),
            _strings: strings,
        })
    }

    pub(crate) fn as_ptr(&self) -> *const *const c_char {
        self.pointers.as_ptr()
    }
}
