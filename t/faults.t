# A compiler or a worker that misbehaves costs one row, though a worker holds several.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my @run = qw(run --force --budget 2 -j 1);
import_source('toy', $SAMPLE);
succeeds(@run, qw(--corpus toy --out plain --no-cache));
my $plain = rows_of('plain');
delete $plain->{Clamp};

my @faults = (
    [ 'sleep 1000 & wait',      'the compiler timed out' ],
    [ 'kill -SEGV $$',          'the compiler died of SIGSEGV' ],
    [ 'yes',                    'the compiler flooded its output' ],
    [ 'sleep 1000 & exit 0',    'the compiler wrote no usable object: there is no output file' ],
    [ 'echo junk >"$2"; exit',  qr/^the compiler wrote no usable object: ./ ],
    [ 'kill -KILL $PPID; sleep 1000', 'the worker died of SIGKILL' ],
);
for my $fault (@faults) {
    my ($action, $reason) = @$fault;
    wrapped_target(qq{if grep -q Clamp "\$1"; then : >"\$TMPDIR/litter"; $action; fi});
    succeeds(@run, qw(--corpus toy --out faulty --cache cache --timeout), $reason =~ /timed out/ ? 3 : 60);
    my $rows  = rows_of('faulty');
    my $clamp = delete $rows->{Clamp};
    is($clamp->{outcome}, 'failed', $action);
    like($clamp->{reason}, ref $reason ? $reason : qr/^\Q$reason\E$/, 'with its reason');
    is_deeply($rows, $plain, 'and no other row is touched');
    is_deeply(leftovers(), [], 'nothing is left');
}
wrapped_target('');
succeeds(@run, qw(--corpus toy --out healed --cache cache));
is_deeply(tables('healed'), tables('plain'), 'no fault was cached');

wrapped_target(q{if mkdir once 2>/dev/null; then kill -KILL $PPID; fi});
succeeds(@run, qw(--corpus toy --out unlucky --no-cache));
is_deeply(tables('unlucky'), tables('plain'), 'a worker that is killed through no fault of a row costs none');

import_source('wild', $SAMPLE . <<'END');
int Crashes(int a) { return a + 1; }
int Loops(int a) { return a + 2; }
int EatsMemory(int a) { return a + 3; }
int Calls(int a) { return Crashes(a) + 4; }
END

sub failures_in_the_wild {
    my $result = capture("$PROGRAM-faulty", @run, qw(--corpus wild --out wild-run --no-cache), @_);
    is($result->{status}, 0, 'a run outlives its lifter') or diag $result->{err};
    return { map { $_->{symbol} => $_->{reason} } grep { $_->{outcome} eq 'failed' } read_table('wild-run', 'rows') };
}
is_deeply(
    failures_in_the_wild(qw(--only ^wild:(?!Loops) --memory 200)),
    { Crashes => 'the worker died of SIGSEGV', EatsMemory => 'the worker ran out of memory' },
    'a crash or a glutton costs its own row, and not its caller'
);
is_deeply(failures_in_the_wild(qw(--only Loops|Add|Clamp|Sum --timeout 3)), { Loops => 'the worker timed out' }, 'so does a loop');
is_deeply(leftovers(), [], 'nothing is left');

import_source('buggy', 'int Buggy(int a) { return a + 1; } int Sound(int a) { return a + 2; }');
succeeds(@run, qw(--corpus buggy --out sound));
like(capture("$PROGRAM-faulty", @run, qw(--corpus buggy --out bugs))->{out}, qr/ failed +bugs .*\n.* 0 +2 /, 'a run counts broken candidates');
is_deeply([ @{ rows_of('bugs')->{Buggy} }{qw(outcome bugs bug_reason)} ], [ 'match', 2, 'invalid IR after a pass' ], 'even in a match');
like(succeeds(qw(triage bugs)), qr/^Bugs that spoiled a candidate \(1\)\n.*\n +1 +50\.0% +invalid IR after a pass +buggy:Buggy/m, 'triage shows them');
my $check = liftbench(qw(check sound bugs));
like("$check->{status} $check->{out}", qr/\A1 .*^not ok \d+ - no row newly meets a bug.*Buggy.*invalid IR/ms, 'check fails on a new one');
capture("$PROGRAM-faulty", @run, qw(--corpus buggy --out bugs-again));
succeeds(qw(check bugs bugs-again));

done_testing;
