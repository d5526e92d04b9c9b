# census: the counts, why a gate is idle, and ablation held to `run --disable` and `diff`.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

sub census { return parse_csv(liftbench('census', @_, qw(--format csv))->{out}) }
sub cells { my ($columns, @lines) = @_; return [ map { join '|', @$_{ split ' ', $columns } } @lines ] }

my @listed = parse_csv(succeeds(qw(list gates --format csv)));
my %gates_of;
push @{ $gates_of{ $_->[0] } }, $_->[1] for map { [ split m{/}, $_->{name} ] } @listed;
my ($table) = grep { @{ $gates_of{$_} } >= 3 } sort keys %gates_of;
my ($first, $second, $third) = @{ $gates_of{$table} };

write_run('run', [
    matched('large', insns => 50, gates => [ [ $table, $first, 2, 0 ], [ $table, $second, 0, 2 ], [ $table, 'ADMIT', 4, 0 ] ]),
    matched('game:small:other', insns => 5, gates => [ [ $table, $first, 1, 0 ], [ 'retired', 'clause', 7, 0 ] ]),
]);
my @lines = census('run');
is_deeply(
    cells('table gate sound', grep { $_->{gate} ne 'ADMIT' } @lines),
    [ (map { $_->{name} =~ s{/}{|}r . ($_->{kind} ? '|yes' : '|no') } @listed), 'retired|clause|' ],
    'every gate in clause order, then those that only the run knows'
);
my @of_table = census('run', '--table', $table, qw(--examples 2));
is_deeply(
    cells('gate sites rows shadowed note examples', @of_table[ 0, 1, 2, -1 ]),
    [ "$first|3|2|0||game:small:other game:large:cc", "$second|0|0|2|shadowed|game:large:cc", "$third|0|0|0|never true|", 'ADMIT|4|1|||game:large:cc' ],
    'sites, rows, and a shadowed gate told from one that is never true'
);
is((grep { $_->{table} ne $table } @lines)[0]{note}, 'never asked', 'a table that saw no site');
is_deeply(cells('sites rows', census('run', '--name', "$table/$first", qw(--target other))), ['1|1'], 'filtered');
like(succeeds(qw(census run --format csv)), qr/\Atable,gate,sound,sites,rows,/, 'the first columns');
refuses([ qw(census run --table), "${table}x" ], qr/did you mean '$table'/);

write_file('tiny/a.c', <<'END');
extern int total, table[];
int fetch(int);
void store(int);
int ordered(int *p) { int before = *p; store(1); return before + fetch(2); }
int scaled(int a) { return a * 10; }
unsigned char narrow(unsigned char a, short b) { return a + b; }
void branches(int a, int b) { if (a > 3 && b) store(a); else total = b; }
int arms(int a) { if (a == 5) return fetch(a); store(a); return total; }
int sum(int n) { int i, s = 0; for (i = 0; i < n; i++) s += table[i]; return s; }
END
my @RUN = qw(run --corpus tiny --target gcc-thumb -j 1 --force);

sub by_diff {
    my ($base, $line, @options) = @_;
    my $name = $line->{sound} ? "$line->{table}/$line->{gate}" : $line->{gate};
    liftbench(@RUN, @options, '--disable', $name, qw(--out without));
    my @changes = map { $_->{change} } parse_csv(liftbench('diff', $base, qw(without --format csv))->{out});
    return join '|', scalar @changes, map { my $change = $_; scalar grep { $_ eq $change } @changes } qw(lost gained);
}

subtest 'ablating all, in one command' => sub {
    succeeds(@RUN, qw(--mode lift --out lifted));
    my $ablation = liftbench(qw(census lifted --ablate -j 1 --format csv));
    like($ablation->{out}, qr/\Atable,gate,sound,sites,rows,moved,lost,gained,/);
    my @ablated = parse_csv($ablation->{out});
    my %tables  = map { $_->{table} => 1 } @ablated;
    ok($tables{$_}, "$_ are ablated too") for qw(passes variations behaviours);
    my ($gate) = grep { $_->{sound} && $_->{moved} } @ablated;
    my ($pass) = grep { $_->{table} eq 'passes' && $_->{moved} } @ablated;
    my ($idle) = grep { $_->{note} eq 'never true' } @ablated;
    is(cells('moved lost gained', $_)->[0], by_diff('lifted', $_, qw(--mode lift)), "$_->{table} $_->{gate}") for $gate, $pass, $idle;
    my $reruns = () = $ablation->{err} =~ m{ablating \S+/}g;
    is($reruns, scalar(grep { $_->{sound} && $_->{rows} } @ablated), 'a gate that never fired is not rerun');
};

subtest 'matches lost' => sub {
    succeeds(@RUN, qw(--mode primary --no-verify --out scored));
    my ($line) = census(qw(scored --ablate -j 1 --name inline/no-write-before-the-use));
    is_deeply(cells('lost examples', $line), ['1|tiny:ordered:gcc-thumb'], 'the load would move past the call');
    is(cells('moved lost gained', $line)->[0], by_diff('scored', $line, qw(--mode primary --no-verify)));
};

subtest 'a variation' => sub {
    succeeds(@RUN, qw(--budget 8 --out searched));
    my ($name) = map { $_->{variations} =~ /^([^@]+)/ } read_table('searched', 'candidates');
    my @ablate = (qw(census searched --ablate -j 1 --format csv --name), $name);
    my %tried  = map { $_->{row} => 1 } grep { $_->{variations} =~ /(^| )\Q$name\E@/ } read_table('searched', 'candidates');
    like(liftbench(@ablate)->{err}, qr/ablating $name \(1 of 1\) on ${\ scalar keys %tried} row/, 'only the rows that tried it are rerun');
    my ($line) = parse_csv(liftbench(@ablate, '--thorough')->{out});
    for my $off ($name, 'inline/no-write-before-the-use') {
        my ($quick) = census(qw(searched --ablate -j 1 --name), $off);
        is($quick->{lost}, (split /\|/, by_diff('searched', $quick, qw(--budget 8)))[1], "$off loses as much without --thorough");
    }
    is(cells('moved lost gained', $line)->[0], by_diff('searched', $line, qw(--budget 8)));
};

done_testing;
