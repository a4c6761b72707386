//! Tests of the lexers, the renderer, the passes and the rules, none of which needs a judge.

use proptest::prelude::*;

use super::dialect::Dialect::{self, C, JavaScript, Perl, Plain, Python, Ruby, Rust};
use super::edit::{Proposal, apply};
use super::lex::lex;
use super::render::render;
use super::syntax::Syntax;
use super::token::Token;
use super::{names, passes, rules};

const DIALECTS: [Dialect; 7] = [Python, Rust, C, JavaScript, Perl, Ruby, Plain];

fn text(dialect: Dialect, tokens: &[Token]) -> String {
    String::from_utf8_lossy(&render(dialect, tokens, &[])).into_owned()
}

fn with_variables(dialect: Dialect, source: &[u8]) -> Option<Vec<Token>> {
    let tokens = lex(dialect, source)?;
    let names = names::propose(&Syntax::new(dialect, &tokens), &[]);
    apply(
        dialect,
        &tokens,
        names.iter().flat_map(|name| &name.splices),
    )
}

/// The programs that result from each proposal for `source`.
fn candidates(
    dialect: Dialect,
    source: &str,
    propose: impl Fn(&Syntax) -> Vec<Proposal>,
) -> Vec<String> {
    let tokens = with_variables(dialect, source.as_bytes()).unwrap();
    let edited =
        |proposal: &Proposal| Some(text(dialect, &apply(dialect, &tokens, &proposal.splices)?));
    propose(&Syntax::new(dialect, &tokens))
        .iter()
        .filter_map(edited)
        .collect()
}

#[rustfmt::skip]
#[test]
fn layout_drops_comments_and_keeps_the_spaces_that_matter() {
    for (dialect, source, expected) in [
        (Python, "if a :  # why\r\n\tb = 1\r\n\tc = '#'\r\nelse:\r\n\tfor d in e: f( 0 or 1 if g else 2 )\r\n", "if a:b=1;c=\"#\"\nelse:\n for d in e:f(0 or 1if g else 2)"),
        (Python, "@a\ndef f(x: int = 1) -> int: return \\\n  f\"{ x !r:>3} {{\"", "@a\ndef f(x:int=1)->int:return f'{x!r:>3} {{'"),
        (Rust, "fn f<'a>(x: &'a u8) { /* c */ if x == &b'/' { return \"// a\"; } 1 .. 2; a < -b }", "fn f<'a>(x:&'a u8){if x==&b'/'{return \"// a\";}1..2;a< -b}"),
        (C, "#include <stdio.h> // io\n#define N (1)\nint a = b - -c + d / *e;", "#include<stdio.h>\n#define N (1)\nint a=b- -c+d/ *e;"),
        (JavaScript, "let a = b / c\nlet d = /[/] /g\nif (a)\n  f(`x ${ a } y`);", "let a=b/c;let d=/[/] /g;if(a)f(`x ${a} y`)"),
        (Perl, "print $#a , $b # c\n  if s/ # / /g and $c x 2 . 'd';", "print$#a,$b if s/ # / /g and$c x2 .'d'"),
        (Ruby, "a = gets.to_i # n\nputs a / 2, a ? 1 : 0\np [a], -1\np (a) - 1\nputs 'x' if a.size ? b : c", "a=gets.to_i;puts a/2,a ? 1:0;p [a],-1;p (a)-1;puts\"x\"if a.size ? b: c"),
        (Ruby, "def f a, b\n  if a.odd? then 1\n  elsif !b\n    g(2)\n  else\n    3\n  end\nend\nwhile x do y end", "def f(a,b)if a.odd?;1elsif !b;g(2)else 3end end;while x;y end"),
        (Ruby, "s.split /# /\n  .map do |c, d|\n  c * d\nend\nx = %w[a # b] + [?#, :+, $;, {k: 1}] if /a/ and $& .then", "s.split /# /.map do|c,d|c*d end;x=%w[a # b]+[?#,:+,$;,{k:1}]if/a/ and$&.then"),
        (Ruby, "f(<<~A, <<'B')\n  \"#{ g \"}\" }\"\n   b\n  A\n\\\nB\nh\n__END__\n x", "f(\"\\\"#{g\"}\"}\\\"\n b\n\",'\\\\\n');h\n__END__\n x"),
    ] {
        assert_eq!(text(dialect, &lex(dialect, source.as_bytes()).unwrap()), expected);
    }
}

#[rustfmt::skip]
#[test]
fn renaming_follows_scopes_and_keeps_external_names() {
    for (dialect, source, expected) in [
        (Python, "end=1\ndef go(size):return size.end()+end\nprint(go(size=end),end=f'{end}')", "e=1\ndef g(s):return s.end()+e\nprint(g(s=e),end=f'{e}')"),
        (Rust, "fn main(){let len=x.len();let len=len+1;print!(\"{len}\")}", "fn main(){let l=x.len();let a=l+1;print!(\"{a}\")}"),
        (C, "int total;int main(){for(int index=0,last=1;;)total+=index*last;}", "int t;int main(){for(int i=0,l=1;;)t+=i*l;}"),
        (JavaScript, "const map=[];map.map(item=>`${item}`)", "const m=[];m.map(i=>`${i}`)"),
        (Perl, "my@row;my$cell;print\"$row[0]$cell$#row\"", "my@r;my$c;print\"$r[0]$c$#r\""),
        (Ruby, "Size=$all=1;def go(size)size.size+Size end;go(2).times{|index|p\"#{index}#$all\"}", "S=$a=1;def g(s)s.size+S end;g(2).times{|i|p\"#{i}#$a\"}"),
    ] {
        assert_eq!(text(dialect, &with_variables(dialect, source.as_bytes()).unwrap()), expected);
    }
}

#[test]
fn locals_share_letters_when_the_alphabet_runs_out() {
    let source: String = (0..30)
        .map(|n| format!("def go{n}(first,second):return first+second\n"))
        .collect();
    let tokens = with_variables(Python, source.as_bytes()).unwrap();
    assert_eq!(
        text(Python, &tokens).len(),
        30 * "def g(a,b):return a+b\n".len() - 1
    );
}

#[rustfmt::skip]
#[test]
fn each_pass_proposes_its_rewrite() {
    for (dialect, source, expected) in [
        (Python, "n=a+b\nprint(n*2)", "print((a+b)*2)"),
        (Python, "n=a*b\nprint(n+2)", "print(a*b+2)"),
        (Python, "def f(x):return x-1\nprint(f(a or b))", "print((a or b)-1)"),
        (Python, "def f(x):y=x*x;return y+y\nprint(f(g()))", "x=g()\ny=x*x\nprint(y+y)"),
        (Python, "r=[]\nfor x in a:\n if x<1:continue\n r.append((x,x))", "r=[(x,x)for x in a if not x<1]"),
        (Python, "range(1);range(2);range(3)", "a=range\na(1)\na(2)\na(3)"),
        (Python, "class P(T):x:0;y:0\nprint(P(1,2).y)", "print((1,2)[1])"),
        (Python, "f([65,66],(0,1))", "f(b\"AB\",(0,1))"),
        (Python, "f('a','b')", "f(*\"ab\")"),
        (Python, "for i in range(len(a)):f(a[i])\nfor i in b:f(a[i])", "for c in a:f(c)\nfor i in b:f(a[i])"),
        (Python, "[a[i]-a[i-1]for i in range(1,n)]", "[i-b for i,b in zip(a[1:],a)]"),
        (Python, "[a[i]*i for i in range(n)]", "[b*i for i,b in enumerate(a)]"),
        (Python, "def g(a,b):\n while b:a,b=b,a%b\n return a", "g=lambda a,b:g(b,a%b)if b else a"),
        (Python, "def f(n):\n s=0\n while n:s+=n%10;n//=10\n return s", "f=lambda n:f(n//10)+n%10if n else 0"),
        (Python, "def f(n):\n a=0;b=1\n while n:n-=1;b+=a;a=b-a\n return a", "f=lambda n,a=0,b=1:f(n-1,b+a-a,b+a)if n else a"),
        (JavaScript, "s.split('-')", "s.split`-`"),
        (Rust, "fn f(x:u8)->u8{x+1}fn main(){g(f(2)*3)}", "fn main(){g((2+1)*3)}"),
        (C, "#define N 9\nint r[N];", "int r[9];"),
        (Perl, "sub f{my($v)=@_;return$v*2}print 1+f(3)", "print 1+3*2"),
        (Ruby, "def f(v)\n v+2\nend\np f(3)*2", "p (3+2)*2"),
        (Ruby, "n=a|b;p 1&n", "p 1&(a|b)"),
        (Ruby, "p 2*(n=3),n", "p 2*n=3,n"),
    ] {
        let candidates = candidates(dialect, source, passes::propose);
        assert!(candidates.iter().any(|candidate| candidate == expected), "{expected:?} is not in {candidates:#?}");
    }
}

#[rustfmt::skip]
#[test]
fn an_assignment_moves_into_another_expression() {
    for (dialect, source, expected) in [
        (C, "int i;f(){for(;i<9;i++)g(i);}", "int i;f(){for(;i<9;)g(i++);}"),
        (JavaScript, "a=0;f(0,a)", "f(a=0,a)"),
        (Python, "a=0\nf()\nb=0", "f()\nb=a=0"),
    ] {
        let candidates = candidates(dialect, source, passes::speculative::propose);
        assert!(candidates.iter().any(|candidate| candidate == expected), "{expected:?} is not in {candidates:#?}");
    }
}

#[test]
fn nothing_is_proposed_after_the_deadline() {
    for dialect in DIALECTS.into_iter().filter(|&dialect| dialect != Plain) {
        let tokens = with_variables(dialect, b"a=(1+0);f(a);").unwrap();
        let count = |syntax: &Syntax| {
            passes::propose(syntax).len()
                + passes::speculative::propose(syntax).len()
                + rules::propose(syntax, &rules::built_in(dialect)).len()
        };
        let syntax = Syntax::new(dialect, &tokens);
        assert!(count(&syntax) > 0);
        assert_eq!(count(&syntax.until(std::time::Instant::now())), 0);
    }
}

#[test]
fn a_rule_matches_whole_expressions_and_adds_the_brackets_it_needs() {
    let table = "python = [{ from = 'EXPR+1', to = '-~EXPR' }]"
        .parse()
        .unwrap();
    let rules = rules::read(&table, "python", Python).unwrap();
    let candidates = |source| candidates(Python, source, |syntax| rules::propose(syntax, &rules));
    assert_eq!(candidates("a*b+1"), ["-~(a*b)"]);
    assert_eq!(candidates("f(a[0]+1)"), ["f(-~a[0])"]);
    assert!(candidates("a+1*b").is_empty());
}

#[rustfmt::skip]
#[test]
fn the_built_in_rules_change_structure() {
    for (dialect, source, expected) in [
        (Python, "print(f(a)if c else f(b))", "print(f(a if c else b))"),
        (Python, "print(int(n/3)==n/3)", "print(n/3%1==0)"),
        (Python, "for x,y in(1,0),(-1,0),(0,1),(0,-1):f(x,y)", "for n in 1,3,5,7:x=n//3-1;y=n%3-1;f(x,y)"),
        (Python, "[(i,j)for i in range(h)for j in range(w)]\nfor i in a:f(i)", "[(n//w,n%w)for n in range(h*w)]\nfor i in a:f(i)"),
        (Python, "q=[1]\nwhile q:x=q.pop();f(x)", "q=[1]\nfor x in q:f(x)"),
        (Ruby, "a.map{|x|x*2};b.map{|x|x*x}", "a.map{_1*2};b.map{|x|x*x}"),
    ] {
        let rules = rules::built_in(dialect);
        let candidates = candidates(dialect, source, |syntax| rules::propose(syntax, &rules));
        assert!(candidates.iter().any(|candidate| candidate == expected), "{expected:?} is not in {candidates:#?}");
    }
}

#[test]
fn every_built_in_table_loads() {
    for dialect in DIALECTS {
        assert_eq!(rules::built_in(dialect).is_empty(), dialect == Plain);
    }
}

/// Runs every pass and rule on `source`, and applies and renders each proposal.
fn exercise(dialect: Dialect, source: &[u8], rules: &[rules::Rule]) {
    let Some(tokens) = with_variables(dialect, source) else {
        return;
    };
    let syntax = Syntax::new(dialect, &tokens);
    let proposals = [
        passes::propose(&syntax),
        passes::speculative::propose(&syntax),
        rules::propose(&syntax, rules),
    ];
    for proposal in proposals.iter().flatten() {
        proposal.key(&tokens, 2);
        if let Some(edited) = apply(dialect, &tokens, &proposal.splices) {
            Syntax::new(dialect, &edited).syntax_errors();
            render(dialect, &edited, &[]);
        }
    }
}

/// Generates random code with balanced brackets, in no particular language.
fn random_code() -> impl Strategy<Value = String> {
    let words = "a b a b $a @a f( 1 'x' \"$a\" f'{a}' = = += , , ; ; : : . -> => :: | ? * & - < > ! @ \\ / # \n \n \n\t \n\t\t \
        def class for in if else lambda return yield import fn let mut match struct int function const sub my do end when %w ?a <<a \"#{a}\" #define\ta";
    let word = prop::sample::select(words.split(' ').collect::<Vec<_>>())
        .prop_map(|word| word.replace("f(", "f()"));
    word.prop_recursive(3, 40, 10, |inner| {
        let brackets =
            prop::sample::select(vec![("", ""), ("", ""), ("(", ")"), ("[", "]"), ("{", "}")]);
        (brackets, prop::collection::vec(inner, 0..10))
            .prop_map(|((open, close), parts)| format!("{open}{}{close}", parts.join(" ")))
    })
}

proptest! {
    #[test]
    fn plain_text_loses_no_byte(source: Vec<u8>) {
        prop_assert_eq!(render(Plain, &lex(Plain, &source).unwrap(), &[]), source);
    }

    #[test]
    fn nothing_panics_on_nonsense(code in random_code(), bytes in prop::collection::vec(any::<u8>(), 0..12)) {
        thread_local!(static RULES: [Vec<rules::Rule>; 7] = DIALECTS.map(rules::built_in));
        RULES.with(|tables| {
            for (dialect, rules) in DIALECTS.into_iter().zip(tables) {
                exercise(dialect, code.as_bytes(), rules);
                exercise(dialect, &bytes, rules);
            }
        });
    }
}
