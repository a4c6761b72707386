# Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
sub golf-load($_) {
    use MONKEY-SEE-NO-EVAL;
    # The source is assigned to a name, because a block that stands alone would be run.
    EVAL {if entry}$_ ~ "\n;&" ~ Q｢{entry}｣{else}(/^ 'use '/ ?? '' !! 'my \golf-function = ') ~ $_{end}
}

{
    sub literal($value) {
        given $value {
            when !.defined { 'null' }
            when Bool { .lc }
            when Int { .Int.Str }
            when Rational { .denominator == 1 ?? .Int.Str !! .Num.Str }
            when Num { .Str }
            when Setty { literal .keys }
            when Pair { literal (.key, .value) }
            when Map | Baggy { '{' ~ .map({ literal(.key) ~ ':' ~ literal(.value) }).join(',') ~ '}' }
            when Iterable | Blob { '[' ~ .list.map(&literal).join(',') ~ ']' }
            default { '"' ~ .Str.ords.map({ $_ < 32 || $_ == 34 || $_ == 92 ?? .fmt('\x%02x') !! .chr }).join ~ '"' }
        }
    }

    # A lazy list stands for the function that indexes it, and a regular expression for the one that matches it.
    sub call(\callee, @given) {
        return @given ?? callee[@given[0]] !! callee if callee ~~ Iterable;
        return @given[0].match(callee) if callee ~~ Regex;
        die 'the source gives no function; name the one that it defines with --entry' if callee !~~ Callable;
        callee.(|@given.map(-> \one { one ~~ Iterable ?? one<> !! one }))
    }

    my $input = $*IN.slurp;
    my \function = golf-load Q⟦⟦⟦
{source}
⟧⟧⟧.trim-leading;
    for $input.starts-with('[') ?? ($input, $input) !! $input.split('{batch}').skip -> $call {
        my @given := Rakudo::Internals::JSON.from-json($call);
        print "\x1egolf\x1e";
        my Mu $result = {if curried}(function, |@given).reduce({ call $^callee, [$^one,] }){else}call function, @given{end};
        {if endless}$result = $result.head({item count});{end}
        $result = so $result if $result.WHAT =:= Junction || '{result type}' eq 'boolean' && $result ~~ Match;
        my $text = literal($result<>){if left} ~ "\nleft " ~ literal(@given){end};
        print "\x1egolf\x1e$text\n";
    }
}
