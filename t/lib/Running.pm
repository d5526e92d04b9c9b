# Small projects, stand-in compilers and background runs, for the tests of `run`.
package Running;

use strict;
use warnings;

use Exporter qw(import);
use Liftbench;
use POSIX ();
use Time::HiRes qw(sleep);

our @EXPORT = qw($GCC $SAMPLE build_object import_source wrapped_target compiles rows_of tables start finish
  wait_until leftovers);

our $GCC = 'arm-linux-gnueabi-gcc -O2 -mthumb -mcpu=arm7tdmi -mfloat-abi=soft -ffreestanding -fno-pic -fno-pie'
  . ' -fno-stack-protector -fno-unwind-tables -ffunction-sections -fno-inline -fno-ipa-ra';

# Two of these use gShared with different types, which a batch has to keep apart.
our $SAMPLE = <<'END';
extern int gShared;
extern void Say(const char *text, int number);
int Add(int a, int b) { return a + b; }
int ReadWord(void) { return gShared; }
int ReadByte(void) { return *(unsigned char *)&gShared; }
void Greet(int n) { Say("int Add; /* \"#", n); Say("again", n); }
int Clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }
int Sum(short *p, int n) { int s = 0; while (n-- > 0) s += *p++ * n; return s; }
END

sub build_object {
    my ($path, $source, $compiler) = @_;
    write_file($path, '');
    my $result = capture(split(' ', $compiler // $GCC), '-c', write_file("$SCRATCH/source.c", $source), '-o', $path);
    die $result->{err} if $result->{status};
    return $path;
}

# A corpus in the folder NAME, on the target 'wrapped'.
sub import_source {
    my ($name, $source) = @_;
    my $result = liftbench('import', $name, build_object("$name.o", $source), '--target', wrapped_target(''), '--out', $name);
    die $result->{err} if $result->{status};
    return $name;
}

# The target 'wrapped': GCC behind a script, which is hook.sh first, with $1 and $2 for the input and the
# output. The hook is no part of the compiler's identity, as a passing fault of the machine would not be.
sub wrapped_target {
    my ($hook) = @_;
    write_file("$SCRATCH/hook.sh", $hook);
    chmod 0755, write_file("$SCRATCH/cc", qq{#!/bin/sh\necho >>"$SCRATCH/compiles"\n. "$SCRATCH/hook.sh"\nexec $GCC -c "\$1" -o "\$2"\n});
    return write_file("$SCRATCH/wrapped.yaml", "name: wrapped\nisa: thumb\ncompiler: exec $SCRATCH/cc {{inputPath}} {{outputPath}}\n");
}

# How often that compiler ran since the last call.
sub compiles {
    my $count = -e "$SCRATCH/compiles" ? -s _ : 0;
    unlink "$SCRATCH/compiles";
    return $count;
}

sub rows_of {
    return { map { $_->{symbol} => $_ } read_table($_[0], 'rows') };
}

# The bytes that no setting may change.
sub tables {
    my ($run) = @_;
    return [ map { unpack 'H*', read_file("$run/$_.csv.zst") } qw(rows gates sources) ];
}

sub start {
    my @arguments = @_;
    my $child = fork // die "fork: $!";
    return $child if $child;
    open(STDOUT, '>', '/dev/null') && open(STDERR, '>', "$SCRATCH/background.err") && exec $PROGRAM, @arguments;
    POSIX::_exit(127);
}

sub finish {
    waitpid $_[0], 0;
    return $? & 127 ? 128 + ($? & 127) : $? >> 8;
}

sub wait_until {
    my ($holds) = @_;
    for (1 .. 3000) {
        return 1 if $holds->();
        sleep 0.02;
    }
    return 0;
}

# Temporary files, and other processes that this test started, once they have had time to go.
sub leftovers {
    my @left;
    wait_until(sub {
        @left = glob "$SCRATCH/tmp/*";
        push @left, grep { $_ ne "/proc/$$" && (readlink("$_/cwd") // '') eq $SCRATCH } glob '/proc/[0-9]*';
        return !@left;
    });
    return \@left;
}

1;
