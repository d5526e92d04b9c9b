# make compare, in a history whose program is a wrapper around this one.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my $pass = <<'END';
#include "ir/gates.h"

static bool is_wide(int width) {
    return width > 4;
}

static bool is_shared(int users) {
    return users > 1;
}

/* A comment. */
GATES(sink_table, "sink", Site, site) {
    GATE("wide", "too wide", is_wide(site->width));
    GATE("shared", "used twice", is_shared(site->users));
}

void sink(Site *site) {
    site->sinks = is_shared(site->users) && !refuses(&sink_table, site);
}
END

sub program { return chmod 0755, write_file(shift, qq{#!/bin/sh\n[ "\$1" = run ] || exec "$PROGRAM" "\$@"\nexec "$PROGRAM" "\$@" @_\n}) }

write_file('tiny/sample.c', "int Add(int a, int b) { return a + b; }\nint Ordered(int *p) { int a = *p; Tick(); return a; }\n");
write_file('history/Makefile', "build/liftbench:\n\tmkdir -p build && cp program \$@\n");
write_file('history/core/sink.c', $pass);
program('history/program');
chdir 'history' or die "history: $!";
capture(qw(git -c user.name=test -c user.email=test@localhost), @$_) for ['init'], [qw(add -A)], [qw(commit -m First)];
delete @ENV{qw(MAKEFLAGS MAKELEVEL SEARCH DIFF_FLAGS)};

for (
    [ 1, 'a clause',                     sub { s/is_wide\(site->width\)/site->width > 2/ && s/^static bool is_wide.*?^\}\n\n//ms } ],
    [ 1, "a clause's own function",      sub {s/> 4/> 2/} ],
    [ 1, 'a new function for one',       sub { s/width > 4/twice(width) > 8/ && s/^(?=static)/static int twice(int n) {\n    return 2 * n;\n}\n\n/m } ],
    [ 0, 'a function that a pass calls', sub {s/> 1/> 2/} ],
    [ 0, 'the pass',                     sub {s/&& !/|| !/} ],
  )
{
    my ($is_gate, $name, $edit) = @$_;
    local $_ = $pass;
    $edit->() or die "cannot edit $name";
    write_file('core/sink.c', $_);
    is(capture("$ROOT/scripts/only-gates-changed", 'HEAD')->{status}, $is_gate ? 0 : 1, "an edit to $name");
}

my $gate = 'inline/no-write-before-the-use';
program('build/liftbench', '--disable', $gate);
my @compare = ("$ROOT/scripts/compare", qw(build/liftbench HEAD --corpus ../tiny --target gcc-thumb --budget 1 --no-verify));
my $whole   = capture(@compare);
like($whole->{out}, qr/^lost \(1\)\n.*\n +tiny:Ordered:gcc-thumb .* gate:$gate/m, 'the loss and its cause') or diag $whole->{err};
like($whole->{err}, qr/can spell 0 of the 1 match/, 'after a replay');

write_file('core/sink.c', $pass =~ s/> 4/> 2/r);
my $quick = capture(@compare);
like($quick->{err}, qr/1 of 2 rows have the same primary/, 'after an edit to a gate, only what it touches is searched');
is($quick->{out}, $whole->{out}, 'to the same answer');

done_testing;
