//! Decodes TIO and ATO permalinks. A link contains the whole program, so no network is needed.

mod encode;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use golf_model::config::LanguageSpec;
use golf_model::node::SOURCE_LIMIT;

/// The bytes allowed for the language's name and the other small fields, in addition to the largest source.
const MAX_METADATA_BYTES: usize = 4096;
/// The byte that separates the fields of a TIO link.
const FIELD_SEPARATOR: u8 = 0xff;

/// A site that runs programs from permalinks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PermalinkSite {
    /// Try It Online, at tio.run.
    #[default]
    Tio,
    /// Attempt This Online, at ato.pxeger.com.
    Ato,
}

impl PermalinkSite {
    /// The site's ids for a language. New links use the first.
    pub(crate) fn ids(self, language: &LanguageSpec) -> &[String] {
        let ids = match self {
            PermalinkSite::Tio => &language.tio,
            PermalinkSite::Ato => &language.ato,
        };
        ids.as_deref().unwrap_or_default()
    }
}

/// The contents of a link. The site runs the header, code and footer as one program.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Permalink {
    pub site: PermalinkSite,
    /// The site's id for the language, such as `c-gcc`.
    pub language: String,
    pub header: Vec<u8>,
    pub code: Vec<u8>,
    pub footer: Vec<u8>,
    pub input: Vec<u8>,
    pub arguments: Vec<String>,
    pub flags: Vec<String>,
    /// The subset of `flags` that goes to the compiler.
    pub compiler_flags: Vec<String>,
    /// A note on any part of the link that is not imported.
    pub note: Option<&'static str>,
}

/// Matches TIO's older link formats, which name the language before the data.
const OLD_TIO_LINK: &str = r"(?:tio\.run/(?:nexus/|#)|^#)(?<language>[\w-]+)(?:#|%23)|(?<host>[\w-]+)\.tryitonline\.net/?#";

/// Whether the text is a permalink, or the part of one from `#` or `?1=` on.
pub(crate) fn is_permalink(text: &str) -> bool {
    const PRESENT: &str = r"(?:https?://\S*?|[\w.-]+/\S*?)?(?:##|#%23|\?[01]=)";
    let start = regex!(&format!(
        r"^(?:{PRESENT}|(?:https?://)?(?:{OLD_TIO_LINK}))\S+$"
    ));
    start.is_match(text.trim())
}

/// Finds the permalinks in prose.
pub(crate) fn find(text: &str) -> impl Iterator<Item = &str> {
    const TIO: &str =
        r"tio\.run/(?:[\w-]*#[\w-]*(?:#|%23)|nexus/[\w-]+#)|[\w-]+\.tryitonline\.net/?#";
    let link = regex!(&format!(
        r"(?:{TIO}|ato\.pxeger\.com/run\?[01]=)[A-Za-z0-9_@/+%=&-]+"
    ));
    link.find_iter(text).map(|found| found.as_str())
}

pub(crate) fn decode(link: &str) -> Result<Permalink> {
    let earlier = regex!(OLD_TIO_LINK);
    let link = link.trim();
    let after = |mark| link.split_once(mark).map(|(_, data)| data);
    let permalink = if let Some(data) = after("##").or(after("#%23")) {
        decode_tio(&inflate(data)?)?
    } else if let Some(query) = after("?1=").or(after("?0=")) {
        decode_ato(&inflate(query)?)?
    } else if let Some(found) = earlier.captures(link) {
        let language = found.name("language").or(found.name("host"));
        let language = language.map_or("", |name| name.as_str());
        match &link[found.get_match().end()..] {
            fields if fields.contains("code=") => decode_tio_query(language, fields)?,
            data => {
                decode_tio(&[language.as_bytes(), &[FIELD_SEPARATOR], &inflate(data)?].concat())?
            }
        }
    } else {
        bail!("this is not a permalink: one from TIO has `##` in it, one from ATO `?1=`");
    };
    ensure!(permalink.code.len() <= SOURCE_LIMIT.bytes(), too_large());
    Ok(permalink)
}

fn too_large() -> &'static str {
    "the permalink inflates past the source limit of 1 MiB"
}

/// Decodes either site's base64 alphabet, with or without padding and percent-encoding.
fn base64(data: &str) -> Result<Vec<u8>> {
    let mut data = data.replace(['@', '-'], "+").replace('_', "/");
    for (escape, plain) in [("%40", "+"), ("%2B", "+"), ("%2F", "/"), ("%3D", "=")] {
        data = data
            .replace(escape, plain)
            .replace(&escape.to_lowercase(), plain);
    }
    STANDARD_NO_PAD
        .decode(data.trim_end_matches('='))
        .context("the permalink is cut short or damaged: it is not base64")
}

fn inflate(data: &str) -> Result<Vec<u8>> {
    let data = data.split(['&', '#']).next().unwrap_or(data);
    match decompress_to_vec_with_limit(&base64(data)?, SOURCE_LIMIT.bytes() + MAX_METADATA_BYTES) {
        Ok(state) => Ok(state),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => bail!(too_large()),
        Err(_) => bail!("the permalink is cut short or damaged: it does not inflate"),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn decode_tio(state: &[u8]) -> Result<Permalink> {
    const SECTION: u8 = 0xfe;
    const SETTINGS: u8 = 0xf5;
    let end = state.iter().position(|&byte| byte == SETTINGS);
    let mut sections = state[..end.unwrap_or(state.len())]
        .split(|&byte| byte == SECTION)
        .map(|section| section.split(|&byte| byte == FIELD_SEPARATOR));
    let main: Vec<_> = sections.next().into_iter().flatten().collect();
    ensure!(main.len() >= 3, "the permalink holds no program");
    let field = |index| {
        main.get(index)
            .map_or(Vec::new(), |field: &&[u8]| field.to_vec())
    };
    let mut link = Permalink {
        language: text(main[0]),
        header: field(1),
        code: field(2),
        footer: field(3),
        input: field(4),
        arguments: main.iter().skip(5).map(|value| text(value)).collect(),
        ..Permalink::default()
    };
    // Each later section is a name, then options for the compiler or the interpreter.
    for mut values in sections {
        if values.next() == Some(b"cflags") {
            link.compiler_flags.extend(values.clone().map(text));
        }
        link.flags.extend(values.map(text));
    }
    Ok(link)
}

/// Decodes TIO's oldest format, `code=...&input=...&args=...+...`, in which each value is base64.
fn decode_tio_query(language: &str, fields: &str) -> Result<Permalink> {
    let mut link = Permalink {
        language: language.to_owned(),
        ..Permalink::default()
    };
    for (name, value) in fields.split('&').filter_map(|field| field.split_once('=')) {
        match name {
            "header" => link.header = base64(value)?,
            "code" => link.code = base64(value)?,
            "footer" => link.footer = base64(value)?,
            "input" => link.input = base64(value)?,
            "args" => {
                for argument in value.split('+') {
                    link.arguments.push(text(&base64(argument)?));
                }
            }
            _ => {}
        }
    }
    Ok(link)
}

fn decode_ato(mut state: &[u8]) -> Result<Permalink> {
    let damaged = "the permalink is damaged: it is not ATO's list of fields";
    let value = rmpv::decode::read_value_with_max_depth(&mut state, 8).context(damaged)?;
    let fields = value.as_array().context(damaged)?.iter();
    let fields: Option<Vec<&str>> = fields.map(rmpv::Value::as_str).collect();
    let mut fields = fields.context(damaged)?;
    if fields.len() == 9 {
        // The first version had neither options nor arguments.
        fields.insert(1, "");
        fields.insert(8, "");
    }
    ensure!(matches!(fields.len(), 11 | 12), damaged);
    // A twelfth field is the encoding of a custom runner script, which takes the place of the options.
    let has_runner = fields.get(11).is_some_and(|encoding| !encoding.is_empty());
    let encoded = |index: usize| ato_bytes(fields[index], fields[index + 1]);
    Ok(Permalink {
        language: fields[0].to_owned(),
        site: PermalinkSite::Ato,
        flags: ato_list(if has_runner { "" } else { fields[1] })?,
        compiler_flags: Vec::new(),
        note: has_runner.then_some("the permalink's custom runner is not used"),
        header: encoded(2)?,
        code: encoded(4)?,
        footer: encoded(6)?,
        arguments: ato_list(fields[8])?,
        input: encoded(9)?,
    })
}

fn ato_bytes(field: &str, encoding: &str) -> Result<Vec<u8>> {
    match encoding {
        // `sbcs` changes only how the site counts.
        "utf-8" | "sbcs" => Ok(field.into()),
        "base64" => base64(&field.split_whitespace().collect::<String>()),
        _ => bail!("the permalink uses the unknown encoding {encoding:?}"),
    }
}

fn ato_list(field: &str) -> Result<Vec<String>> {
    if field.trim().is_empty() {
        return Ok(Vec::new());
    }
    let values: Vec<serde_json::Value> = serde_json::from_str(field)
        .context("the permalink's options or arguments are not a JSON list")?;
    let word = |value: serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    Ok(values.into_iter().map(word).collect())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use miniz_oxide::deflate::compress_to_vec;
    use proptest::prelude::*;

    fn packed(state: &[u8]) -> String {
        STANDARD_NO_PAD.encode(compress_to_vec(state, 1))
    }

    pub(crate) fn tio_link(fields: &[&[u8]]) -> String {
        let data = packed(&fields.join(&0xff)).replace('+', "@");
        format!("https://tio.run/##{data}")
    }

    #[test]
    fn both_sites_hold_the_same_program() {
        let expected = Permalink {
            language: "pip".into(),
            code: b"gJk".into(),
            arguments: vec!["Hello".into(), "World!".into()],
            ..Permalink::default()
        };
        for link in [
            "##K8gs@P8/3Sv7////Hqk5Ofn/w/OLclIUAQ",
            "https://tio.run/##K8gs%40P8%2f3Sv7////Hqk5Ofn/w/OLclIUAQ",
            "?1=m724ILNgwYKlpSVpuhaL072yISyowOZoJY_UnJx8JR0FpfD8opwURaVYqBQA",
        ] {
            assert!(is_permalink(link));
            let site = PermalinkSite::default();
            assert_eq!(
                Permalink {
                    site,
                    ..decode(link).unwrap()
                },
                expected
            );
        }
    }

    #[test]
    fn tios_earlier_links_are_read() {
        let data = packed(b"\xffgJk\xff\xff\xffHello\xffWorld!").replace('+', "@");
        let fields = "code=Z0pr&input=&args=SGVsbG8+V29ybGQh&debug=on";
        for link in [
            format!("https://tio.run/#pip#{data}"),
            format!("https://tio.run/nexus/pip#{data}"),
            format!("https://tio.run/#pip#{fields}"),
            format!("http://pip.tryitonline.net/#{fields}"),
        ] {
            assert!(is_permalink(&link), "{link}");
            let prose = format!("See ({link}).");
            let found = decode(find(&prose).next().unwrap()).unwrap();
            assert_eq!(
                found,
                decode("##K8gs@P8/3Sv7////Hqk5Ofn/w/OLclIUAQ").unwrap()
            );
        }
    }

    fn ato_link(fields: &[&str]) -> Permalink {
        let mut state = Vec::new();
        let value = rmpv::Value::Array(fields.iter().map(|&field| field.into()).collect());
        rmpv::encode::write_value(&mut state, &value).unwrap();
        decode(&format!("?1={}", packed(&state))).unwrap()
    }

    #[test]
    fn atos_custom_runner_is_named_and_not_taken_for_options() {
        let text = "utf-8";
        let link = ato_link(&[
            "zsh", "zsh $1", "", text, "ls", text, "", text, "", "", text, text,
        ]);
        assert_eq!((link.code, link.flags), (b"ls".into(), Vec::new()));
        assert!(link.note.unwrap().contains("custom runner"));
    }

    #[test]
    fn options_become_flags_and_settings_are_dropped() {
        let link = tio_link(&[
            b"perl5",
            b"h",
            b"c",
            b"f",
            b"i\xfeoptions",
            b"-p",
            b"-l\xf5x",
        ]);
        let link = decode(&link).unwrap();
        assert_eq!(link.flags, ["-p", "-l"]);
        assert_eq!([link.header, link.footer, link.input], [b"h", b"f", b"i"]);
    }

    #[test]
    fn ato_code_may_be_base64() {
        let fields = [
            "c",
            "[\"-w\",1]",
            "",
            "utf-8",
            "/wA=",
            "base64",
            "",
            "utf-8",
            "",
            "",
            "sbcs",
        ];
        let link = ato_link(&fields);
        assert_eq!(link.code, [0xff, 0]);
        assert_eq!(link.flags, ["-w", "1"]);
    }

    #[test]
    fn the_source_limit_is_exact() {
        let sized = |size| decode(&tio_link(&[b"c", b"", &vec![b'x'; size]]));
        assert_eq!(
            sized(SOURCE_LIMIT.bytes()).unwrap().code.len(),
            SOURCE_LIMIT.bytes()
        );
        for size in [SOURCE_LIMIT.bytes() + 1, 2 * SOURCE_LIMIT.bytes()] {
            assert_eq!(sized(size).unwrap_err().to_string(), too_large());
        }
    }

    proptest! {
        #[test]
        fn a_link_cut_short_is_refused(code in "[ -~]{0,40}", cut in 2..9_usize) {
            let link = tio_link(&[b"ruby", b"", code.as_bytes(), b"", b""]);
            prop_assert_eq!(decode(&link).unwrap().code, code.as_bytes());
            prop_assert!(decode(&link[..link.len() - cut]).is_err());
        }
    }
}
