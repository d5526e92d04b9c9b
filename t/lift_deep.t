# lift on several processors, stopping it early, and replaying what a search found.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my @lift = ('lift', build_object('toy.o', $SAMPLE), qw(--name Sum --budget 24 --target));
my ($one, $three) = map { liftbench(@lift, 'gcc-thumb', '-j', $_) } 1, 3;
like($one->{err}, qr/after \d\d candidates/, 'a search of several rounds');
is_deeply($three, $one, 'gives the same on three processors');

# The second round hangs. The signal goes to the program alone, or to its group as from a terminal.
for my $sign (1, -1) {
    unlink 'stalled', 'primary';
    my $target = wrapped_target(q{if [ -e primary ] && [ ! -e stopping ]; then : >stalled; sleep 1000; fi; : >primary});
    my $child  = fork // die "fork: $!";
    if (!$child) {
        setpgrp;
        open(STDOUT, '>', 'best.c') && open(STDERR, '>', 'messages') && exec $PROGRAM, @lift, $target, qw(-j 1);
        exit 127;
    }
    wait_until(sub { -e 'stalled' }) or die read_file('messages');
    write_file('stopping', '');
    kill 'INT', $sign * $child;
    is(finish($child), 130, 'Ctrl-C ends lift');
    like(read_file('best.c'),   qr/\bSum\(.*return/s,                                             'which prints its best C');
    like(read_file('messages'), qr{nonmatch \d+/\d+ after 1 candidate\b.*verified: same.*best so far}s, 'scored and verified');
    is_deeply(leftovers(), [], 'nothing is left');
    unlink 'stopping';
}

# Every stored winner of the bundled corpus, lifted again from its name alone.
my @bundled = qw(run --target gcc-thumb --no-verify --cache cache);
succeeds(@bundled, qw(--budget 4 --out searched), $ENV{LIFTBENCH_SANITIZED} ? qw(--shard 1/8) : ());
succeeds(@bundled, qw(--mode lift --start-from searched --out replayed));
my %replayed = map { $_->{row} => $_->{source_hash} } read_table('replayed', 'rows');
my @winners  = grep { $_->{score} ne '' } read_table('searched', 'rows');
cmp_ok(scalar(grep { $_->{variations} } @winners), '>', 10, 'many winners are not the primary');
is_deeply([ map { $_->{row} } grep { $replayed{ $_->{row} } ne $_->{source_hash} } @winners ], [], 'and each is rebuilt exactly');

done_testing;
