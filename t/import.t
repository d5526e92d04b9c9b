# Importing a built project.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

use File::Path qw(remove_tree);

my $static = "%s int __attribute__((noipa)) Helper(%s) { return %s; }\n";
build_object('game/src/one.o', sprintf($static, 'static', 'int a', 'a * 3') . "int One(int a) { return Helper(a) + 1; }\n");
build_object('game/src/two.o',
    sprintf($static, 'static', 'int a, int b, int c', 'a + b * c') . "int Two(int a, int b, int c) { return Helper(a, b, c) + 2; }\n");
build_object('game/lib/top.o', "int Two(int, int, int); int Top(int a, int b, int c) { return Two(a, b, c) + 3; }\n");
build_object('game/data.o', "int gTable[4] = {1};\n");
build_object('game/mips.o', "int Foreign(void) { return 0; }\n", 'mips-linux-gnu-gcc');
write_file('game/junk.o', 'not an object');
write_file('game/copy.o', read_file('game/src/one.o'));
build_object('a member with a long name.o', "int Member(void) { return 7; }\n");
capture('ar', 'rcs', 'game/libs.a', 'a member with a long name.o');
write_file('slow.yaml', "name: slow\nextends: gcc-thumb\n");

my $report = succeeds(qw(import game game --target gcc-thumb --unit-target lib/=slow.yaml --out corpus/game));
like($report, $_, "the report has $_")
  for qr{game/data\.o\s+no functions}, qr{game/mips\.o\s+it is mips}, qr{game/junk\.o\s+\w}, qr{one\.o\s+the same bytes as copy},
  qr{^slow\s+1\s+0\s+1\s+0$}m, qr/^gcc-thumb\s+3\s+0\s+5\s+0$/m;
refuses([qw(import game game --target gcc-thumb)], qr/--force/, 'an import is kept');
refuses([qw(import game game --target gcc-thumb --out game --force)], qr/no imported corpus/, 'and so is any other folder');
refuses([qw(import game game/data.o --target gcc-thumb --force)], qr/no object with a function/);
refuses([qw(import game game --target gcc-thumb --force --map game/data.o)], qr/no symbol map/);
refuses([qw(import game game --target gcc-thumb --force --unit-target x)],   qr/REGEX=NAME/);

write_file('game/objdiff.json', "\xef\xbb\xbf" . <<'END');
{"units": [{"name": "first", "target_path": "src\\one.o", "base_path": "src/two.o"},
           {"name": "second", "target_path": "gone.o", "base_path": "lib/top.o"},
           {"name": "third", "target_path": "gone.o"}]}
END
like(succeeds(qw(import json game/objdiff.json --target gcc-thumb)), qr/third\s+neither/, 'objdiff.json');
unlike(succeeds(qw(import single game/src/one.o --target gcc-thumb)), qr/left out/, 'no table of what was left, when nothing was');
refuses([ 'import', 'x', write_file('bad.json', "{\n\"units\": [,]}"), qw(--target gcc-thumb) ], qr/bad\.json:2/);

remove_tree('game');
unlink 'slow.yaml';
succeeds(qw(run --corpus json --mode lift --out json-run));
is_deeply([ sort keys %{ rows_of('json-run') } ], [qw(Helper One Top)], 'a target is preferred to a base');
succeeds(qw(run --corpus corpus/game --mode primary --out whole));
is_deeply(
    [ map { $_->{row} } read_table('whole', 'rows') ],
    [ (map {"game:$_:gcc-thumb"} qw(Helper@copy Helper@src/two Member One)), 'game:Top:slow', 'game:Two:gcc-thumb' ],
    'the corpus holds all that it needs, and each row is on its own target'
);

sub arguments_in {
    my ($run, $caller, $callee) = @_;
    my ($row) = grep { $_->{row} =~ /:$caller:/ } read_table($run, 'sources');
    return scalar split /,/, ($row->{source} =~ /\{.*\b$callee\((.*?)\)/s)[0];
}
is(arguments_in('whole', qw(One Helper)), 1, 'a static function is found in its own unit');
is(arguments_in('whole', qw(Two Helper)), 3, 'and so is its namesake');
succeeds(qw(run --corpus corpus/game --mode lift --only Top --out part));
is(arguments_in('part', qw(Top Two)), 3, 'arguments that are only handed on count, whichever rows are run');

my $declarations = "struct Save { int id; short coins; }; extern struct Save *gSave;\nint Coins(void) { return gSave->coins; }\n";
succeeds('import', 'mapped', build_object('coins.o', $declarations), '--map', build_object('map.o', $declarations, "$GCC -g"),
    qw(--target gcc-thumb));
succeeds(qw(run --corpus mapped --mode lift --out), @$_) for ['with'], [qw(without --no-map)];
like((read_table('with', 'sources'))[0]{source}, qr/gSave->coins/, 'the map names a member');
unlike((read_table('without', 'sources'))[0]{source}, qr/coins/, '--no-map');

my $manifest = read_file('corpus/game/manifest.csv');
write_file('corpus/game/manifest.csv', $manifest =~ s/^format,1/format,2/mr);
refuses([qw(run --corpus game)], qr/format 2.*upgrade/, 'a later format');
write_file('corpus/game/manifest.csv', $manifest =~ s/unit[^\n]*\nproject.*//sr);
refuses([qw(run --corpus game)], qr/cut short/, 'a manifest that was cut short');
write_file('corpus/game/manifest.csv', $manifest);
write_file((glob 'corpus/game/objects/*')[0], 'changed');
refuses([qw(run --corpus game)], qr/not as it was imported/, 'an object that changed');

succeeds(qw(run --mode primary --out kept --corpus), "$ROOT/t/fixtures/corpus-format-1");
is_deeply([ map {"$_->{row} $_->{outcome}"} read_table('kept', 'rows') ], ['kept:Add:own match'], 'a format-1 corpus opens');

build_object("odd/'=sum.o", "int Sum(int a) { return a + 1; }\n");
succeeds(qw(import odd odd --target gcc-thumb));
succeeds(qw(run --corpus corpus/odd --mode lift --out odd-run));
like(succeeds(qw(summary odd-run --by unit)), qr/^'=sum /m, 'a unit that looks like a guarded formula keeps its name');

done_testing;
