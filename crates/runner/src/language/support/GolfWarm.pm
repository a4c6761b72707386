# The warm server for Perl, which `-M` loads before the program. It forks for each case, and the child returns from
# `import` so that Perl compiles and runs the program. The protocol is in docs/design.md.
package GolfWarm;

# Reads `$length` bytes from the judge, and exits if the judge has closed the socket.
sub receive {
    my ($control, $length) = @_;
    my $bytes = '';
    sysread($control, $bytes, $length - length $bytes, length $bytes) or exit while length $bytes < $length;
    return $bytes;
}

# Returns a duplicate of the descriptor from which Perl reads the program.
sub script_handle {
    my $script = join ' ', (stat $0)[0, 1];
    for my $descriptor (4 .. 9) {
        open(my $handle, '<&', $descriptor) or next;
        return $handle if $script eq join ' ', (stat $handle)[0, 1];
    }
    exit;
}

# Returns the number of the `getrusage` system call on x86-64 or AArch64, by the ELF header of the interpreter.
# Perl's own `times` counts only hundredths of a second.
sub getrusage_number {
    $^O eq 'linux' && open(my $perl, '<', $^X) or return;
    sysread($perl, my $header, 20);
    return {62 => 98, 183 => 165}->{unpack 'x18 v', $header};
}

# Returns the CPU time of all finished children in microseconds, or 0 if it is unknown.
sub cpu_of_children {
    my ($getrusage) = @_;
    my $usage = "\0" x 256;
    syscall($getrusage, -1, $usage) if $getrusage;
    my @times = unpack 'l!4', $usage;
    return 1_000_000 * ($times[0] + $times[2]) + $times[1] + $times[3];
}

sub import {
    local ($!, $?, $_);
    shift @INC;
    delete $INC{'GolfWarm.pm'};
    open(my $control, '+<&=', 3) or exit;
    my $script = script_handle();
    my $offset = sysseek($script, 0, 1);
    my $getrusage = getrusage_number();
    # This clears the result of the last `stat`, which the program could read with `-s _`.
    stat '';
    syswrite($control, "ready 1000\n");
    while (1) {
        my $arguments = receive($control, receive($control, 8));
        # Forks share the offset of the open script, so it is reset before each case.
        sysseek($script, $offset, 0);
        my $earlier_cpu = cpu_of_children($getrusage);
        my $child = fork // exit;
        if (!$child) {
            @ARGV = $arguments =~ /([^\0]*)\0/g;
            return;
        }
        waitpid($child, 0);
        my ($status, $cpu) = ($?, cpu_of_children($getrusage) - $earlier_cpu);
        my $has_leftovers = waitpid(-1, 1) >= 0;
        syswrite($control, sprintf "done %d 0 %d %d\n", $status, $has_leftovers, $cpu);
    }
}

1;
