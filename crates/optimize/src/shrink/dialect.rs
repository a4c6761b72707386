//! The languages whose syntax the shrinker knows, and their reserved words.

use super::token::{Kind, Token};

pub use golf_model::syntax::Syntax as Dialect;
pub use golf_model::syntax::is_c_type;

impl Token {
    /// Whether this is a word that can be neither a value nor a function.
    pub(crate) fn is_keyword(&self, dialect: Dialect) -> bool {
        self.kind == Kind::Word && dialect.is_reserved(&self.text)
    }
}

/// Whether `token` is `=` or an operator such as `+=`.
pub(crate) fn is_assignment(token: &Token) -> bool {
    token.kind == Kind::Punct
        && token.text.ends_with('=')
        && !token.is_any(&["==", "!=", "<=", ">=", "===", "!==", "..="])
}
