# Finding the compiler: decomp.yaml, import --detect, and what other tools are told.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Running;
use Test::More;

delete @ENV{qw(AGBCC IDO71 IDO53 GCC272 GCC272KMC)};

my $code = "int %1\$sAdd(int a, int b) { return a + b; }\nint %1\$sPick(int *p, int i) { return p[i] + 1; }\n";
build_object("game/$_.o", sprintf($code, $_)) for qw(fast quick);
my $flags = join ' ', read_file("$ROOT/configs/gcc-thumb-O0.yaml") =~ /^flags: >-\n((?:  .*\n)+)/m;
build_object('game/slow.o', sprintf($code, 'slow'), "arm-linux-gnueabi-gcc $flags");

for my $start ([], [qw(--target gcc-thumb)]) {
    my $report = succeeds(qw(import game game --detect --force), @$start);
    like($report, qr{^fast\s+gcc-thumb\s+2/2\s*$}m,                       'a unit that its target matches keeps it');
    like($report, qr{^slow\s+gcc-thumb-O0\s+2/2\s+gcc-thumb\s+0/2$}m, 'another gets the one that does, with the evidence');
}
succeeds(qw(run --corpus corpus/game --out found));
is_deeply([ map {"$_->{target} $_->{outcome}"} @{ rows_of('found') }{qw(quickPick slowPick)} ],
    [ 'gcc-thumb match', 'gcc-thumb-O0 match' ], 'the corpus has those targets');
unlike(succeeds(qw(import game game --detect --force --unit-target slow=gcc-thumb)), qr/O0/, 'a rule is not questioned');

write_file('n64/next.s', "glabel next\n    jr \$ra\n    addiu \$v0, \$a0, 1\n");
my $mips = 'mips-linux-gnu-gcc -O2 -march=mips2 -mabi=32 -mno-abicalls -fno-pic';
chmod 0755, write_file('n64/tools/kmc/gcc', qq{#!/bin/sh\nfor word; do case \$word in *.c) input=\$word; esac; done\nexec env -u COMPILER_PATH $mips -c "\$input" -o "\$word"\n});
write_file("n64/tools/kmc/$_", '') for qw(cpp cc1 as);

sub target_under {
    my ($tools) = @_;
    write_file('n64/decomp.yaml', "platform: n64\n$tools");
    return (succeeds(qw(lift n64/next.s --name next --format json)) =~ /"target":\s*"(.*?)(?:-[0-9a-f]{6})?"/)[0];
}

is(target_under("tools: {asmlift: {target: gcc-mips}}\n"), 'gcc-mips', 'tools.asmlift.target');
is(target_under("tools: {other: {compiler: 'tools/kmc/gcc -O2 -c {{inputPath}} -o {{outputPath}}'}}\n"),
    'gcc2.7.2kmc', 'the compiler that the command runs');
is(target_under(qq{tools: {asmlift: {compiler: "test {{symbol}} = next && $mips -c {{inputPath}} -o {{outputPath}}"}}\n}),
    'gcc-mips', '{{symbol}} is the function');
{
    local $ENV{GCC272KMC} = "$SCRATCH/n64/tools/kmc/gcc";
    local $ENV{IDO71}     = write_file("$SCRATCH/ido", qq{#!/bin/sh\nfor last; do :; done\necho 'int next(void) { return 0; }' | $mips -xc -c - -o "\$last"\n});
    chmod 0755, $ENV{IDO71};
    is(target_under(''), 'gcc2.7.2kmc', 'with only a platform, the compiler that matches');
}
write_file('n64/decomp.yaml', "platform: n64\ntools: {asmlift: {target: gcc9}}\n");
refuses([qw(lift n64/next.s --name next)], qr/decomp\.yaml:2: no target is named 'gcc9'/);

chmod 0755, $ENV{M2C} = write_file("$SCRATCH/m2c/m2c.py", "import sys\nsys.exit('told ' + sys.argv[2])\n");
write_file('one.c', "int One(void) { return 1; }\n");
for ([qw(ppc gcc-ppc ppc-gcc-c)], [qw(mips gcc-mips mips-gcc-c)], [qw(mips ido5.3 mips-ido-c)]) {
    my ($isa, $target, $told) = @$_;
    succeeds('import', 'one', cross_compile($isa, 'one.c', 'one.o'), '--force', '--target', $target);
  SKIP: {
        skip 'no python3', 2 if !have_tool('python3');
        my $result = liftbench(qw(run --corpus one --lifter m2c --mode lift --force --out m2c-run));
        is($result->{status}, 0, "m2c on $target");
        like(rows_of('m2c-run')->{One}{reason}, qr/^told $told$/, "is told $told");
    }
}

done_testing;
