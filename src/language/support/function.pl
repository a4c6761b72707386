# Calls the function in source.pl twice, with the arguments on standard input. Lists are references.
sub Golf::literal {
    my ($value) = @_;
    return 'null' if !defined $value;
    return '[' . join(',', map { Golf::literal($_) } @$value) . ']' if ref $value eq 'ARRAY';
    return '{' . join(',', map { Golf::text($_) . ':' . Golf::literal($value->{$_}) } sort keys %$value) . '}'
        if ref $value eq 'HASH';
    return $value =~ /\A-?(0|[1-9]\d*)(\.\d+)?\z/ ? $value : Golf::text($value);
}

sub Golf::text {
    return '"' . $_[0] =~ s/(["\\\x00-\x1f])/sprintf '\\x%02x', ord $1/ger . '"';
}

my $input = do { local $/; <STDIN> };
my $entry = '{entry}';
my $function = do(__FILE__ =~ s/main\.pl\z/source.pl/r);
die $@ if $@;
$function = defined &$entry ? \&$entry : ${ $entry =~ s/\A\$//r } if $entry;
die "the source gives no function; name the one that it defines with --entry\n" if ref $function ne 'CODE';
for my $call (1, 2) {
    printf STDOUT "\x1egolf\x1e";
    my $result = $function->(@{ eval $input });
    printf STDOUT "\x1egolf\x1e%s\n", Golf::literal($result);
}
