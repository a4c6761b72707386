//! Encodes a program as a TIO or ATO permalink.

use anyhow::{Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use miniz_oxide::deflate::compress_to_vec;

use super::{Permalink, PermalinkSite};

const BEST_COMPRESSION: u8 = 9;

impl Permalink {
    pub(crate) fn url(&self) -> Result<String> {
        let packed = |state: Vec<u8>| compress_to_vec(&state, BEST_COMPRESSION);
        Ok(match self.site {
            PermalinkSite::Tio => {
                let data = STANDARD_NO_PAD.encode(packed(self.encode_tio()?));
                format!("https://tio.run/##{}", data.replace('+', "@"))
            }
            PermalinkSite::Ato => {
                let data = URL_SAFE_NO_PAD.encode(packed(self.encode_ato()?));
                format!("https://ato.pxeger.com/run?1={data}")
            }
        })
    }

    fn encode_tio(&self) -> Result<Vec<u8>> {
        let mut fields = vec![
            self.language.as_bytes(),
            &self.header,
            &self.code,
            &self.footer,
            &self.input,
        ];
        fields.extend(self.arguments.iter().map(String::as_bytes));
        ensure!(
            fields.iter().all(|field| str::from_utf8(field).is_ok()),
            "TIO takes only UTF-8"
        );
        let mut state = fields.join(&0xff);
        let (for_compiler, others): (Vec<_>, Vec<_>) = self
            .flags
            .iter()
            .partition(|flag| self.compiler_flags.contains(flag));
        for (name, flags) in [("cflags", for_compiler), ("options", others)] {
            if !flags.is_empty() {
                let values = [name]
                    .into_iter()
                    .chain(flags.into_iter().map(String::as_str));
                state.push(0xfe);
                state.extend(values.map(str::as_bytes).collect::<Vec<_>>().join(&0xff));
            }
        }
        Ok(state)
    }

    fn encode_ato(&self) -> Result<Vec<u8>> {
        let list = |words: &[String]| match words {
            [] => vec![String::new()],
            words => vec![serde_json::Value::from(words).to_string()],
        };
        let encoded = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) => vec![text.to_owned(), "utf-8".to_owned()],
            Err(_) => vec![STANDARD.encode(bytes), "base64".to_owned()],
        };
        let fields = [
            vec![self.language.clone()],
            list(&self.flags),
            encoded(&self.header),
            encoded(&self.code),
            encoded(&self.footer),
            list(&self.arguments),
            encoded(&self.input),
        ];
        let fields = fields.into_iter().flatten().map(rmpv::Value::from);
        let mut state = Vec::new();
        rmpv::encode::write_value(&mut state, &rmpv::Value::Array(fields.collect()))?;
        Ok(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::permalink::decode;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..Default::default() })]

        #[test]
        fn a_link_reads_back(texts in ["(?s).{0,9}", ".{0,9}", ".{0,9}", ".{0,9}"], words in prop::collection::vec(".{1,4}", 0..3)) {
            for site in [PermalinkSite::Tio, PermalinkSite::Ato] {
                let [header, code, footer, input] = texts.clone().map(String::into_bytes);
                let (language, arguments, flags) = ("ruby".into(), words.clone(), words.clone());
                let link = Permalink { site, language, header, code, footer, input, arguments, flags, ..Permalink::default() };
                prop_assert_eq!(decode(&link.url().unwrap()).unwrap(), link);
            }
        }
    }
}
