//! The characters of each built-in page in byte order, 32 to a row, as its language defines them.

/// Jelly (`jelly/interpreter.py`), which Thunno 2 shares.
pub(crate) const JELLY: &str = concat!(
    "¡¢£¤¥¦©¬®µ½¿€ÆÇÐÑ×ØŒÞßæçðıȷñ÷øœþ",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~¶",
    "°¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ƁƇƊƑƓƘⱮƝƤƬƲȤɓƈɗƒɠ",
    "ɦƙɱɲƥʠɼʂƭʋȥẠḄḌẸḤỊḲḶṂṆỌṚṢṬỤṾẈỴẒȦḂ",
    "ĊḊĖḞĠḢİĿṀṄȮṖṘṠṪẆẊẎŻạḅḍẹḥịḳḷṃṇọṛṣ",
    "ṭ§Äẉỵẓȧḃċḋėḟġḣŀṁṅȯṗṙṡṫẇẋẏż«»‘’“”",
);

/// 05AB1E (`lib/reading/codepage.ex`).
pub(crate) const OSABIE: &str = concat!(
    "ǝʒαβγδεζηθ\nвимнтΓΔΘιΣΩ≠∊∍∞₁₂₃₄₅₆",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~Ƶ",
    "€Λ‚ƒ„…†‡ˆ‰Š‹ŒĆŽƶĀ‘’“”•–—˜™š›œćžŸ",
    "ā¡¢£¤¥¦§¨©ª«¬λ®¯°±²³´µ¶·¸¹º»¼½¾¿",
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞß",
    "àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ",
);

/// Husk (`Codepage.hs`).
pub(crate) const HUSK: &str = concat!(
    "¤½↕↑↓↔←→∟¦\n¡¿‼…‰†‡√≤≥±∂∫∞≈≠≡⌐¬÷×",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~·",
    "₀₁₂₃₄₅₆₇₈₉⌈⌉⌊⌋ΓΔΘΛΞΠΣΦΨΩαβγδεζηθ",
    "λμξπρςστφχψω⁰¹²³⁴⁵⁶⁷⁸⁹¢£€¥ƒ´▲▼►◄",
    "§ȦḂĊḊĖḞĠḢİĿṀṄȮṖṘṠṪẆẊẎŻȧḃċḋėḟġḣıȷ",
    "ŀṁṅȯṗṙṡṫẇẋẏż¨ÄËÏÖÜŸØäëïöüÿø◊□¶«»",
);

/// Charcoal (`codepage.py`).
pub(crate) const CHARCOAL: &str = concat!(
    "；∧∨“”⊞⊟➙⧴″¶‴＆｜↶↷⟲←↑→↓⎇‽↧↥⌊⌈±↖↗↘↙",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~⭆",
    "？⪫⪪℅◧◨⮌≡№⊙⸿⬤≔≕▷▶✂ΣΠ↨⍘✳↔≦≧ⅈⅉ⌕⊕⊖⊗⊘",
    "⎚¬₂Φ§﹪ºï«»×⁺¡⁻·÷⁰¹²³⁴⁵⁶⁷⁸⁹¦‖‹⁼›¿",
    "ÀＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ⟦∕⟧Þ…",
    "´αβχδεφγηιêκλμν¤πθρστυςωξψζ⦃ü⦄～\u{fffd}",
);

/// Vyxal 2 (`vyxal/encoding.py`).
pub(crate) const VYXAL: &str = concat!(
    "λƛ¬∧⟑∨⟇÷×«\n»°•ß†€½∆ø↔¢⌐æʀʁɾɽÞƈ∞¨",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]`^",
    "_abcdefghijklmnopqrstuvwxyz{|}~↑",
    "↓∴∵›‹∷¤ð→←βτȧḃċḋėḟġḣḭŀṁṅȯṗṙṡṫẇẋẏ",
    "ż√⟨⟩‛₀₁₂₃₄₅₆₇₈¶⁋§ε¡∑¦≈µȦḂĊḊĖḞĠḢİ",
    "ĿṀṄȮṖṘṠṪẆẊẎŻ₌₍⁰¹²∇⌈⌊¯±₴…□↳↲⋏⋎꘍ꜝ℅",
    "≤≥≠⁼ƒɖ∪∩⊍£¥⇧⇩ǍǎǏǐǑǒǓǔ⁽‡≬⁺↵⅛¼¾Π„‟",
);

/// Vyxal 3 as of October 2024 (`parsing/Lexer.scala`).
pub(crate) const VYXAL_3: &str = concat!(
    "ᵃᵇᶜᵈᵉᶠᴳᴴᶤᶨ\nᵏᶪᵐⁿᵒᵖᴿᶳᵗᵘᵛᵂᵡᵞᶻᶴ⸠ϩэЧᵜ",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~Ȧ",
    "ḂĊḊĖḞĠḢİĿṀṄȮṖṘṠṪẆẊικȧḃċḋėḟġḣŀṁṅȯ",
    "ṗṙṡṫẋƒΘΦ§ẠḄḌḤỊḶṂṆỌṚṢṬ…≤≥≠₌⁺⁻⁾√∑«",
    "»⌐∴∵⊻₀₁₂₃₄₅₆₇₈₉λƛΩ₳µ∆øÞ½ʀɾ¯×÷£¥←",
    "↑→↓±¤†Π¬∧∨⁰¹²⌈⌊Ɠɠ∥∦ı„”ð€“¶ᶿᶲ•≈¿ꜝ",
);

/// Dyalog's `⎕AV`, with the sixteen replacements of `abrudz/SBCS`.
pub(crate) const APL: &str = concat!(
    "\0\x08\n\r ⍛\x06\x07\x1b\t⌶⊆%'⍺⍵_abcdefghijklmno",
    "pqrstuvwxyz\x01\x02¯.⍬0123456789\x03⊢⍠$⍤⌸",
    "∆ABCDEFGHIJKLMNOPQRSTUVWXYZ\x04\x05⌺⍸\x7f",
    "⍙ÁÂÃÇÈÊËÌÍÎÏÐÒÓÔÕÙÚÛÝþãìðòõ{⍥}⊣⌷",
    "¨ÀÄÅÆ⍨ÉÑÖØÜßàáâäåæçèéêëíîïñ[/⌿\\⍀",
    "<≤=≥>≠∨∧-+÷×?∊⍴~↑↓⍳○*⌈⌊∇∘(⊂⊃∩∪⊥⊤",
    "|;,⍱⍲⍒⍋⍉⌽⊖⍟⌹!⍕⍎⍫⍪≡≢óôöø\"#\x1e&⍢┘┐┌└",
    "┼─├┤┴┬│@ùúû^ü`…⊇:⍷⌾⍮⋄←→⍝)]⍧⍭√⎕⍞⍣",
);

/// BQN (`commentary/sbcs.bqn`): its glyphs from byte 128 on, and Latin-1 around them.
pub(crate) const BQN: &str = concat!(
    "\0\x01\x02\x03\x04\x05\x06\x07\x08\t\n\x0b\x0c\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~\x7f",
    "×÷⋆√⌊⌈¬∧∨≠≤≥≡≢⊣⊢⥊∾≍⋈↑↓↕«»⌽⍉⍋⍒⊏⊑⊐",
    "⊒∊⍷⊔˙˜˘¨⌜⁼´˝∘○⊸⟜⌾⊘◶⎉⚇⍟⎊⋄⇐←↩⟨⟩‿·𝕊",
    "𝕏𝕎𝔽𝔾𝕤𝕩𝕨𝕗𝕘π∞¯•ÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞß",
    "àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ",
);

/// The characters that Uiua 0.19's counter charges one byte (`parser/src/parse.rs`), and the newline. It gives them no order.
pub(crate) const UIUA: &str = concat!(
    "\n !\"#$%&'()*+,-./0123456789:;<=>",
    "?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^",
    "_`abcdefghijklmnopqrstuvwxyz{|}~",
    "¤¬¯°±×÷˙˜ηπτᵢᵣ′″‴‼⁅ⁿ₀₁₂₃₄₅₆₇₈₉₋ₑ",
    "ₙℂℕℝℤ←↓↘↙↚↥↧↯↻⇌⇡∂∊∘√∞∠∧∨∩∪∫∿≍≠≡≤",
    "≥⊂⊃⊏⊓⊕⊗⊙⊚⊛⊜⊞⊟⊡⊢⊣⊥⊨⊸⋅⋕⋯⌅⌈⌊⌕⌝⌞⌟⌵⍆⍉",
    "⍏⍖⍚⍜⍡⍢⍣⍤⍥⍩□△▽◇◌◠◡◴◿♭⚂⟜⤙⤚⤸⦷⧅⧆⧈⧋⧻⨪",
    "⨬⨰⨱⬚𝔹𝕌𝕍",
);

/// Stax (`StaxPacker.cs`).
pub(crate) const STAX: &str = concat!(
    "ø☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~⌂",
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ",
    "áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐",
    "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀",
    "αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■Δ",
);

/// MathGolf (`code_page.py`).
pub(crate) const MATHGOLF: &str = concat!(
    "×☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~⌂",
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ",
    "áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐",
    "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀",
    "αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■Þ",
);

/// Nekomata (`CodePage.hs`). U+FFFD marks a byte that is not assigned.
pub(crate) const NEKOMATA: &str = concat!(
    "¡¢£¤¥¦§¬±×÷‼←→↔↕¿∆∏∑∕∙√½∩∫≈≠≡µ≤≥",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~\n",
    "ᵃᵇᶜᵈᵉᵋᶠʰᶦʲᴶᴷᵏˡᵐᵚᵑᵒᵖʳᵀᵗʷˣʸᶻᶾ\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}",
    "ÄÅƂÇĈĎÐƊËḞĜĢĦĨĬĻŁṀṂŇÖØƆƤṖṔŘŜŠŞŢŤ",
    "ŬŽƵẐÞ\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}äåƃƀçĉđḍɗēĕƒḟĝïĭ",
    "įṁṃɱňŋṇõɔƥŗřŝşṩŧũůžƶþ\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}",
);

/// The 256 characters of Brachylog's tokenizer and symbol table, in an order of golf's own.
pub(crate) const BRACHYLOG: &str = concat!(
    "≤≥∈∋⊆⊇↔↰↺↻\n√⌉⌋⟦⟧ℕℤℝ≠≡÷×≜ạḅḍẹḥịḳḷ",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~ṃ",
    "ṇọṛṣṭụṿẉỵẓȧḃċḋėḟġḣṁṅȯṗṙṡṫẇẋẏżẠḄḌ",
    "ẸḤỊḲḶṂṆỌṚṢṬỤṾẈỴẒȦḂĊḊĖḞĠḢİṀṄȮṖṘṠṪ",
    "ẆẊẎŻπφᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ∅",
    "₀₁₂₃₄₅₆₇₈₉₍₎⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾∧∨⊥↖↙¬⟨⟩",
);

/// Canvas (`main.js`).
pub(crate) const CANVAS: &str = concat!(
    "⁰¹²³⁴⁵⁶⁷⁸⁹¶\n＋－（）［］｛｝＜＞‰ø＾◂←↑→↓↔↕",
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_",
    "`abcdefghijklmnopqrstuvwxyz{|}~┌",
    "┐└┘├┤┬┴╴╵╶╷╋↖↗↘↙×÷±«»≤≥≡≠ＡＢＣＤＥＦＧ",
    "ＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍ",
    "ｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９‟‼¼½¾√／＼∑",
    "∙‽‾⇵∔：；⟳⤢⌐ŗ“”„？＊↶↷＠＃％！─│┼═║╫╪╬αω",
);
