# Loaded before the program. It forks for each case, and the child returns to let Perl run it.
# It speaks the warm protocol of docs/sandbox.md.
package GolfWarm;

# A program without these does nothing while it is compiled, and leaves nothing for Perl's shutdown to write. So it is
# compiled once, before the forks, and they skip the shutdown.
my $ACTS_OUTSIDE_ITS_RUN = qr/BEGIN|INIT|CHECK|END|DATA|DESTROY|use|\bno\b|require|bless|tie|open|pipe|::/;
my ($control, $script, $offset, $runs, $getrusage, $exit_group, $is_plain, $lends);

sub receive {
    my ($length) = @_;
    my $bytes = '';
    sysread($control, $bytes, $length - length $bytes, length $bytes) or exit while length $bytes < $length;
    return $bytes;
}

# Forks share the offset of the open script, so it is put back before each.
sub script_handle {
    my $script = join ' ', (stat $0)[0, 1];
    for my $descriptor (4 .. 9) {
        open(my $handle, '<&', $descriptor) or next;
        return $handle if $script eq join ' ', (stat $handle)[0, 1];
    }
    exit;
}

# The numbers of `getrusage`, as `times` counts only in hundredths of a second, and of `exit_group`.
sub system_calls {
    $^O eq 'linux' && open(my $perl, '<', $^X) or return;
    sysread($perl, my $header, 20);
    return @{{62 => [98, 231], 183 => [165, 94]}->{unpack 'x18 v', $header} // []};
}

sub cpu_of_children {
    my $usage = "\0" x 256;
    syscall($getrusage, -1, $usage) if $getrusage;
    my @times = unpack 'l!4', $usage;
    return 1_000_000 * ($times[0] + $times[2]) + $times[1] + $times[3];
}

# Makes a sub of the cheaper fork in lend.c, if this Perl can load it.
sub load_lending_fork {
    my ($support) = @_;
    defined &DynaLoader::boot_DynaLoader or return;
    DynaLoader::boot_DynaLoader('DynaLoader') if !defined &DynaLoader::dl_load_file;
    my $library = DynaLoader::dl_load_file("$support/lend.so") or return;
    return DynaLoader::dl_install_xsub('GolfWarm::lending_fork', DynaLoader::dl_find_symbol($library, 'lending_fork'));
}

# In the parent, what to wait for. The lending fork knows nothing of Perl and returns no value, but its child has ended.
sub fork_for_case {
    return fork // exit if !$lends;
    my $server = $$;
    lending_fork();
    return $$ == $server ? -1 : 0;
}

sub import {
    local ($!, $?, $_);
    my $support = shift @INC;
    delete $INC{'GolfWarm.pm'};
    open($control, '+<&=', 3) or exit;
    $script = script_handle();
    $offset = sysseek($script, 0, 1);
    sysseek($script, 0, 0);
    sysread($script, my $source, -s $script);
    sysseek($script, $offset, 0);
    # Forks share one hash seed, so a program that could list a hash is left to run cold. Straight after a value, `%`
    # is a remainder. What `eval` is given cannot be seen, so it gets a new seed every few cases.
    exit if $source =~ s/(\$\w+|\b\d+|[)\]])%//gr =~ /%\s*[^\d\s=]|keys|values|each/;
    $runs = index($source, 'eval') < 0 ? 1000 : 25;
    # Perl would load this in every case, on meeting a glob, but until then a program must not find it or its parts.
    require File::Glob if $source =~ /<[^<>\s\$]*\{[^<>]*>|glob/ && $source !~ /::|Glob|Loader|strict|warnings/;
    ($getrusage, $exit_group) = system_calls();
    $is_plain = $source !~ $ACTS_OUTSIDE_ITS_RUN;
    $lends = $is_plain && !$ENV{GOLF_FORK} && load_lending_fork($support);
    serve() if !$is_plain;
}

sub serve {
    local ($!, $?, $_);
    my $cpu = cpu_of_children();
    # A module that a flag loaded may have drawn a random number, or have work for the shutdown.
    my $has_modules = grep { !m{^(File/Glob|XSLoader|strict|warnings|feature)\.pm$} } keys %INC;
    $exit_group = $lends = 0 if $has_modules || !$is_plain;
    # Forgets the last file, which `-s _` would show.
    stat '';
    syswrite($control, "ready $runs\n");
    while (1) {
        my $words = receive(receive(8));
        sysseek($script, $offset, 0);
        my $child = fork_for_case();
        if (!$child) {
            @ARGV = $words =~ /([^\0]*)\0/g;
            srand if $has_modules;
            undef $_ for $control, $script;
            return;
        }
        waitpid($child, 0) > 0 or exit;
        my ($status, $earlier_cpu) = ($?, $cpu);
        $cpu = cpu_of_children();
        my $leftovers = waitpid(-1, 1) >= 0;
        syswrite($control, sprintf "done %d 0 %d %d %d\n", $status, $leftovers, $cpu - $earlier_cpu, !!$lends);
    }
}

INIT { serve() if $is_plain }
END { syscall($exit_group, $? + 0) if $exit_group && !$control && close STDOUT }

1;
