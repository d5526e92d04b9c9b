# The command line: help, usage errors and colour.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

my @commands = succeeds('--help') =~ /^  (\w+) {2,}\w/mg;
ok((grep { $_ eq 'show' } @commands), 'help lists the commands');
my $manual = read_file("$ROOT/docs/commands.md");
for my $command (@commands) {
    my $help = succeeds($command, '--help');
    like($help, qr/\Ausage: liftbench $command\b.*^Example:\n  .*liftbench $command\b/ms, "$command has an example");
    like($manual, qr/`$command\b/, "$command is in the manual");
}
is(succeeds(qw(help show)), succeeds(qw(show -h)), 'two ways to ask');
like(succeeds('--version'), qr/^liftbench \d+\.\d+\.\d+ \(commit \w+/, 'the version names the commit');

my $roff = succeeds(qw(help --manual));
is_deeply([ $roff =~ /^\.SS (\w+)$/mg ], \@commands, 'the manual page has every command');
like($roff, qr/^\.TP\n\\fB\\-u, \\-\\-unified\\fR\n\\&show the unified diff/m, 'with its options');

write_file('completion', succeeds(qw(help --completion)));

sub completions {
    my $script = '. ./completion; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _liftbench; echo -n "${COMPREPLY[*]}"';
    return capture('bash', '-c', $script, 'bash', $PROGRAM, @_)->{out};
}
is(completions('s'),                         'show summary score', 'completes a command');
is(completions(qw(diff a b --l)),            '--limit --loops',    'an option');
is(completions(qw(diff --format m)),         'markdown',           'a choice');
is(completions(qw(list va)),                 'variations',         'an operand');
is(completions(qw(run --target gcc-mi)),     'gcc-mips',           'a target');
is(completions(qw(run --disable ignore-ma)), 'ignore-map',         'a name to disable');

refuses([],                                         qr/usage: liftbench COMMAND/, 'no command');
refuses([qw(sumary)],                               qr/unknown command 'sumary'; did you mean 'summary'/);
refuses([qw(summary run --fromat csv)],             qr/unknown option '--fromat'; did you mean '--format'/);
refuses([qw(summary run --format xml)],             qr/--format must be one of text, csv, markdown, not 'xml'/);
refuses([qw(summary run --format)],                 qr/--format needs a value/);
refuses([qw(summary run --by size --by loops)],     qr/--by is given twice/);
refuses([qw(show run)],                             qr/ROW is missing\nusage: liftbench show RUN ROW/);
refuses([qw(show run a b)],                         qr/unexpected argument 'b'/);
refuses([qw(show run a --candidates=yes)],          qr/takes no value/);
refuses([qw(merge run)],                            qr/--out DIR is missing/);

write_run('-run', [ matched('a'), declined("caf\xc3\xa9:b:cc", 'swi') ]);
like(succeeds(qw(summary --format=csv -- -run)), qr/^project,target,rows/, 'a value after =, and an operand after --');
refuses([qw(triage ./-run --within 1x)], qr/--within must be a whole number/);
refuses([qw{summary ./-run --only (}],   qr/--only: bad pattern '\(' at offset 1/);
like(succeeds(qw(summary ./-run)), qr/^caf\xc3\xa9 {5}cc.*^game {5}cc/ms, 'columns are aligned by characters');

my $full = capture('sh', '-c', '"$0" --help > /dev/full', $PROGRAM);
is_deeply([ $full->{status}, $full->{err} =~ /(cannot write to standard output)/ ], [ 2, 'cannot write to standard output' ], 'lost output is an error');

SKIP: {
    skip 'no script(1) to make a terminal', 2 unless have_tool('script');
    local $ENV{PROGRAM} = $PROGRAM;
    my $on_terminal = sub { capture('script', '-qec', '"$PROGRAM" summary ./-run', '/dev/null')->{out} };
    like($on_terminal->(), qr/\e\[32m1\e\[0m/, 'colour on a terminal');
    local $ENV{NO_COLOR} = 1;
    like($on_terminal->(), qr/\Aproject[^\e]*\z/, 'but not with NO_COLOR');
}

done_testing;
