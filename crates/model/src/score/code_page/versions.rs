//! Characters that were in other versions of a code page, and still occur in programs written for those versions.

/// From the time when 05AB1E was counted in Windows-1252.
pub(crate) const OSABIE: &str = "\t\u{a0}\u{ad}";

/// From the history of `encoding.py`.
pub(crate) const VYXAL: &str = concat!(
    "․⍎ÏÔÇ⫙⎝⎠⎡⎣⨥⨪∺❝∂ÐřŠč∖ẸĤıĲĳĴĵĶķĸĹĺ",
    "ĻļĽľŁłŃńŅņŇňŉŊŋŌōŎŏŐőŒœŔŕŖŗŘŚśŜŝ",
    "ŞşšŢţŤťŦŧŨũŪūŬŭŮůŰűŲųŴŵŶŷŸŹźŽžſƀ",
    "ƁƂƃƄƅƆƇƊƋƌƍƎΩªº",
);

/// From the later releases, which change the page often (`documentation/codepage.md`).
pub(crate) const VYXAL_3: &str = concat!(
    "Λξ⍾⎋⍟⎊⎄␤⩔Ẅ⊐⎇∺⁜⑴⑵⑶⑷⎂⟒ᛞ▦¨⊞◲⨥⨪Σ⇧⇩∪∩",
    "⊍⦰⊖⌽↜↝↺↻≜⎀⊢⊣ɦʈᐐᐵᐕƶƵ³⅟※⇄⧖‰≛ℭ℈⦷Ϣ≡⎙",
    "γ≓Ͼᴥℳ℗↸⍢ℂ⌹⏚↯⊠⚅æ␣★ᑂ∻⍰◌δ☷σ⎶⊆⍨⎘≊‹›ʁ",
    "▲⤻⤺ŁḧᏜᏐ⧢①②③④⑤⑥⑦⑧ʎ⟆ᖶ✒✇⎃↳⑨♳",
);

/// The characters of `⎕AV` that `abrudz/SBCS` replaces.
pub(crate) const APL: &str = "ɫ¥£¢ý·€´§¶∣¿¡\u{a0}\x1f\x0c";

/// Glyphs that are deprecated, or that an earlier release had.
pub(crate) const UIUA: &str = concat!("∵𝄐☇◰◫∶·↷↶→⇵○⌂⊝≅∺⊠⍘⍛∷∋↰↲⎋↬❥⇉⊔≐⊐≑◳", "⋄≊≃∸⸮⟔⊘λ⪾⋔↫⮌⑄∈◹¨’𝄈⨂⩜",);

/// From the history of `code_page.py`.
pub(crate) const MATHGOLF: &str = "\u{a0}";

/// From the history of `CodePage.hs`.
pub(crate) const NEKOMATA: &str = "ᶣ∂∞≢ℕℤ∅∎⨡⑩ℙ∣∀∃⇄⊥⊤⧺∐⋀⋁ᵍⁱⁿ𐞥ˢᵘᵛ";

/// From the earlier interpreters that Canvas keeps.
pub(crate) const CANVAS: &str = "§■";
