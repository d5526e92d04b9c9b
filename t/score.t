# The loop for one function: score with C or assembly, JSON, and repro.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

use JSON::PP;

my @thumb = qw(--target gcc-thumb);
write_file('include/pair.h', "typedef struct { int left, right; } Pair;\nstruct Tail { char __attribute__((aligned(4))) a, b; };\n#define STEP 3\nint Step(Pair *pair);\n");
write_file('step.s', "thumb_func_start Step\nStep:\n\tldr r0, [r0, #4]\n\tadds r0, #3\n\tbx lr\n");
my $body = "int Step(Pair *pair)\n{\n    return pair->%s + STEP;\n}\n";
write_file("$_.c",       sprintf $body,                           $_) for qw(left right);
write_file("whole-$_.c", sprintf "#include \"pair.h\"\n\n$body", $_) for qw(left right);

like(succeeds(qw(score step.s whole-right.c Step -Iinclude), @thumb), qr{\A0/3\n}, 'assembly against C');
like(succeeds(qw(score right.c step.s Step --context include/pair.h), @thumb), qr{\A0/3\n}, 'C in a context against assembly');
write_file('macros.h', qq{#include "include/pair.h"\n#define pair_ pair_\n#define LESS -STEP\n#define S 1\n#define ADD(a, b) a + b\n#define PLUS ADD\n});
for my $sum ('pair[0].LAST-LESS', '({ int pair_ = STEP; pair->right + pair_; })', q{pair[0].LAST + sizeof "S+" + 'S' - 83}, 'PLUS(pair->LAST, STEP)') {
    write_file('sum.c', "int Step(Pair *pair) { return $sum; }\n");
    like(succeeds(qw(score step.s sum.c Step --context macros.h -DLAST=member -Dmember=right), @thumb), qr{\A0/3\n}, "macros in $sum");
}
my $near = liftbench(qw(score step.s left.c Step --context include/pair.h), @thumb);
is($near->{status}, 1, 'a nonmatch exits 1');
like($near->{out}, qr{\A1/3\n.*\n.* i .*\[r0.*  3: return pair->left \+ STEP;\n.*adds r0, #3\n.*lr\n\ndifference: \w},
    'the difference has its line of C, and a name');

sub json_of {
    my $result = liftbench(@_, qw(--format json));
    return { %{ decode_json($result->{out}) }, status => $result->{status} };
}

my $scored = json_of(qw(score step.s whole-left.c Step -I include), @thumb);
is_deeply([ @$scored{qw(status outcome score max_score)} ], [ 1, 'nonmatch', 1, 3 ], 'score as JSON');
is_deeply([ @{ $scored->{aligned}[0] }{qw(kind line reference)} ], [ 'immediate', 5, 'ldr r0, [r0, #4]' ], 'with its rows');
like($near->{out}, qr/difference: \Q$scored->{difference}\E$/, 'and the same name for the difference');
my $broken = json_of('score', 'step.s', write_file('broken.c', "/* \xe9 */\nint Step(void) { return gone; }\n"), 'Step', @thumb);
is_deeply([ @$broken{qw(status outcome score)} ], [ 2, 'noncompile', undef ], 'C that does not compile is still one object');
like($broken->{reason}, qr/broken\.c:2.*gone/, 'which says why');
refuses([ qw(score broken.c step.s Step), @thumb ], qr/cannot compile broken\.c/);

my $lifted = json_of(qw(lift step.s --name Step), @thumb);
is_deeply([ @$lifted{qw(status outcome score max_score variations source)} ],
    [ 0, 'match', 0, 3, '', succeeds(qw(lift step.s --name Step), @thumb) ], 'lift as JSON');
my $apart = json_of('lift', write_file('apart.s', "Apart:\n\tmovs r2, #1\n\tldr r3, [r1]\n\tstr r3, [r0]\n\tnegs r2, r2\n\tstr r2, [r1]\n\tbx lr\n"),
    qw(--name Apart --mode primary), @thumb);
like((split /\n/, $apart->{source})[ $apart->{aligned}[0]{line} - 1 ], qr/= -1;/, 'the start of a constant goes with the line that uses it');
my $declined = json_of('lift', write_file('halt.s', "Halt:\n\tsvc #1\n\tbx lr\n"), qw(--name Halt), @thumb);
is_deeply([ @$declined{qw(status outcome score source)} ], [ 1, 'declined', undef, undef ], 'a decline has no score and no C');

write_file('other.s', "thumb_func_start Other\nOther:\n\tmovs r0, #1\n\tbx lr\n" . read_file('step.s'));
succeeds(qw(import pair other.s halt.s --context include/pair.h), @thumb);
succeeds(qw(run --corpus pair --out run));
my $shown = json_of(qw(show run Step));
is_deeply([ @$shown{qw(row outcome unit)}, $shown->{todo} ? 1 : 0 ], [qw(pair:Step:gcc-thumb match other 1)], 'show as JSON');

succeeds(qw(repro run Step --out), "a 'folder'");
is(capture("a 'folder'/compile.sh", "a 'folder'/base.c", '-o', 'my base.o')->{status}, 0, 'compile.sh builds base.c');
like(succeeds('score', "a 'folder'/target.o", 'my base.o', 'Step'), qr{\A0/3}, 'to the code of target.o');
refuses([ 'score', "a 'folder'/target.o", 'my base.o', 'Other' ], qr/target\.o has no function/, 'which holds no other function');
is(read_file("a 'folder'/settings.toml"), qq{func_name = "Step"\ncompiler_type = "gcc"\n}, 'settings.toml');
like(read_file("a 'folder'/context.c"), qr/\} Pair;.*^#define STEP 3$/ms, 'a scratch gets the context, with its macros');
like(read_file("a 'folder'/source.c"),  qr/\A\s*\w+ Step\(Pair/, 'apart from the source');
like(read_file("a 'folder'/base.c"), qr/^PERM_PRETEND\(struct Tail \{ char +a, b; \};\)\nPERM_IGNORE\(.*aligned/m, 'an attribute is hidden from the permuter');
isnt(capture("a 'folder'/compile.sh", 'broken.c', '-o', 'broken.o')->{status}, 0, 'compile.sh fails on bad C');
write_file("a 'folder'/base.c", 'my work');
refuses([ qw(repro run Step --out), "a 'folder'" ], qr/base\.c exists.*--force/, 'edits are kept');

write_file('other.s', read_file('other.s') =~ s/#3/#2/r);
succeeds(qw(import pair other.s --force), @thumb);
refuses([qw(repro run Step --out later)], qr/no longer holds the code of pair:Step/, 'a row whose corpus has changed');

done_testing;
