//! The ways, besides its code page and UTF-8, in which a language's golfers count a program.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    /// The language reads bytes, so a file may be saved in Latin-1.
    #[serde(rename = "latin-1")]
    Latin1,
    #[serde(rename = "utf-16")]
    Utf16,
    /// Two bytes for each line end.
    Crlf,
    /// One byte a character, even outside the page.
    Characters,
    /// One byte a key, where `<Esc>` and `<C-r>` name keys.
    Keystrokes,
    /// The bytes of a hex listing.
    Listing,
    /// The post shows the program in another form than the one that is stored, so no claim can be refuted exactly.
    Tokens,
}
