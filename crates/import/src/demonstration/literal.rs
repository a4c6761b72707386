//! Writes an argument as source code, by the templates in a language's `link.values`.

use std::collections::BTreeMap;

use golf_model::config::LanguageSpec;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::language::value_type::ValueType;

pub(super) struct LiteralWriter<'a> {
    pub spec: &'a LanguageSpec,
    /// The template for each kind of value. `{}` is the plain literal, or a list's items.
    pub templates: &'a BTreeMap<String, String>,
}

impl LiteralWriter<'_> {
    fn template(&self, key: &str) -> Option<&str> {
        self.templates.get(key).map(String::as_str)
    }

    /// The text between arguments, and between the items of a list.
    pub(super) fn separator(&self) -> &str {
        self.template("separator").unwrap_or(", ")
    }

    pub(super) fn type_name(&self, value_type: &ValueType) -> String {
        value_type.type_name(&self.spec.types.clone().unwrap_or_default())
    }

    /// A plain string literal.
    pub(super) fn string(&self, text: &str) -> String {
        let literal = |syntax| Value::Text(text.to_owned()).literal(syntax);
        match self.template("quotes") {
            Some("shell") => super::program::quote(text),
            Some("single") => literal(LiteralSyntax::Perl),
            Some("interpolated") => literal(LiteralSyntax::Json).replace('$', r"\$"),
            _ => literal(self.spec.literals.unwrap_or(LiteralSyntax::Json)),
        }
    }

    pub(super) fn write(&self, value: &Value, value_type: &ValueType) -> String {
        let (key, plain) = match (value, value_type) {
            _ if self.templates.is_empty() => {
                return value.literal(self.spec.literals.unwrap_or(LiteralSyntax::Json));
            }
            (Value::Text(text), ValueType::Character) if self.template("character").is_some() => (
                "character",
                text.replace('\\', r"\\")
                    .replace('\'', r"\'")
                    .replace('\n', r"\n"),
            ),
            (Value::Text(text), _) => ("string", self.string(text)),
            (Value::Bool(truth), _) => (if *truth { "true" } else { "false" }, truth.to_string()),
            (Value::Number(digits), ValueType::Float) if !digits.contains(['.', 'e', 'E']) => {
                return self.write(&Value::Number(format!("{digits}.0")), value_type);
            }
            (Value::Number(digits), ValueType::Long) if self.template("long").is_some() => {
                ("long", digits.clone())
            }
            (Value::Number(digits), ValueType::Big) if self.template("big").is_some() => {
                ("big", digits.clone())
            }
            (Value::Number(digits), _) if digits.starts_with('-') => ("negative", digits.clone()),
            (Value::Tuple(items), ValueType::Pair(types)) if self.template("pair").is_some() => {
                let parts = items
                    .iter()
                    .zip(types.iter())
                    .map(|(it, own)| self.write(it, own));
                ("pair", Vec::from_iter(parts).join(", "))
            }
            (Value::List(items) | Value::Tuple(items), _) => return self.list(items, value_type),
            _ => ("", value.literal(LiteralSyntax::Json)),
        };
        self.template(key).unwrap_or("{}").replace("{}", &plain)
    }

    fn list(&self, items: &[Value], list_type: &ValueType) -> String {
        let item_type = match list_type {
            ValueType::List(item) => item,
            _ => &ValueType::Any,
        };
        let table = self
            .template("table")
            .filter(|_| matches!(item_type, ValueType::List(_)));
        let template = table.or(self.template("list")).unwrap_or("[{}]");
        let separator = self.template("item_separator").unwrap_or(self.separator());
        let items = items.iter().map(|item| self.write(item, item_type));
        // A C list ends in a zero, which needs no comma before it if the list is empty.
        let items = items.chain(self.template("last_item").map(str::to_owned));
        (template.replace("{item}", &self.type_name(item_type)))
            .replace("{}", &Vec::from_iter(items).join(separator))
    }
}
