//! Tests that parse whole answers.

use proptest::prelude::*;

use super::post::AnswerDraft;
use super::*;
use crate::markup;
use crate::permalink::tests::tio_link;

fn all(text: &str, format: PostFormat) -> Vec<Answer> {
    let answers = read(text, format, None).unwrap().into_iter();
    answers.map(Result::unwrap).collect()
}

fn only(text: &str, format: PostFormat) -> Answer {
    let mut answers = all(text, format);
    assert_eq!(answers.len(), 1, "{answers:?}");
    answers.remove(0)
}

fn total(answer: &Answer) -> f64 {
    answer.claim.as_ref().unwrap().total
}

#[test]
fn every_kind_of_code_block_gives_the_same_code() {
    let markdown = [
        "# Ruby, 9 bytes\n\n    a<b&&\n     c \n\nProse.",
        "#Ruby, 9 bytes\n    a<b&&\n     c \n",
        "Ruby, 9 bytes\n=\n<!-- language: lang-rb -->\n\n\ta<b&&\n\t c \n",
        "**Ruby**, 9 bytes\n```ruby\na<b&&\n c \n```",
        "# Ruby\n\n9 bytes\n\n    a<b&&\n     c ",
        "Now just 8 bytes:\n\n**Ruby**\n**9 bytes**\n\n**2 bytes shorter**\n\n    a<b&&\n     c ",
        "A word first.\n\nRuby, 9 bytes\n\n    a<b&&\n     c ",
        "Ruby, 9 bytes\n\n~~~\na<b&&\n c \n~~~\n",
        "<h2>Ruby, 9 bytes</h2>\n\n<pre><code>a&lt;b&amp;&#38;\n c \n</code></pre>\n",
    ];
    let html = [
        "<H1>Ruby, 9 bytes</H1><PRE>\na&lt;b&amp;&#x26;<br> c </PRE>",
        "<p><strong>Ruby, 9 bytes</strong></p>\n<pre class='lang-rb'><code><span>a</span>&lt;b&amp;&amp;\n c \n</code></pre>",
    ];
    let posts = markdown
        .map(|text| (text, PostFormat::Markdown))
        .into_iter();
    for (text, format) in posts.chain(html.map(|text| (text, PostFormat::Html))) {
        let answer = only(text, format);
        assert_eq!(answer.code, b"a<b&&\n c ", "{text}");
        assert_eq!((answer.language.as_str(), total(&answer)), ("Ruby", 9.0));
        assert!(answer.notes.is_empty(), "{:?}", answer.notes);
    }
}

#[test]
fn commentary_does_not_start_an_answer_but_another_score_does() {
    let text = "# A challenge\n\n    sample\n\n# Ruby 3\n\n    p 1\n\n**-3 bytes thanks to a reader**\n\n\
        # Step 2\n\n## Ungolfed, 6 bytes\n\n    puts 1\n\n## Old version, 4 bytes\n\n    p(1)\n\n# Lua, 1 byte\n\n    x";
    let answers = all(text, PostFormat::Markdown);
    let found: Vec<_> = answers
        .iter()
        .map(|a| (a.place.as_str(), a.language.as_str(), total(a)))
        .collect();
    assert_eq!(
        found,
        [
            ("line 5", "Ruby", 3.0),
            ("line 17", "Ruby", 4.0),
            ("line 21", "Lua", 1.0)
        ]
    );
    assert_eq!(answers[0].code, b"p 1");
    assert!(answers[0].notes[0].contains("ambiguous"));
}

#[test]
fn a_surcharge_may_stand_in_the_prose() {
    let answer = only(
        "# Pip, 4 bytes\n\n3 bytes of code, +1 for `-s` flag.\n\n    abc",
        PostFormat::Markdown,
    );
    assert_eq!(answer.claim.unwrap().terms, [3.0, 1.0]);
    assert_eq!(answer.flags, ["-s"]);
    for (score, flags) in [("3 + 1 bytes", &["-p"][..]), ("3 bytes", &[])] {
        let post = format!("# Perl, {score}\n\nRun with `perl -p`.\n\n    abc");
        assert_eq!(only(&post, PostFormat::Markdown).flags, flags);
    }
}

#[test]
fn a_line_of_inline_code_is_a_code_block() {
    let text =
        "# Perl, 5 bytes\n\n3 bytes of code + `-pl` flag.\n\n`abc`\n\nExplained:\n\n    a b c";
    let answer = only(text, PostFormat::Markdown);
    assert_eq!(answer.code, b"abc");
    assert_eq!(answer.claim.unwrap().terms, [3.0, 2.0]);
}

#[test]
fn a_permalink_counts_only_if_it_holds_the_posted_program() {
    let post = |code: &[u8]| {
        let link = tio_link(&[b"perl5", b"head", code, b"foot", b"\xfeoptions", b"-p"]);
        only(
            &format!("# Perl, 3 bytes\n\n    a   b\n\n[Try it][1]\n\n[1]: {link} \"Perl\""),
            PostFormat::Markdown,
        )
    };
    let same = post(b"a   b");
    assert_eq!((same.header, same.footer), (b"head".into(), b"foot".into()));
    assert_eq!(same.flags, ["-p"]);
    assert_eq!(post(b"a\tb").code, b"a\tb");
    let stale = post(b"a b");
    assert_eq!((stale.code, stale.header), (b"a   b".into(), Vec::new()));
    assert!(stale.notes[0].contains("other code"));
}

#[test]
fn a_hex_dump_replaces_a_block_that_lost_unprintable_bytes() {
    let text = "# C, 3 bytes\n\n    ab\n\nAs bytes:\n\n    0000000: 6101 62      a.b";
    assert_eq!(only(text, PostFormat::Markdown).code, b"a\x01b");
}

#[test]
fn api_markdown_is_unescaped_once_and_only_if_it_was_escaped() {
    for body in [
        "#C, 6 bytes\r\n\r\n    &lt;&amp;lt;&#39;",
        "#C, 6 bytes\n\n    <&lt;'",
    ] {
        let reply = serde_json::json!({"items": [{"answer_id": 7, "body_markdown": body}]});
        let answer = only(&reply.to_string(), PostFormat::Json);
        assert_eq!(
            (answer.place.as_str(), answer.code.as_slice()),
            ("answer 7", &b"<&lt;'"[..])
        );
    }
}

fn source() -> impl Strategy<Value = Vec<u8>> {
    let text =
        r"(\n|\t| |    |`|```|~~~|#|# C, 1 byte|<pre>|</pre>|-->|&lt;|\\|é|¶|\u{a0}|a){0,12}";
    prop_oneof![
        4 => text.prop_map(String::into_bytes),
        1 => "(?s).{0,8}".prop_map(String::into_bytes),
        1 => prop::collection::vec(any::<u8>(), 0..40),
        1 => "[ a\r\n\0`]{1,20}".prop_map(String::into_bytes),
        1 => "[a-z]{1,20}".prop_map(|text| hexdump::write(text.as_bytes()).into_bytes()),
    ]
}

proptest! {
    #[test]
    fn a_post_reads_back_to_the_same_bytes(
        (code, header, footer) in (source(), source(), source()),
        language in prop::sample::select(&["Python", "C++", "05AB1E", "Thunno 2", "<><", "a_b*"][..]),
        flags in prop::collection::vec("-?[ -~é]{0,5}", 0..3),
        surcharge in 0..3_usize,
    ) {
        let settings = serde_json::json!({"entry": "-->"});
        let post = AnswerDraft {
            language, hint: "c", flags: &flags, size: code.len(), surcharge,
            code: &code, header: &header, footer: &footer,
            usage: None, link: None, settings: Some(settings.clone()),
        };
        let answer = only(&post.markdown().unwrap(), PostFormat::Markdown);
        prop_assert_eq!(total(&answer), (code.len() + surcharge) as f64);
        prop_assert_eq!((answer.code, answer.header, answer.footer), (code, header, footer));
        prop_assert_eq!((answer.language.as_str(), answer.flags), (language, flags));
        prop_assert_eq!(settings, answer.settings.unwrap().parse::<serde_json::Value>().unwrap());
    }

    #[test]
    fn any_markup_gives_answers_with_a_place_or_an_error(
        text in r#"(\n|    |```|# |C, 2 bytes|\*\*|</?(pre|code|s|b|h1|div|sup)>|<div class="?(answer|post-text)"?>|<!--|-->|&#0;|é){0,16}"#,
    ) {
        for format in [PostFormat::Markdown, PostFormat::Html] {
            for answer in read(&text, format, None).into_iter().flatten().flatten() {
                prop_assert!(!answer.place.is_empty() && answer.place != "line 0");
            }
        }
    }
}

#[test]
fn html_is_read_as_a_browser_shows_it_but_loses_no_unescaped_code() {
    let before =
        "<!DOCTYPE html><script>'<pre>no</pre>'</script><noscript><pre>no</pre></noscript>\n";
    for (written, code) in [
        ("a&lt;b&amp&#x3bb;&notin;&bogus;", "a<b&λ∉&bogus;"),
        ("<SPAN title='>'class=x>1</SPAN >&#60;2", "1<2"),
        ("1<2 <= 3", "1<2 <= 3"),
        ("for(;i<n;i++)", "for(;i<n;i++)"),
        ("a<b or λ<d", "a<b or λ<d"),
        ("a<b;c>d", "a<b;c>d"),
        ("<?=1;", "<?=1;"),
        ("<?php echo 1;", "<?php echo 1;"),
    ] {
        let page = format!("{before}<h1>C, 9 bytes</h1><pre><code>{written}</code></pre><p>Text.");
        let answer = read(&page, PostFormat::Html, None)
            .unwrap()
            .remove(0)
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&answer.code), code);
        assert_eq!(answer.place, "line 2");
    }
}

proptest! {
    #[test]
    fn broken_html_never_panics(text in "(<|>|</|<[?!]|--|[aλ;='\" \r\n]|&#?|pre|script){0,30}") {
        let lines = text.matches('\n').count() + 1;
        prop_assert!(markup::html(&text).iter().all(|(line, _)| (1..=lines).contains(line)));
    }
}
