//! Renders a harness's template, as `docs/reference/functions.md` describes. Braces that are not placeholders are copied
//! unchanged.

use anyhow::{Result, bail, ensure};

/// The values that a template may mention.
pub struct Template<'a> {
    /// The text of each `{name}`.
    pub placeholders: &'a [(&'a str, &'a [u8])],
    /// Whether each `{if name}` holds.
    pub conditions: &'a [(&'a str, bool)],
    /// The type of each argument.
    pub types: &'a [String],
}

const CLOSING_TAGS: [&str; 3] = ["end", "else", "between"];

impl Template<'_> {
    /// Renders the template `text`.
    pub fn fill(&self, mut text: &str) -> Result<Vec<u8>> {
        Ok(self.render_until_tag(&mut text, None, false)?.0)
    }

    /// Renders up to the tag that ends the block, and also returns that tag. `index` is the current argument.
    fn render_until_tag<'t>(
        &self,
        rest: &mut &'t str,
        index: Option<usize>,
        is_inner: bool,
    ) -> Result<(Vec<u8>, &'t str)> {
        let mut filled = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            filled.extend(before.as_bytes());
            let (name, mut next) = after.split_once('}').unwrap_or_default();
            if is_inner && CLOSING_TAGS.contains(&name) {
                *rest = next;
                return Ok((filled, name));
            }
            let value = self.value(name, &mut next, index)?;
            *rest = if value.is_some() { next } else { after };
            filled.extend(value.unwrap_or(b"{".into()));
        }
        ensure!(!is_inner, "its template lacks an {{end}}");
        filled.extend(rest.as_bytes());
        Ok((filled, ""))
    }

    fn value(&self, name: &str, rest: &mut &str, index: Option<usize>) -> Result<Option<Vec<u8>>> {
        let is_asked = |(known, _): &&(&str, bool)| name.strip_prefix("if ") == Some(known);
        let is_last = (
            "last",
            index.map(|index| index + 1) == Some(self.types.len()),
        );
        if let Some(&(_, holds)) = self.conditions.iter().chain([&is_last]).find(is_asked) {
            let [then, otherwise] = self.block(rest, index, "else")?;
            return Ok(Some(if holds { then } else { otherwise }));
        }
        Ok(match (name, index) {
            ("each argument", _) => Some(self.each(rest)?),
            ("index", Some(index)) => Some(index.to_string().into()),
            ("type", Some(index)) => {
                Some(self.types.get(index).cloned().unwrap_or_default().into())
            }
            _ => (self.placeholders.iter().find(|(known, _)| *known == name))
                .map(|(_, it)| it.to_vec()),
        })
    }

    /// Renders the texts before and after the `divider` tag.
    fn block(&self, rest: &mut &str, index: Option<usize>, divider: &str) -> Result<[Vec<u8>; 2]> {
        let (first, ending) = self.render_until_tag(rest, index, true)?;
        match (ending == divider)
            .then(|| self.render_until_tag(rest, index, true))
            .transpose()?
        {
            None if ending == "end" => Ok([first, Vec::new()]),
            Some((second, "end")) => Ok([first, second]),
            _ => bail!("its template has a stray {{else}} or {{between}}"),
        }
    }

    fn each(&self, rest: &mut &str) -> Result<Vec<u8>> {
        let start = *rest;
        let [_, between] = self.block(rest, Some(0), "between")?;
        let one = |index| {
            self.render_until_tag(&mut { start }, Some(index), true)
                .map(|it| it.0)
        };
        let all = (0..self.types.len()).map(one).collect::<Result<Vec<_>>>()?;
        Ok(all.join(&between[..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str) -> Result<String> {
        let template = Template {
            placeholders: &[("source", b"{end}{source}")],
            conditions: &[("curried", true), ("left", false)],
            types: &["int".into(), "String".into()],
        };
        Ok(String::from_utf8(template.fill(text)?)?)
    }

    #[test]
    fn blocks_nest_and_other_braces_stay() {
        for (text, expected) in [
            ("{{source}}", "{{end}{source}}"),
            ("f'{end}{index}' {if x} {", "f'{end}{index}' {if x} {"),
            (
                "f({each argument}{type} a{index}{between}{if curried})({else},{end}{end})",
                "f(int a0)(String a1)",
            ),
            ("{each argument}{if last}.{else},{end}{end}", ",."),
            ("{if left}{each argument}{x}{end}{else}{y}{end}.", "{y}."),
        ] {
            assert_eq!(filled(text).unwrap(), expected);
        }
        assert!(filled("{if left}").is_err());
        assert!(filled("{if left}{between}{end}").is_err());
    }
}
