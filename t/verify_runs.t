# C that differs never wins, and is never shown. A scripted lifter supplies the candidates.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use StoredRun;
use Test::More;

grep { $_ eq 'thumb' } available_isas() or plan skip_all => 'no cross compiler';

# The wrong one is the nearer: one instruction off.
my $wrong = 'int step(int a) { return a * 8 + 4; }';
my $right = 'int step(int a) { volatile int b = a; return b * 8 + 3; }';
write_file('small/step.c', "int step(int a) { return a * 8 + 3; }\n");

sub run_with {
    my ($name, $guesses, @options) = @_;
    write_file("$name.yaml", "name: $name\ncommand: |\n  : {{inputPath}}; printf '%s\\f' " . join(' ', map {"'$_'"} @$guesses) . "\n");
    succeeds(qw(run --corpus small --target gcc-thumb --force --lifter), "$name.yaml", '--out', $name, @options);
    return (read_table($name, 'rows'))[0];
}

my $row = run_with('both', [ $wrong, $right ]);
is("$row->{outcome} $row->{verified}", 'nonmatch same', 'the next best wins');
is((read_table('both', 'sources'))[0]{source}, $right, 'and its C is the result');
is(run_with('both', [ $wrong, $right ], '--verify')->{source_hash}, $row->{source_hash}, '--verify is the default');

$row = run_with('unchecked', [ $wrong, $right ], '--no-verify');
is("$row->{score} $row->{verified}", '1 ', '--no-verify takes the nearest');
refuses([qw(run --corpus small --no-verify --verify-all)], qr/cannot be given together/);

$row = run_with('none', [$wrong]);
is("$row->{outcome}: $row->{reason}", 'declined: every candidate does something else than the reference', 'with none left, the row is declined');
is_deeply([ read_table('none', 'sources') ], [], 'and has no C');
like(succeeds(qw(show none step)), qr/^differs +the reference returns .*argument 1 = /m, 'show gives the input');
like(liftbench(qw(check both none))->{out}, qr/^not ok .* newly behaves differently/m, 'check fails');
is(liftbench(qw(reduce none step --check small/step.c))->{status}, 0, 'reduce keeps to the difference');
is_deeply(run_with('none', [$wrong]), $row, 'a cached verdict gives the same row');

# Both sources give the same code, so only the prototype tells, and a cached verdict must not outlive it.
my $returns_zero = 'int step(int a) { return 0; }';
write_file('small/step.c', "void step(int a) {}\n");
is(run_with('zero', [$returns_zero])->{verified}, 'same', 'what a void function returns does not count');
write_file('small/step.c', "int step(int a) { return a; }\n");
is(run_with('zero', [$returns_zero])->{outcome}, 'declined', "the source's prototype is evidence");

# A run that was checked without falling back holds such C.
write_run('old', [ missed('bad', 2, source => "int wrong_text;\n", verified => 'differs', verify_reason => 'why'), missed('good', 2) ]);
unlike(succeeds(qw(show old bad)), qr/wrong_text/, 'show leaves it out');
like(succeeds(qw(show old good)), qr/int f;/, 'but not other C');
liftbench(qw(export old exported --outcome nonmatch));
is(scalar(my @files = glob 'exported/*'), 1, 'export leaves it out');

done_testing;
