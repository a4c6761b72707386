//! Gives each variable the shortest free name. The most used variables choose first, and each keeps its initial if it
//! can. If there are too few letters, the locals of different functions share them.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::shrink::dialect::Dialect;
use crate::shrink::token::{DEDENT, Token, TokenKind};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

struct Variable<'a> {
    id: u32,
    original: &'a str,
    uses: usize,
    /// The top-level function that holds every use, if one does.
    function: Option<usize>,
}

pub(crate) fn choose(
    dialect: Dialect,
    tokens: &[Token],
    reserved: &[String],
) -> HashMap<u32, String> {
    let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
    let mut taken: HashSet<&str> = words.map(|token| token.sigil_and_name().1).collect();
    taken.extend(reserved.iter().map(String::as_str));
    taken.extend([
        "as", "do", "eq", "fn", "ge", "gt", "if", "in", "is", "lc", "le", "lt", "my", "ne", "no",
        "of", "or",
    ]);
    if dialect == Dialect::Perl {
        // `sort` uses `$a` and `$b`, and a function that is named like a quote operator cannot be called.
        taken.extend(["a", "b", "m", "q", "s", "x", "y"]);
    }
    let mut variables = variables(tokens);
    variables.sort_by_key(|variable| std::cmp::Reverse(variable.uses));
    // Letters that are not the initial of any variable are used first.
    let mut spare: Vec<char> = LETTERS.chars().collect();
    spare.sort_by_key(|&letter| {
        (
            letter.is_uppercase(),
            variables
                .iter()
                .any(|variable| variable.original.starts_with(letter)),
        )
    });
    let needs_sharing = variables.len()
        > LETTERS
            .chars()
            .filter(|letter| dialect != Dialect::Ruby || letter.is_lowercase())
            .filter(|letter| !taken.contains(&*letter.to_string()))
            .count();
    let mut owners: HashMap<String, Vec<Option<usize>>> = HashMap::new();
    let (mut names, mut longer) = (HashMap::new(), longer_names());
    for variable in variables {
        // In Ruby a capital makes a constant.
        let is_capital =
            |name: &str| dialect == Dialect::Ruby && name.starts_with(char::is_uppercase);
        let fits = |name: &String| is_capital(name) == is_capital(variable.original);
        let is_free =
            |name: &String| fits(name) && !taken.contains(&**name) && !owners.contains_key(name);
        let can_share = |name: &String| {
            let is_other_function =
                |function: &Option<usize>| function.is_some() && *function != variable.function;
            variable.function.is_some()
                && owners
                    .get(name)
                    .is_some_and(|functions| functions.iter().all(is_other_function))
        };
        let initial = variable
            .original
            .chars()
            .take(1)
            .filter(char::is_ascii_alphabetic);
        let letters = || {
            initial
                .clone()
                .chain(spare.iter().copied())
                .map(String::from)
        };
        let name = (letters().find(|name| needs_sharing && fits(name) && can_share(name)))
            .or_else(|| letters().find(is_free))
            .or_else(|| longer.find(is_free))
            .unwrap_or_else(|| variable.original.to_owned());
        owners
            .entry(name.clone())
            .or_default()
            .push(variable.function);
        names.insert(variable.id, name);
    }
    names
}

fn longer_names() -> impl Iterator<Item = String> {
    LETTERS.chars().flat_map(|first| {
        LETTERS
            .chars()
            .map(move |second| format!("{first}{second}"))
    })
}

fn variables(tokens: &[Token]) -> Vec<Variable<'_>> {
    let mut variables = BTreeMap::new();
    let (mut depth, mut item, mut in_function) = (0, 0, false);
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 && token.is("(") {
            in_function |=
                at > 1 && tokens[at - 2].is_any(&["def", "fn", "function", "int", "void", "bool"]);
        }
        depth += i32::from(token.opens()) - i32::from(token.closes());
        if depth == 0 && token.is_any(&[";", "}", DEDENT]) {
            (item, in_function) = (item + 1, false);
        }
        if let Some(id) = token.var() {
            let (original, function) = (token.sigil_and_name().1, in_function.then_some(item));
            let variable = variables.entry(id).or_insert(Variable {
                id,
                original,
                uses: 0,
                function,
            });
            variable.uses += 1;
            variable.function = variable.function.filter(|_| variable.function == function);
        }
    }
    variables.into_values().collect()
}
