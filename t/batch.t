# Many candidates to a compiler process, and the cache that saves compiling them again.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my @toy = ('run', '--corpus', import_source('toy', $SAMPLE), qw(--force -j 1 --budget 1));

succeeds(@toy, qw(--out plain --no-cache));
is(compiles(), 1 + 6, 'one batch for six rows, then each winner alone');
succeeds(@toy, qw(--out alone --no-cache --no-batch));
is(compiles(), 6, 'with --no-batch a winner is not compiled a second time');

my %refusals = (
    'names the line' => q{line=$(grep -n 'Clamp(' "$1" | cut -d: -f1); [ -z "$line" ] || { echo "$1:$line: no" >&2; exit 1; }},
    'names no line'  => q{! grep -q Clamp "$1" || { echo "$1: no" >&2; exit 1; }},
);
for my $way (sort keys %refusals) {
    wrapped_target($refusals{$way});
    compiles();
    succeeds(@toy, qw(--out refused --no-cache));
    my ($rows, $plain) = map { rows_of($_) } qw(refused plain);
    like(join(' ', @{ $rows->{Clamp} }{qw(outcome reason)}), qr/^noncompile candidate\.c:(\d+:)? no$/, "a compiler that $way");
    delete $_->{Clamp} for $rows, $plain;
    is_deeply($rows, $plain, 'the rest of the batch is unharmed');
    is(compiles(), 2 + 1 + 6, 'it costs one more batch, and the culprit alone') if $way eq 'names the line';
}

# A compiler whose code for one function changes in a batch, and a target that knows it.
wrapped_target(q{sed -i '/S[0-9]*_Add(/,/return/s/ + / - /' "$1"});
my $check = q{grep -o 'S[0-9]*_Add' {{inputPath}} || true};
for my $case ([ '', 1 ], [ "batch-check: $check\n", 0 ]) {
    write_file('checked/wrapped.yaml', "name: wrapped\nextends: ../wrapped.yaml\n$case->[0]");
    my $messages = liftbench(@toy, qw(--out checked --no-cache --target checked/wrapped.yaml))->{err};
    is(scalar(() = $messages =~ /Add:wrapped compiles to other code in a batch/g), $case->[1], 'a difference is reported');
    my ($tried) = grep { $_->{row} =~ /:Add:/ } read_table('checked', 'candidates');
    is($tried->{score}, $case->[1], $case->[0] ? 'batch-check has it compiled alone' : 'the search sees the batch');
    is(rows_of('checked')->{Add}{outcome}, 'match', 'the recorded score is that of the winner alone');
}

# Once the check has named a row, its later candidates skip the batch that would only be thrown away.
wrapped_target(q{cat "$1" >>seen});
write_file('checked/wrapped.yaml', "name: wrapped\nextends: ../wrapped.yaml\nbatch-check: " . $check =~ s/Add/Sum/r . "\n");
my @deep = qw(run --corpus toy --force -j 1 --budget 8 --no-cache --target checked/wrapped.yaml --out);
succeeds(@deep, 'shunned');
cmp_ok(rows_of('shunned')->{Sum}{candidates}, '>', 2, 'a row that is searched');
is(scalar(() = read_file('seen') =~ /S\d+_Sum\(/g), 1, 'is in one batch alone');
succeeds(@deep, 'unbatched', '--no-batch');
my ($shunned, $unbatched) = map { [ grep { $_->{row} =~ /:Sum:/ } read_table($_, 'candidates') ] } qw(shunned unbatched);
is_deeply($shunned, $unbatched, 'and scores as with --no-batch');

# A compiler in two steps. Its first gives the same assembly for all C.
build_object('add.s', 'int Add(int a, int b) { return a + b; }', "$GCC -S");
write_file('steps/wrapped.yaml', <<'END');
name: wrapped
isa: thumb
compiler:
  - ': {{inputPath}}; cp add.s {{outputPath}}'
  - echo >>assemblies; arm-linux-gnueabi-as {{inputPath}} -o {{outputPath}}
END
write_file('guesses.yaml', "command: |\n  : {{inputPath}}; printf 'int a;\\fint b;\\fint c;'\n");
write_file('sub/sub.c', 'int Add(int a, int b) { return a - b; }');
succeeds(qw(import sub), build_object('sub.o', read_file('sub/sub.c')), qw(--target steps/wrapped.yaml --out sub-corpus));
succeeds(qw(run --corpus sub-corpus --lifter guesses.yaml --no-cache --no-verify --out stepped));
is_deeply([ @{ rows_of('stepped')->{Add} }{qw(outcome score candidates)}, -s 'assemblies' ], [ 'nonmatch', 1, 3, 1 ],
    'assembly that was seen before is not assembled again');
is(liftbench(qw(lift sub/sub.c --name Add --target steps/wrapped.yaml --mode primary))->{status}, 0, 'the steps also run as one');

# Candidates that no batch can take, and matches, share the assembler.
write_file('steps/apart.yaml', <<'END');
name: apart
extends: gcc-thumb
compiler:
  - arm-linux-gnueabi-gcc {{flags}} -S {{inputPath}} -o - | sed '/\.section/d' >{{outputPath}}
  - echo >>assemblies; arm-linux-gnueabi-as {{inputPath}} -o {{outputPath}}
builtins: [Add, Sub]
END
write_file('apart/sample.c', <<'END');
int Add(int a, int b) { return a + b; }
int Sub(int a, int b) { return a - b; }
int Both(int a, int b) { return a & b; }
int Count(void) { static int calls; return ++calls; }
END
my @apart = qw(run --corpus apart --target steps/apart.yaml --budget 1 -j 1 --no-cache --no-verify --out);
succeeds(@apart, 'each', '--no-batch');
unlink 'assemblies';
succeeds(@apart, 'joined');
is(-s 'assemblies', 4, 'it runs for the reference, the round, the matches, and the one with data');
is_deeply([ map { read_table('joined', $_) } qw(rows candidates aligned) ],
    [ map { read_table('each', $_) } qw(rows candidates aligned) ], 'and all is as with --no-batch');

# A volatile store in an epilogue changes how GCC fills the delay slots of all later functions in the file.
write_file('delay/first.c', <<'END');
int Next(void);
int Report(int *p) {
    int x = Next();
    x ^= Next(); x += Next(); x *= Next(); x -= Next(); x |= Next(); x &= Next();
    *p = 1;
    *(volatile int *)0x4000000 = x;
    return 1;
}
END
write_file('delay/second.c',
    'void Pick(short *p, int n) { switch (n) { ' . join('', map { "case $_: p[$_] = $_ * 3; break; " } 0 .. 4) . '} }');
my @delay = qw(run --corpus delay --target gcc-mips --budget 8 -j 1 --no-cache --out);
succeeds(@delay, 'together');
succeeds(@delay, 'apart', '--no-batch');
is_deeply([ read_table('together', 'candidates') ], [ read_table('apart', 'candidates') ],
    'on gcc-mips a volatile store changes no neighbour');

wrapped_target('');
my @cached = (@toy, qw(--cache cache --out cached));
succeeds(@cached);
compiles();
succeeds(@cached);
is(compiles(), 0, 'a warm run compiles nothing');

write_file('cc', read_file('cc') =~ s/-O2/-O0/r);
succeeds(@cached);
is(rows_of('cached')->{Add}{outcome}, 'nonmatch', 'a compiler that changed in place gets no old answer');
wrapped_target('');

my $store = 'cache/scores/data.mdb';
my %damage = (
    'a bad header' => sub { 'junk' x 4096 },
    'cut short'    => sub { substr $_[0], 0, 8192 },
    'bad pages'    => sub { substr($_[0], 0, 8192) . "\xa5" x (length($_[0]) - 8192) },
    'a bad value'  => sub { $_[0] =~ s/\x7fELF/\x7fELG/gr },
);
for my $kind (sort keys %damage) {
    succeeds(@cached);
    write_file($store, $damage{$kind}->(read_file($store)));
    like(liftbench(@cached)->{err}, qr/cache .* is damaged/, "reported: $kind");
    is_deeply(tables('cached'), tables('plain'), 'and it costs only time');
}

truncate $store, 3 << 20 or die $!;
like(liftbench(@cached, qw(--cache-size 1))->{err}, qr/larger than --cache-size; starting it anew/, 'a lowered --cache-size');
cmp_ok(-s $store, '<=', 1 << 20, 'is kept to');
compiles();
succeeds(@cached, qw(--cache-size 1));
is(compiles(), 0, 'and the cache goes on working');

my @both = map { start(@toy, qw(--cache shared --out), "both$_") } 1, 2;
is(finish($_), 0, 'two runs share a cache') for @both;
is_deeply(tables("both$_"), tables('plain'), 'with the same bytes') for 1, 2;

write_file('file', '');
like(liftbench(@toy, qw(--cache file/cache --out uncached))->{err}, qr/going on without a cache/, 'an unusable cache');
is_deeply(tables('uncached'), tables('plain'), 'costs only time too');

write_file('sources/sample.c', $SAMPLE);
my @sources = qw(run --corpus sources --target wrapped.yaml --mode lift --cache cache --force --out built);
compiles();
succeeds(@sources) for 1, 2;
is(compiles(), 1, 'a reference is built once');
write_file($_, read_file($_) =~ s/Clamp/Clump/r) for glob 'cache/references/*';
like(liftbench(@sources)->{err}, qr/damaged/, 'a damaged reference is reported');
ok(rows_of('built')->{Clamp}, 'and built again');

done_testing;
