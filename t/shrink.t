# Finding rows and making them small: grep, reduce and bisect.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

write_file('tiny/sample.c', <<'END');
#define ONE 1
int Add(int a, int b) { return a + b; }
int Byte(int a) { return (signed char)a; }
int Both(int a, int *p) { *p = (signed char)a; return (signed char)(a + ONE); }
int gCount;
int Halt(int a) {
    gCount += a;
    __asm__ volatile("svc #1");
    gCount *= 3;
    return a;
}
END
succeeds(qw(run --corpus tiny --target gcc-thumb --mode primary --out run));

my $shape = liftbench('grep', '^lsls (r\d), r\d, #(24|0x18)\n(.*\n)?asrs r\d, \1', 'run');
is_deeply([ map { $_->{row} } parse_csv($shape->{out}) ], [qw(tiny:Both:gcc-thumb tiny:Byte:gcc-thumb)], 'a shape of several lines');
like($shape->{err}, qr/in 2 of 4 rows; \d of those match, which are [\d.]+% of their code/, 'with how much of it matches');
succeeds(qw(run --corpus tiny --target gcc-thumb --mode lift --out part --rows), write_file('shape.csv', $shape->{out}));
is(join(' ', sort keys %{ rows_of('part') }), 'Both Byte', '--rows takes the list');
is_deeply([ map {"$_->{row} $_->{count}"} parse_csv(succeeds(qw(grep ^asrs run --only Both))) ], ['tiny:Both:gcc-thumb 2'], 'counts, and filters');
is_deeply([ map { $_->{outcome} } parse_csv(succeeds('grep', '^(svc|swi)', 'run')) ], ['declined'], 'a row with no C has instructions');
is_deeply([ map { $_->{first} } parse_csv(succeeds('grep', 'A\w+\(', qw(run --in c))) ], ['Add('], '--in c');
is(liftbench(qw(grep frob run))->{status}, 1, 'nothing found');
refuses([ 'grep', 'a(', 'run' ], qr/bad pattern 'a\(' at offset 2/);

# Stands in for C-Vise, which takes minutes: it drops each line that the test can do without.
chmod 0755, write_file('bin/cvise', <<'END');
#!/bin/sh
for word; do test=$file; file=$word; done
line=$(wc -l <"$file")
while [ "$line" -gt 0 ]; do
    cp "$file" kept && sed -i "${line}d" "$file"
    "$test" >/dev/null 2>&1 || cp kept "$file"
    line=$((line - 1))
done
END
local $ENV{PATH} = "$SCRATCH/bin:$ENV{PATH}";
succeeds(qw(reduce run Halt --out small.c));
is(read_file('small.c') =~ s/\s+/ /gr, 'int Halt(int a) { __asm__ volatile("svc #1"); return a; } ',
    'what is left has the same outcome and class, and is sound C');
refuses([qw(reduce run Halt --out small.c)], qr/--force/);
is(liftbench(qw(reduce run Halt --check), write_file('fine.c', "int Halt(void) { return 0; }\n"))->{status}, 1, '--check');
like(succeeds(qw(reduce run Add --out add.c)), qr/\A=== Add \(match\)\nemit c\nbehaviour .*\n--- input\nfunction Add.*\n--- expect\n.* \+ /s,
    'a case for t/passes');
succeeds(qw(run --mode lift --out objects --corpus), import_source('built', "int One(void) { return 1; }\n"));
refuses([qw(reduce objects One --out one.c)], qr/only a row of a corpus of C files/);

# A history in which the third commit does not build, and the fifth loses the row.
my @git = qw(git -C history -c user.name=test -c user.email=test@localhost);
write_file('history/Makefile', "all:\n\tmkdir -p build && cp program build/liftbench\n");
capture(@git, 'init');
for my $number (1 .. 6) {
    my $mode = $number < 5 ? 'primary' : 'lift';
    chmod 0755, write_file('history/program', qq{#!/bin/sh\n# $number\nexec "$PROGRAM" "\$@" --mode $mode\n});
    unlink 'history/program' if $number == 3;
    capture(@git, 'add', '-A');
    capture(@git, 'commit', '-m', "Change $number");
}
chmod 0755, write_file('history/build/liftbench', qq{#!/bin/sh\nexec "$PROGRAM" "\$@"\n});
delete @ENV{qw(MAKEFLAGS MAKELEVEL)};
chdir 'history' or die "history: $!";
my @bisect = ("$ROOT/scripts/bisect", 'build/liftbench', 'tiny:Add:gcc-thumb');
my @where  = qw(--corpus ../tiny --target gcc-thumb);
like(capture(@bisect, 'HEAD~5', 'HEAD', @where)->{out}, qr/\Atiny:Add:gcc-thumb was lost in \w+ \(Change 5\)\n\z/, 'bisect names the commit');
like(capture(@bisect, 'HEAD~5', 'HEAD~2', @where)->{err}, qr/still matches at \w+ \(Change 4\)/, 'and checks its ends first');

done_testing;
