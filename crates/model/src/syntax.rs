//! The languages whose syntax golf knows, with their reserved words and operators.

use serde::{Deserialize, Serialize};

/// The languages whose syntax `golf shrink` knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// Python 2 and 3.
    Python,
    /// Rust, in any edition.
    Rust,
    /// C and C++.
    C,
    /// JavaScript, without TypeScript's additions.
    JavaScript,
    /// Perl 5.
    Perl,
    /// Ruby, with its blocks and `%` literals.
    Ruby,
    /// Any language: words, characters and white space, with no meaning attached.
    Plain,
}

impl Syntax {
    /// The lower-case name, which is also the key of the language's rewrite rules.
    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Rust => "rust",
            Self::C => "c",
            Self::JavaScript => "javascript",
            Self::Perl => "perl",
            Self::Ruby => "ruby",
            Self::Plain => "plain",
        }
    }

    /// Whether `word` can be neither a value nor a function.
    #[rustfmt::skip]
    pub fn is_reserved(self, word: &str) -> bool {
        match self {
            Self::Python => matches!(word,
                "and" | "as" | "assert" | "async" | "await" | "break" | "class" | "continue" | "def"
                | "del" | "elif" | "else" | "except" | "finally" | "for" | "from" | "global" | "if"
                | "import" | "in" | "is" | "is not" | "lambda" | "nonlocal" | "not" | "not in" | "or"
                | "pass" | "raise" | "return" | "try" | "while" | "with" | "yield"),
            Self::Rust => matches!(word,
                "as" | "break" | "const" | "continue" | "dyn" | "else" | "enum" | "fn" | "for" | "if"
                | "impl" | "in" | "let" | "loop" | "match" | "mod" | "move" | "mut" | "pub" | "ref"
                | "return" | "static" | "struct" | "trait" | "type" | "unsafe" | "use" | "where"
                | "while"),
            Self::C => is_c_type(word) || matches!(word,
                "break" | "case" | "class" | "continue" | "default" | "delete" | "do" | "else" | "enum"
                | "for" | "goto" | "if" | "namespace" | "new" | "return" | "struct" | "switch"
                | "template" | "typedef" | "union" | "using" | "while"),
            Self::JavaScript => matches!(word,
                "async" | "await" | "break" | "case" | "catch" | "class" | "const" | "continue"
                | "default" | "delete" | "do" | "else" | "extends" | "finally" | "for" | "function"
                | "if" | "in" | "instanceof" | "let" | "new" | "of" | "return" | "switch" | "throw"
                | "try" | "typeof" | "var" | "void" | "while" | "yield"),
            Self::Perl => matches!(word,
                "and" | "cmp" | "do" | "else" | "elsif" | "eq" | "for" | "foreach" | "ge" | "gt" | "if"
                | "last" | "le" | "local" | "lt" | "my" | "ne" | "next" | "not" | "or" | "our"
                | "package" | "return" | "sub" | "unless" | "until" | "use" | "while" | "x" | "xor"),
            Self::Ruby => matches!(word,
                "and" | "begin" | "break" | "case" | "class" | "def" | "do" | "else" | "elsif" | "end"
                | "ensure" | "for" | "if" | "in" | "module" | "next" | "not" | "or" | "redo" | "rescue"
                | "retry" | "return" | "then" | "unless" | "until" | "when" | "while"),
            Self::Plain => false,
        }
    }

    /// The operators that have more than one character, longest first.
    #[rustfmt::skip]
    pub fn long_operators(self) -> &'static [&'static str] {
        match self {
            Self::Python => &[
                "**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==", "!=", "->",
                ":=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@="],
            Self::Rust => &[
                "..=", ">>=", "<<=", "..", "::", "->", "=>", "&&", "||", ">>", "<<", "<=", ">=", "==",
                "!=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="],
            Self::C => &[
                "...", ">>=", "<<=", "::", "->", "++", "--", "&&", "||", ">>", "<<", "<=", ">=", "==",
                "!=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"],
            Self::JavaScript => &[
                ">>>=", "...", "===", "!==", "**=", ">>>", ">>=", "<<=", "&&=", "||=", "??=", "=>", "**",
                "++", "--", "&&", "||", "??", "?.", ">>", "<<", "<=", ">=", "==", "!=", "+=", "-=", "*=",
                "/=", "%=", "&=", "|=", "^="],
            Self::Perl => &[
                "<=>", "...", "**=", "||=", "&&=", "//=", ">>=", "<<=", "=>", "->", "=~", "!~", "**", "++",
                "--", "&&", "||", "//", "..", ">>", "<<", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=",
                "%=", "&=", "|=", "^=", ".="],
            Self::Ruby => &[
                "<=>", "===", "...", "**=", "||=", "&&=", ">>=", "<<=", "=>", "->", "=~", "!~", "**", "&&",
                "||", "&.", "::", "..", ">>", "<<", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "%=",
                "&=", "|=", "^="],
            Self::Plain => &[],
        }
    }
}

/// Whether `word` can be part of the type in a C declaration.
#[rustfmt::skip]
pub fn is_c_type(word: &str) -> bool {
    matches!(word,
        "auto" | "bool" | "char" | "const" | "constexpr" | "double" | "float" | "inline" | "int" | "long"
        | "short" | "signed" | "size_t" | "static" | "unsigned" | "void")
}
