# Targets' files as people write them, and other decompilers.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

use Encode qw(encode);

write_file('toy/add.c', "int Add(int a, int b) { return a + b; }\n");
my $clean = "name: mine\nisa: thumb\ncompiler: |\n  $GCC \\\n  -c {{inputPath}} -o {{outputPath}}\n"
  . "behaviours:\n  extends-results: true\n";

sub run_on { return ('run', qw(--corpus toy --force --out out --target), @_) }

sub settings_on {
    succeeds(run_on(write_file('mine.yaml', $_[0])));
    return [ @{ read_settings('out') }{qw(compiler.mine behaviours.mine)}, rows_of('out')->{Add}{outcome} ];
}

my $expected = settings_on($clean);
is_deeply([ @$expected[ 1, 2 ] ], [qw(extends-results match)], 'a file with the required keys');
my %saved = (
    'BOM and CRLF'      => "\xef\xbb\xbf" . $clean =~ s/\n/\r\n/gr,
    'UTF-16'            => encode('UTF-16', $clean),
    'capitals'          => $clean =~ s/^(\w)/\u$1/mgr =~ s/thumb\n/Thumb\n/r =~ s/extends-results: true/Extends_Results: Yes/r,
    'blank lines'       => "# My compiler\n\n---\n" . $clean =~ s/\nisa/\n\n\nisa/r . "\n\n---\n",
    'merge keys'        => "<<: [{isa: thumb, name: lost}, {isa: mips}]\n" . $clean =~ s/isa: thumb\n//r =~ s/  (extends.*)/  <<: {$1}/r,
    'a behaviours list' => $clean =~ s/behaviours:.*/behaviours: [extends-results]/sr,
);
is_deeply(settings_on($saved{$_}), $expected, $_) for sort keys %saved;

my @bad = (
    [ "${clean}toolz: []\n",                qr/:8: unknown key 'toolz'; did you mean 'tools'/ ],
    [ $clean =~ s/results/resultz/r,        qr/:7: unknown behaviour .* did you mean 'extends-results'/ ],
    [ $clean =~ s/extends-results/branch-sense/r, qr/:7: .*'branch-sense' was split.*: blocks-in-source-order, keeps-if-chains, / ],
    [ $clean =~ s/true/maybe/r,             qr/:7: .*true or false/ ],
    [ $clean =~ s/thumb\n/z80\n/r,          qr/:2: unknown isa 'z80'.*thumb/ ],
    [ $clean =~ s/inputPath/inputFile/r,    qr/:3: unknown placeholder .* did you mean 'inputPath'/ ],
    [ $clean =~ s/compiler:.*behav/compiler: [cc]\nbehav/sr, qr/:3: a list of compiler commands has two/ ],
    [ $clean =~ s/isa: thumb\n//r,          qr/'isa' is missing/ ],
    [ "${clean}<<: text\n",                 qr/:8: '<<' takes a mapping/ ],
    [ "${clean}name: again\n",              qr/:8: 'name' is given twice/ ],
    [ "My compiler\n$clean",                qr/:2: this is not YAML.*title/ ],
    [ "```yaml\n$clean```\n",               qr/:1: .*Markdown fence/ ],
    [ $clean =~ s/: /:\xc2\xa0/r,           qr/non-breaking/ ],
    [ "# caf\xe9\n$clean",                  qr/:1: .*UTF-8/ ],
    [ "name: x\nextends: bad.yaml\n",       qr/:2: .*circle/ ],
    [ "name: x\nextends: gcc-thump\n",      qr/did you mean 'gcc-thumb'/ ],
    [ 'name: ' . '[' x 100000,              qr/limit of 16/ ],
    [ '',                                   qr/is empty/ ],
    [ "${clean}tools: [no-such-cc]\nhint: get it\n", qr/no-such-cc was not found; get it/ ],
);
refuses([ run_on(write_file('bad.yaml', $_->[0])) ], $_->[1], "refused: $_->[1]") for @bad;

succeeds(run_on(write_file('slow.yaml', "name: slow\nextends: gcc-thumb\nflags: -O0 -mthumb -mcpu=arm7tdmi -fno-pic\n")), qw(--mode lift));
cmp_ok(rows_of('out')->{Add}{insns}, '>', 2, 'extends keeps the command and takes the new flags');

{
    local $ENV{EXTRA} = '-O1';
    my $first = settings_on($clean =~ s/-c /\$EXTRA -c /r);
    $ENV{EXTRA} = '-O2';
    isnt(settings_on($clean =~ s/-c /\$EXTRA -c /r)->[0], $first->[0], 'flags in a variable are part of the identity');
}

{
    local $ENV{HERE} = $SCRATCH;
    my $logging = $clean =~ s/-c /-include "\$HERE\/first.h" -c /r =~ s/(outputPath\}\})/$1 2>> log/r;
    my @identities = map { write_file('first.h', $_); write_file('log', rand); settings_on($logging)->[0] } '', '', "int x;\n";
    is($identities[0], $identities[1], 'a log that the command writes is no part of the identity');
    isnt($identities[1], $identities[2], 'a file that it names through a variable is');

    my $quoted = $clean =~ s/-c /-include "\$HERE"'\/two (odd) words.h' -c /r =~ s/(outputPath\}\})/$1 | cat # it's done/r;
    @identities = map { write_file('two (odd) words.h', $_); settings_on($quoted)->[0] } '', "int x;\n";
    isnt($identities[0], $identities[1], 'and one that it quotes, with a pipe and a comment after');

    local $ENV{INNER} = "$SCRATCH/inner tool";
    my $nested = $clean =~ s/(outputPath\}\})/$1 && sh -c '"\$INNER"'/r;
    @identities = map { chmod 0755, write_file('inner tool', "#!/bin/sh\n$_\n"); settings_on($nested)->[0] } ':', 'true';
    isnt($identities[0], $identities[1], 'and a program in a variable that only an inner shell expands');
}

delete $ENV{AGBCC};
like(liftbench(qw(run --corpus toy --out all --mode lift))->{err}, qr/^liftbench: skipping the target agbcc: AGBCC is not set; .*set AGBCC/m,
    'a target with no compiler is skipped');
like(read_settings('all')->{'skipped.agbcc'}, qr/AGBCC/, 'and recorded');
refuses([ run_on('agbcc') ], qr/agbcc is not available/, 'or is an error when asked for');
refuses([ run_on('agbc') ],  qr/did you mean 'agbcc'/);

my %lifters = (
    q{grep -q 'bx.*lr' {{inputPath}} && echo 'int {{functionName}}(int x, int y) { return x + y; }'} => 'match ',
    q{echo 'int Add(int x, int y) { return x - y; }'} => 'declined every candidate does something else than the reference',
    q{echo 'int Add(int x, int y) { volatile int sum = x + y; return sum; }'} => 'nonmatch ',
    q{echo 'int Other(void) { return 0; }'}           => 'noncompile the function is not in the object',
    q{printf 'int Add(\fint Add(void) { return 1; }\fint Add(int x, int y) { return x + y; }'} => 'match ',
    q{echo too hard >&2; exit 1}                      => 'declined too hard',
    q{kill -ABRT $$}                                  => 'failed the lifter died of SIGABRT',
);
for my $command (sort keys %lifters) {
    succeeds(run_on('gcc-thumb'), '--lifter', write_file('other.yaml', "name: other\ncommand: |\n  : {{inputPath}}\n  $command\n"));
    is(join(' ', @{ rows_of('out')->{Add} }{qw(outcome reason)}), $lifters{$command}, "--lifter: $lifters{$command}");
}

done_testing;
