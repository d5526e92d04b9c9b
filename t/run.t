# A run's rows, and the settings that must not change them.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

write_file('toy/sample.c', $SAMPLE);
my @toy = qw(run --corpus toy --target gcc-thumb --budget 8);

like(succeeds(@toy, qw(--out plain -j 1 --no-cache)), qr/^toy\s+gcc-thumb\s+6\s/m, 'the closing table');
my $rows = rows_of('plain');
is_deeply([ sort keys %$rows ], [qw(Add Clamp Greet ReadByte ReadWord Sum)], 'every function is a row');
is_deeply([ @{ $rows->{Add} }{qw(row outcome score max_score insns)} ], [qw(toy:Add:gcc-thumb match 0 2 2)], 'a match');
is_deeply([ @{ $rows->{ReadWord} }{qw(insns bytes unit todo)} ], [ 4, 12, 'sample', '' ], 'bytes count the pool');
is($rows->{$_}{outcome}, 'match', "$_ matches") for qw(ReadWord ReadByte Greet);
my $settings = read_settings('plain');
is_deeply([ @$settings{qw(format complete option.mode option.budget)} ], [qw(1 yes ranked 8)], 'run.csv');
like($settings->{'compiler.gcc-thumb'}, qr/^[0-9a-f]{32}$/, "the compiler's identity");

my %same = (jobs => [qw(-j 3 --no-cache)], alone => [qw(--no-batch --no-cache)], cold => [], warm => []);
for my $name (qw(jobs alone cold warm)) {
    succeeds(@toy, '--out', $name, @{ $same{$name} });
    is_deeply(tables($name), tables('plain'), "the same bytes: $name");
}
succeeds(@toy, '--out', "shard$_", '--shard', "$_/2") for 1, 2;
is(scalar(read_table('shard1', 'rows')), 3, 'a shard has its half');
succeeds(qw(merge shard1 shard2 --out merged));
is_deeply(tables('merged'), tables('plain'), 'the same bytes: shards');

succeeds(@toy, qw(--out lifted --mode lift));
is_deeply([ map {"$_->{outcome}$_->{score}"} read_table('lifted', 'rows') ], [ ('lifted') x 6 ], 'lift mode scores nothing');
succeeds(@toy, qw(--out primary --mode primary --verify));
is_deeply([ map { $_->{candidates} } read_table('primary', 'rows') ], [ (1) x 6 ], 'primary mode tries one candidate');
is(rows_of('primary')->{Add}{verified}, 'same', '--verify');

succeeds(@toy, '--out', 'only', '--only', ':Read(?!Word)');
is_deeply([ keys %{ rows_of('only') } ], ['ReadByte'], '--only');
succeeds(@toy, '--out', 'listed', '--rows', write_file('rows.csv', "symbol\nSum\nAdd\n"));
is_deeply([ sort keys %{ rows_of('listed') } ], [qw(Add Sum)], '--rows');

refuses([ @toy, qw(--out plain) ], qr/plain.*--force/, 'a finished run is kept');
succeeds(@toy, qw(--out plain --force --only Add));
is(scalar(read_table('plain', 'rows')), 1, '--force replaces it');
refuses([ @toy, qw(--only nothing) ],    qr/no row is selected/);
refuses([ @toy, qw(--shard 0/2) ],       qr{I/N});
refuses([ @toy, qw(--resume) ],          qr/needs --out/);
refuses([ @toy, qw(--disable never-shedules) ], qr/did you mean 'never-schedules'/);
refuses([qw(run --corpus absent)],       qr/absent is not there/);
write_file('broken/bad.c', "int good;\nint f( {\n");
refuses([qw(run --corpus broken --target gcc-thumb)], qr/bad\.c:2.*error/, 'a corpus file that does not compile');

my $odd = q{it's a "$(touch pwned)"; &};
write_file("$odd/=one two.c", "#include \"k.h\"\nint One(void) { return K; }\n");
for my $value (1, 2) {
    write_file("$odd/k.h", "#define K $value\n");
    local $ENV{TMPDIR} = "$SCRATCH/$odd";
    succeeds('run', '--corpus', $odd, qw(--target gcc-thumb --force --out), "$odd/out", '--cache', "$odd/cache");
    like((read_table("$odd/out", 'sources'))[0]{source}, qr/return $value;/, 'odd paths work, and a header is never stale');
}
ok(!-e 'pwned', 'a path stays text');
is_deeply(leftovers(), [], 'nothing is left');

done_testing;
