# A run that is stopped keeps its finished rows, and goes on to the same bytes.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my @toy = ('run', '--corpus', import_source('toy', $SAMPLE), qw(--budget 1 --no-cache --no-batch -j 1));
succeeds(@toy, qw(--out plain));

# Add is the cheapest row, so it comes last.
sub start_and_stall {
    my ($out) = @_;
    unlink 'stalled';
    wrapped_target(q{if grep -q 'Add(' "$1"; then : >stalled; sleep 1000; fi});
    my $driver = start(@toy, '--out', $out);
    wait_until(sub { -e 'stalled' }) or die read_file('background.err');
    wrapped_target('');
    return $driver;
}

my %numbers = (INT => 2, KILL => 9, TERM => 15);
for my $signal (sort keys %numbers) {
    my $driver = start_and_stall($signal);
    refuses([ @toy, '--out', $signal, '--resume' ], qr/another|in use|locked/, 'two runs cannot share a folder');
    kill $signal, $driver;
    is(finish($driver), 128 + $numbers{$signal}, "it dies of SIG$signal");
    is_deeply(leftovers(), [], 'nothing is left');
    is(read_settings($signal)->{complete}, 'no', 'the run reads as incomplete');
    compiles();
    succeeds(@toy, '--out', $signal, '--resume');
    cmp_ok(compiles(), '<=', 4, 'finished rows are not run again');
    is_deeply(tables($signal), tables('plain'), 'the same bytes as an unbroken run');
}

my $driver = start_and_stall('other');
kill 'TERM', $driver;
finish($driver);
refuses([ @toy, qw(--out other --resume --mode primary) ], qr/option\.mode/, 'resuming with other options');
like(capture("$PROGRAM-faulty", @toy, qw(--out other --resume))->{err}, qr/build/, 'resuming with another build');
succeeds('import', 'toy', build_object('toy.o', "$SAMPLE int More(void) { return 1; }"), qw(--target wrapped.yaml --out changed));
refuses([qw(run --corpus changed --budget 1 --out other --resume)], qr/corpus\.toy/, 'resuming with another corpus');

# Everything stops for longer than the time limit, as under a batch scheduler.
wrapped_target(q{if mkdir once 2>/dev/null; then echo $PPID $$ >ids.new; mv ids.new ids; until [ -e woken ]; do sleep 0.05; done; fi});
$driver = start(@toy, qw(--out suspended --timeout 5));
wait_until(sub { -e 'ids' }) or die read_file('background.err');
my @everyone = ($driver, split ' ', read_file('ids'));
kill 'STOP', @everyone;
sleep 8;
kill 'CONT', @everyone;
sleep 1;
write_file('woken', '');
is(finish($driver), 0, 'a run that was suspended');
is_deeply(tables('suspended'), tables('plain'), 'records no time-out');

wrapped_target(q{if grep -q 'Clamp(' "$1"; then sleep 1000; fi});
succeeds(@toy, qw(--out slow --timeout 3));
is(rows_of('slow')->{Clamp}{reason}, 'the compiler timed out', 'a finished run with a time-out');
wrapped_target('');
like(liftbench(@toy, qw(--out slow --resume))->{err}, qr/resuming: 5 of 6/, 'has that row redone by --resume');
is_deeply(tables('slow'), tables('plain'), 'to the same bytes');
like(liftbench(@toy, qw(--out slow --resume))->{err}, qr/complete already/, 'and then has nothing left to do');

# A limit on the size of files stands in for a full disk.
import_source('many', join '', map {"int F$_(int *p) { return p[$_] + $_; }\n"} 1 .. 200);
my @many = qw(run --corpus many --mode lift);
succeeds(@many, qw(--out roomy));
my $full = capture('sh', '-c', 'ulimit -f 16; exec "$@"', 'sh', $PROGRAM, @many, qw(--out full));
is($full->{status}, 2, 'a full disk stops the run');
like($full->{err}, qr/cannot write.*full/, 'and the message names the file');
is(read_settings('full')->{complete}, 'no', 'the run reads as incomplete');
is_deeply(leftovers(), [], 'nothing is left');
like(liftbench(@many, qw(--out full --resume))->{err}, qr/resuming: [1-9]\d* of 200/, 'finished rows were kept');
is_deeply(tables('full'), tables('roomy'), 'the same bytes as an unbroken run');

done_testing;
