# What import learns from a project's own files: units, flags, contexts, and what is left to do.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use SmallProject;
use Test::More;

use JSON::PP;

my $stubs = 'ActorDistance ActorHeal ActorHealth ActorLift ActorSetState';
my $todo  = "$stubs Double Halt Negate Sleep Sum TimerLimit TimerRead Twice Wake WorldFrame WorldWidth";
build_project(copy_project('game'));

sub lifted {
    my ($name, @arguments) = @_;
    succeeds('import', $name, @arguments, '--force');
    succeeds(qw(run --mode lift --force --corpus), $name, '--out', "$name-run");
    return "$name-run";
}

sub source_of {
    my ($run, $symbol) = @_;
    return (map { $_->{source} } grep { $_->{row} =~ /:$symbol:/ } read_table($run, 'sources'))[0];
}

sub flags_of {
    my ($name, $symbol) = @_;
    my $target = rows_of("$name-run")->{$symbol}{target};
    my ($file) = glob "corpus/$name/targets/*/$target.yaml";
    return $file ? (read_file($file) =~ /^flags: "(.*)"/m)[0] : $target;
}

my $run = lifted(qw(objects game/build --target gcc-thumb));
is(todo_of($run), $todo, 'stubs and assembly files are to do, and C is not');
is(rows_of($run)->{Sum}{unit}, 'asm/middle', 'a row has its unit');
is(todo_of(lifted(qw(listings game/asm --target gcc-thumb))), $todo =~ s/ActorLift //r, 'a folder of assembly gives the same functions');
like(succeeds(qw(import both game/build game/asm/middle.s game/asm/stubs --target gcc-thumb)),
    qr{heal\.inc\s+its functions are in src/actor.*^gcc-thumb\s+5\s+0\s+19\s+16$}ms, 'assembly that is built is not taken twice');
write_file('loose/good.s', "thumb_func_start Good\nGood:\n\tbx lr\n");
write_file('loose/bad.s',  "thumb_func_start Bad\nBad:\n\tfrob\n");
like(succeeds(qw(import loose loose --target gcc-thumb)), qr/bad\.s:3: .*frob.*^gcc-thumb\s+1\s/ms, 'a bad file is left, with its line');
refuses([qw(import nameless game/build)], qr/nothing says what built .*--target, or --detect/);
succeeds('import', 'done', build_object('done.o', "int Done(void) { return 1; }\n"), qw(--target gcc-thumb));
refuses([qw(run --corpus done --todo)], qr/no function is known to be assembly/);

$run = lifted(qw(logged game/build.log));
like(flags_of('logged', 'TimerRead'), qr/^-O2 -mthumb .* -fno-ipa-ra -O1$/, 'a unit has the flags of its command');
like(flags_of('logged', 'Sum'),       qr/-fno-ipa-ra$/,                     'and assembly has those of most units');
like(source_of($run, 'ActorHealth'), qr/\As32 ActorHealth\(Actor \*/, 'a C file is the context of its stubs');
like(source_of($run, 'WorldFrame'),  qr/\Au32 WorldFrame\(void\)/,    'and the headers that declare its names are that of assembly');
write_file('game/typed.LOG', "\xef\xbb\xbfBuilding...\r\n" . read_file('game/build.log') =~ s/ -c / \\\n\t-c /gr =~ s/\n/\r\n\r\n/gr =~ s/\\\r\n\r/\\\r/gr);
is_deeply(tables(lifted(qw(logged game/typed.LOG))), tables(lifted(qw(logged game/build.log))), 'a log as Windows saves it');
chmod 0755, write_file('game/tools/ido/cc', "#!/bin/sh\n# IDO 5.3\n");
write_file('ido/src/a.c', "int Zero(void) { return 0; }\n");
write_file('ido/build.log', "gcc -fsyntax-only -MMD -MT build/a.o src/a.c\n"
      . "python3 tools/build.py ../game/tools/ido/cc -- as -- -c -g -mips2 -signed -o build/a.o src/a.c\n");
SKIP: {
    skip 'needs mips-linux-gnu-gcc', 1 unless have_tool('mips-linux-gnu-gcc');
    in_folder('ido', 'mkdir build && mips-linux-gnu-gcc -mno-abicalls -fno-pic -c src/a.c -o build/a.o');
    like(succeeds(qw(import ido ido/build.log)), qr/\Atarget.*\nido5\.3-g-\w+ +1 /, 'an IDO is known by what it holds, past a check of the syntax');
}
refuses([ 'import', 'x', write_file('game/wide.log', "\xff\xfem\0a\0") ], qr/not text in UTF-8/);
refuses([ 'import', 'x', write_file('game/empty.log', "make: Nothing to be done for 'all'.\n") ], qr/no command.*make -nB/);

my @commands = map { +{ directory => '/where/it/was', file => "/where/it/was/" . (/ -c (\S+)/)[0], command => s{-Iinclude}{-I/where/it/was/include}r } }
  read_file('game/build.log') =~ /^(.*gcc .*)/mg;
$commands[0]{arguments} = [ split ' ', delete $commands[0]{command} ];
write_file('game/compile_commands.json', encode_json(\@commands));
$run = lifted(qw(database game/build));
like(flags_of('database', 'TimerRead'), qr/-O1$/,       'compile_commands.json is found, in a project that has moved');
like(source_of($run, 'ActorHealth'),    qr/->health/, 'and gives the includes');
lifted(qw(ruled game/compile_commands.json --unit-target timer=gcc-thumb));
is(flags_of('ruled', 'TimerRead'), 'gcc-thumb', '--unit-target has the last word');
refuses([ 'import', 'x', write_file('game/compile_commands.json', '[{"file": "a.c"}]') ], qr/entry 1 needs/);
unlink 'game/compile_commands.json';

$run = lifted(qw(given game/build --target gcc-thumb --context game/include/actor.h -DMAX_ACTORS=8));
like(source_of($run, 'ActorHealth'), qr/->health/, '--context');

build_object('diffed/original.o', "int Same(void) { return 1; }\nint Other(void) { return 2; }\nint Absent(int *p) { return p[1]; }\n");
build_object('diffed/own.o',      "int Same(void) { return 1; }\nint Other(void) { return 3; }\n");
write_file('diffed/unit.ctx', "struct Pair { int left, right; };\nint Absent(struct Pair *pair);\n");
write_file('diffed/objdiff.json', <<'END');
{"units": [{"name": "unit", "target_path": "original.o", "base_path": "own.o",
            "scratch": {"compiler": "gcc-thumb", "c_flags": "-Os -Iinclude", "ctx_path": "unit.ctx"}}]}
END
$run = lifted(qw(compared diffed/objdiff.json));
is(todo_of($run), 'Absent Other', 'objdiff.json: what the base lacks or misses is to do');
is(flags_of('compared', 'Same'), '-mthumb -mcpu=arm7tdmi -mfloat-abi=soft -Os', 'its flags');
like(source_of($run, 'Absent'), qr/->right/, 'and its context');

chmod 0755, write_file('game/tools/cc', qq{#!/bin/sh\n: >used\nexec $GCC -c "\$1" -o "\$2"\n});
write_file('game/ctx.h', "#define MAX_ACTORS 8\n#include \"include/actor.h\"\n");
write_file('game/decomp.yaml', <<'END');
platform: gba
versions: [{name: us, paths: {build_dir: build/src}}]
tools:
  liftbench: {target: gcc-thumb, context: ctx.h, compiler: 'tools/cc {{inputPath}} {{outputPath}}'}
END
$run = measure('yaml', ['game/decomp.yaml'], qw(--only ActorHealth));
is(rows_of($run)->{ActorHealth}{outcome}, 'match', 'decomp.yaml gives the folder and the target');
ok(-e 'game/used', 'its command is run from its folder');
like(source_of($run, 'ActorHealth'), qr/->health/, 'and it names the context');

done_testing;
