# No command replaces or removes a file that it did not write.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

sub plant { write_file($_, "mine\n") for @_; return @_ }

sub kept {
    my ($name, @files) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return is_deeply([ grep { !-f || read_file($_) ne "mine\n" } @files ], [], $name);
}

import_source('toy', $SAMPLE);
my ($old_object) = glob 'toy/objects/*';
my @mine = plant(map {"toy/$_"} qw(notes.txt .gitignore objects/own.o runs/1/run.csv targets/1/wrapped.yaml));
succeeds('import', 'toy', build_object('new.o', "$SAMPLE int More(void) { return 1; }"), qw(--target wrapped.yaml --out toy --force));
kept('import --force keeps added and edited files', @mine);
ok(!-e $old_object, 'and removes the object that only the old import used');

my @run = qw(run --corpus toy --mode lift --out);
succeeds(@run, 'run');
ok(rows_of('run')->{More}, 'the new import is the one that is read');

for my $file (qw(journal run.csv rows.csv.zst timings.csv.zst)) {
    @mine = plant("with-$file/$file");
    refuses([ @run, "with-$file", $_ ], qr/\Q$file\E is no part of a run/, "a folder with a $file: $_") for qw(-j1 --force --resume);
    kept('is left as it was', @mine);
    is_deeply([ glob "with-$file/*" ], \@mine, 'with nothing added');
}
@mine = plant(qw(run/run.csv.part run/rows.csv.zst.part run/notes.txt));
succeeds(@run, qw(run --force));
kept('a draft takes a free name', @mine);
@mine = plant('run/journal');
refuses([ @run, qw(run --force) ], qr/journal is no part of a run/, 'a journal that was put beside a finished run');
kept('is kept too', @mine);
unlink @mine;

my $settings = read_file('run/run.csv');
capture('cp', '-rs', "$SCRATCH/run", 'linked');
succeeds(@run, qw(linked --force --only Add));
is(read_file('run/run.csv'), $settings, 'replacing a run of links leaves the run that they led to');

refuses([ qw(report run --out), $_ ], qr/is no report/, "report --out $_") for qw(run/run.csv run/rows.csv.zst run/notes.txt);
succeeds(qw(summary run));
succeeds(qw(report run --out page.html)) for 1, 2;

my @generate = qw(generate --seed 1 --out generated --count);
succeeds(@generate, $_) for 2, 3;
@mine = plant('generated/seed1_00000.c');
refuses([ @generate, 3 ], qr/exists with other text/, 'a generated file that was edited');
kept('is kept', @mine);

# A file with holes makes the folder of references overgrown, and junk makes the scores damaged.
@mine = plant(qw(cache/references/paper.pdf cache/scores/high.txt));
write_file('cache/scores/data.mdb', 'junk' x 4096);
my $overgrown = write_file('cache/references/' . '0' x 32, '');
truncate $overgrown, 300 << 20 or die $!;
write_file('sources/add.c', 'int Add(int a, int b) { return a + b; }');
like(liftbench(qw(run --corpus sources --target gcc-thumb --cache cache --out cached))->{err}, qr/damaged; discarding/, 'a cache is discarded');
ok(!-e $overgrown, 'and emptied');
kept('but other files in its folders stay', @mine);

done_testing;
