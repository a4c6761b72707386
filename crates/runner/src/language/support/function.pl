# Calls the function in source.pl with the arguments on standard input: twice, or once for each case of a batch.
# Lists are references.
sub Golf::literal {
    my ($value) = @_;
    return 'null' if !defined $value;
    return '[' . join(',', map { Golf::literal($_) } @$value) . ']' if ref $value eq 'ARRAY';
    return '{' . join(',', map { Golf::text($_) . ':' . Golf::literal($value->{$_}) } sort keys %$value) . '}'
        if ref $value eq 'HASH';
    # `&` gives an empty string only if both sides are strings.
    my $copy = $value;
    return Golf::text("$value") if ref $value || $copy + 0 ne $copy || !length($value & '');
    my ($whole) = grep { $_ == $value } "$value", map { sprintf "%.${_}g", $value } 16, 17;
    return $whole // 'NaN';
}

# A string holds either UTF-8, as the arguments do, or characters.
sub Golf::text {
    my ($text) = @_;
    utf8::decode($text) if !utf8::is_utf8($text);
    return '"' . $text =~ s/(["\\]|[^ -~])/sprintf '\\u{%x}', ord $1/ger . '"';
}

my $input = do { local $/; <STDIN> };
my $entry = '{entry}';
my $function = do(__FILE__ =~ s/main\.pl\z/source.pl/r);
die $@ if $@;
$function = defined &$entry ? \&$entry : ${ $entry =~ s/\A\$//r } if $entry;
die "the source gives no function; name the one that it defines with --entry\n" if ref $function ne 'CODE';
my ($alone, @batch) = split '{batch}', $input;
for my $call (length $alone ? ($input, $input) : @batch) {
    printf STDOUT "\x1egolf\x1e";
    my ($callee, @given) = ($function, @{ eval $call });
    my $first = '{if curried}yes{end}' ? $#given : 0;
    $callee = $callee->($given[$_]) for 0 .. $first - 1;
    my @last = $first .. $#given;
    my $result = '{if several}yes{end}' ? [ $callee->(@given[@last]) ] : $callee->(@given[@last]);
    printf STDOUT "\x1egolf\x1escalars %s\n", Golf::literal($result);
    printf STDOUT "left scalars %s\n", Golf::literal(\@given) if '{if left}yes{end}';
}
