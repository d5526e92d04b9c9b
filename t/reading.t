# summary, show, export and history, on runs written by hand.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

write_run('run', [
    matched('tiny', insns => 20, source => "int tiny;\n"),
    matched('jumpy', insns => 21, gotos => 2, loops => 1, source => "int jumpy;\n"),
    matched('game:tiny:other', insns => 50),
    matched('mod:../$odd name.x:cc', insns => 150, source => "int odd;\n"),
    missed('near', 2, insns => 151, candidates => 3, loops => 2, variations => 'defsite@4', source => "void near(void)\n{\n}\n",
        verified => 'differs', verify_reason => 'r0 = 5 gives 1, not 2',
        aligned => [ [ 'same', 0, 'push {lr}', 0, 'push {lr}' ], [ 'register', 2, 'movs r1, #0', 2, 'movs r2, #0' ], [ 'deleted', 16, 'bx lr', '', '' ] ],
        gates   => [ [ 'sink', 'narrow', 2, 1 ] ],
        tried   => [ [ '', 5, 11, 500 ], [ 'inplace@2', '', '', '' ], [ 'defsite@4', 2, 10, 105 ] ]),
    missed('far', 9, source => "int far;\n"),
    declined('hard', 'unmodelled instruction: swi', insns => 51),
]);

sub summary {
    my ($columns, @flags) = @_;
    return [ map { join '|', @$_{ split ' ', $columns } } parse_csv(liftbench(qw(summary run --format csv), @flags)->{out}) ];
}

is_deeply(summary('project target rows match rate declined'),
    [ 'game|cc|5|2|40.0%|1', 'game|other|1|1|100.0%|0', 'mod|cc|1|1|100.0%|0', 'total||7|4|57.1%|1' ], 'by project and target');
is_deeply(summary('size rows match goto', qw(--by size)),
    [ '1-20|2|1|0.0%', '21-50|2|2|50.0%', '51-150|2|1|0.0%', '151-|1|0|', 'total|7|4|25.0%' ], 'by size, at the edges of each band');
is_deeply(summary('loops rows match', qw(--by loops)), [ 'no|4|3', 'unknown|1|0', 'yes|2|1', 'total|7|4' ], 'by loops');
is_deeply(summary('rows differs', qw(--loops yes)), ['2|1'], 'filtered');
refuses([qw(summary run --by sise)], qr/did you mean 'size'/);

is(succeeds(qw(show run near --candidates)), <<'END', 'all that is known of a row');
row         game:near:cc
outcome     nonmatch 2/10
insns       151
candidates  3
variations  defsite@4
verified    differs: r0 = 5 gives 1, not 2

The C is not shown, since it behaves differently from the reference.

    reference          candidate
 0  push {lr}       0  push {lr}
 2  movs r1, #0  r  2  movs r2, #0
10  bx lr        <

gate         sites  shadowed
sink/narrow      2         1

candidate       score  distance          variations
        1        5/11       500          (primary)
        2  noncompile                    inplace@2
        3        2/10       105  winner  defsite@4
END
like(succeeds(qw(show run game:hard:cc)), qr/^reason +unmodelled instruction: swi$/m, 'a decline shows its reason');
refuses([qw(show run tiny)],         qr/names 2 rows.*game:tiny:cc.*game:tiny:other/s);
refuses([qw(show run game:neer:cc)], qr/did you mean 'game:near:cc'/);

subtest export => sub {
    my $files = sub { opendir my $folder, shift or die; return [ sort grep { !/^\.\.?$/ } readdir $folder ] };
    is(succeeds(qw(export run out)), "wrote 4 files to out\n");
    is_deeply($files->('out'), [qw(game.jumpy.cc.c game.tiny.cc.c game.tiny.other.c mod.%2E%2E%2F%24odd%20name%2Ex.cc.c)], 'no name leaves the folder');
    is(read_file('out/game.jumpy.cc.c'), "int jumpy;\n");

    write_file('out/game.tiny.cc.c', "my edit\n");
    unlink 'out/game.jumpy.cc.c';
    refuses([qw(export run out)], qr/game.tiny.cc.c exists with other text/);
    is_deeply([ read_file('out/game.tiny.cc.c'), -e 'out/game.jumpy.cc.c' ], [ "my edit\n", undef ], 'nothing was written');
    succeeds(qw(export run out --force));
    is(read_file('out/game.tiny.cc.c'), "int tiny;\n");

    like(liftbench(qw(export run misses --outcome nonmatch))->{err}, qr/left out 1 row/);
    is_deeply($files->('misses'), ['game.far.cc.c'], 'C known to be wrong is left out');
};

subtest history => sub {
    write_run('runs/z-first',  [ matched('a'), missed('b', 4), missed('c', 1), matched('old') ]);
    write_run('runs/m-second', [ missed('a', 1), matched('b'), matched('c') ], dirty => 'yes');
    write_run('runs/broken-off', [], complete => 'no');
    write_run('runs/a-third', [ matched('a'), matched('b'), matched('c') ]);
    write_file('runs/notes.txt', "not a run\n");
    my $history = sub {
        my ($columns, @row) = @_;
        return [ map { join '|', @$_{ split ' ', $columns } } parse_csv(liftbench(qw(history runs --format csv), @row)->{out}) ];
    };
    is_deeply($history->('run commit rows match gained lost'), [ 'z-first|c0ffee|4|2||', 'm-second|c0ffee+|3|2|2|1', 'a-third|c0ffee|3|3|1|0' ], 'oldest first');
    is_deeply($history->('score change', 'a'), [ '0/10|', '1/10|lost', '0/10|gained' ], 'one row');
    is_deeply($history->('outcome change', 'game:old:cc'), [ 'match|', 'absent|removed', 'absent|' ], 'a row that is gone');
    like(liftbench(qw(history runs))->{err}, qr/leaving out runs.broken-off/);
    refuses([qw(history runs nobody)], qr/no row 'nobody'/);
    refuses([qw(history run)],         qr/holds no finished run/);
};

subtest 'the share of code' => sub {
    my @rows = (matched('small', bytes => 100, unit => 'a'), declined('few1', 'swi', bytes => 10, unit => 'a'),
        declined('few2', 'swi', bytes => 10, unit => 'b'));
    write_run('sized/1', [ @rows, declined('large', 'float', bytes => 280, unit => 'b') ]);
    write_run('sized/2', [ @rows, matched('large', bytes => 280, unit => 'b') ]);
    is_deeply([ map {"@$_{qw(unit rate bytes code)}"} parse_csv(succeeds(qw(summary sized/1 --by unit --format csv))) ],
        [ 'a 50.0% 110 90.9%', 'b 0.0% 290 0.0%', 'total 25.0% 400 25.0%' ], 'summary');
    is_deeply([ map { $_->{code} } parse_csv(succeeds(qw(history sized --format csv))) ], [qw(25.0% 95.0%)], 'history');
    like(liftbench(qw(diff sized/1 sized/2))->{out}, qr/rows match: 25\.0% -> 95\.0% of their code \(\+280 bytes\)/, 'diff');
    like(succeeds(qw(triage sized/1)),           qr/ 2 +5\.0% +swi .* 1 +70\.0% +float /s, 'triage ranks by rows');
    like(succeeds(qw(triage sized/1 --by code)), qr/ 1 +70\.0% +float .* 2 +5\.0% +swi /s, 'or by code');
};

done_testing;
