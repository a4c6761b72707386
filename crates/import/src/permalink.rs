//! TIO and ATO permalinks, which hold the whole program and so decode offline.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use regex::Regex;

use golf_model::config::LanguageSpec;
use golf_model::node::SOURCE_LIMIT;

/// Room for the language's name and the other small fields beside a source of the largest size.
const ENVELOPE: usize = 4096;
/// What parts the fields of a TIO link.
const FIELD: u8 = 0xff;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Site {
    #[default]
    Tio,
    Ato,
}

impl Site {
    /// The site's ids for a language. The first is the one to write in a link.
    pub(crate) fn ids(self, language: &LanguageSpec) -> &[String] {
        let ids = match self {
            Site::Tio => &language.tio,
            Site::Ato => &language.ato,
        };
        ids.as_deref().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Permalink {
    pub site: Site,
    /// The site's own name for it, such as `c-gcc`.
    pub language: String,
    pub header: Vec<u8>,
    pub code: Vec<u8>,
    pub footer: Vec<u8>,
    pub input: Vec<u8>,
    pub arguments: Vec<String>,
    pub flags: Vec<String>,
    /// Those of the flags that are for the compiler.
    pub compiler_flags: Vec<String>,
    /// What the link holds that is not carried over.
    pub note: Option<&'static str>,
}

/// TIO's earlier links, which name the language before their data.
const NAMED: &str = r"(?:tio\.run/(?:nexus/|#)|^#)(?<language>[\w-]+)(?:#|%23)|(?<host>[\w-]+)\.tryitonline\.net/?#";

/// Whether the text is a permalink, or the part of one from `#` or `?1=` on.
pub(crate) fn is_permalink(text: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let present = r"(?:https?://\S*?|[\w.-]+/\S*?)?(?:##|#%23|\?[01]=)";
        Regex::new(&format!(r"^(?:{present}|(?:https?://)?(?:{NAMED}))\S+$")).unwrap()
    });
    START.is_match(text.trim())
}

/// The permalinks in running text.
pub(crate) fn find(text: &str) -> impl Iterator<Item = &str> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        let tio = r"tio\.run/(?:[\w-]*#[\w-]*(?:#|%23)|nexus/[\w-]+#)|[\w-]+\.tryitonline\.net/?#";
        Regex::new(&format!(
            r"(?:{tio}|ato\.pxeger\.com/run\?[01]=)[A-Za-z0-9_@/+%=&-]+"
        ))
        .unwrap()
    });
    LINK.find_iter(text).map(|found| found.as_str())
}

pub(crate) fn decode(link: &str) -> Result<Permalink> {
    static EARLIER: LazyLock<Regex> = LazyLock::new(|| Regex::new(NAMED).unwrap());
    let link = link.trim();
    let after = |mark| link.split_once(mark).map(|(_, data)| data);
    let permalink = if let Some(data) = after("##").or(after("#%23")) {
        tio(&inflate(data)?)?
    } else if let Some(query) = after("?1=").or(after("?0=")) {
        ato(&inflate(query)?)?
    } else if let Some(found) = EARLIER.captures(link) {
        let language = found.name("language").or(found.name("host"));
        let language = language.map_or("", |name| name.as_str());
        match &link[found.get_match().end()..] {
            fields if fields.contains("code=") => tio_fields(language, fields)?,
            data => tio(&[language.as_bytes(), &[FIELD], &inflate(data)?].concat())?,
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

/// Reads either site's base64, with or without padding and percent signs.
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
    match decompress_to_vec_with_limit(&base64(data)?, SOURCE_LIMIT.bytes() + ENVELOPE) {
        Ok(state) => Ok(state),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => bail!(too_large()),
        Err(_) => bail!("the permalink is cut short or damaged: it does not inflate"),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn tio(state: &[u8]) -> Result<Permalink> {
    const SECTION: u8 = 0xfe;
    const SETTINGS: u8 = 0xf5;
    let end = state.iter().position(|&byte| byte == SETTINGS);
    let mut sections = state[..end.unwrap_or(state.len())]
        .split(|&byte| byte == SECTION)
        .map(|section| section.split(|&byte| byte == FIELD));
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

/// `code=...&input=...&args=...+...`, each value in base64.
fn tio_fields(language: &str, fields: &str) -> Result<Permalink> {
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

fn ato(mut state: &[u8]) -> Result<Permalink> {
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
    // A twelfth field is the encoding of a script that stands in place of the options.
    let has_runner = fields.get(11).is_some_and(|encoding| !encoding.is_empty());
    let encoded = |index: usize| ato_bytes(fields[index], fields[index + 1]);
    Ok(Permalink {
        language: fields[0].to_owned(),
        site: Site::Ato,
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
pub mod tests {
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
            let site = Site::default();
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
