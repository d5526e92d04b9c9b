# A match links: a candidate defines the data that has no name, and ld, which shares nothing with the
# scorer, finds the reference's bytes.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

write_file('statics/data.c', <<'END');
extern void say(const char *text);
extern void take(const void *anything);
extern int left, right;
extern void open_door(void), shut_door(void);

int Count(void) { static int calls; return ++calls; }
int Seeded(void) { static int seed = 77; return seed += 3; }
void Pair(void) { static short a, b; a++; b--; }
void Greet(void) { say("what?\?! \"now\"\n"); }
int Step(int i) { static const short steps[6] = {5, -6, 300, 0, 0, 0}; return steps[i]; }
float Scale(int i) { static const float scales[3] = {0.5f, 1.1f, -3.0f}; return scales[i]; }
const char *Name(int i) { static const char *const names[3] = {"north", 0, "south"}; return names[i]; }
int Side(int i) { static int *const sides[2] = {&left, &right}; return *sides[i]; }
void Act(int i) { static void (*const actions[2])(void) = {open_door, shut_door}; actions[i](); }
int Digit(int i) { static const char digits[] = "0123456789abcdef"; return (unsigned char)digits[i]; }

void Nested(void) {
    static const int inner[2] = {41, 42};
    static const int *const middle[2] = {inner, inner + 1};
    static const void *const outer[2] = {middle, "leaf"};
    take(outer);
}

void Ring(void) { static const void *const ring[2] = {ring, &left}; take(ring); }

int Price(unsigned kind) {
    switch (kind) {
    case 0: return 10;
    case 1: return 25;
    case 2: return 7;
    case 3: return 90;
    case 4: return 3;
    }
    return 0;
}
END

my %DEFINES = (
    Count  => qr/^    static s32 calls;$/m,
    Seeded => qr/^    static s32 seed = 77;$/m,
    Pair   => qr/static [us]16 a;.*static [us]16 b;|static [us]16 b;.*static [us]16 a;/s,
    Greet  => qr/say\((\(.*?\))?"what\?\\\?! \\"now\\"\\n"\)/,
    Step   => qr/static const s16 steps\[6\] = \{5, -6, (0x12C|300), 0, 0, 0\};/,
    Name   => qr/names\[3\] = \{(\(.*?\))?"north", 0, (\(.*?\))?"south"\};/,
    Side   => qr/sides\[2\] = \{(\(.*?\))?&?left, (\(.*?\))?&?right\};/,
    Act    => qr/actions\[2\].* = \{(\(.*?\))?open_door, (\(.*?\))?shut_door\};/,
    Digit  => qr/digits\[17\] = "0123456789abcdef";/,
    Nested => qr/inner\[2\] = \{41, 42\};.*middle\[2\] = \{inner, .*inner \+ 4\};.*outer\[2\] = \{middle, "leaf"\}/s,
    Ring   => qr/ring\[2\] = \{ring, left\};/,
);

sub prove_matches { return capture($^X, "$ROOT/scripts/prove-matches", @_) }

my @targets = qw(gcc-thumb gcc-mips gcc-ppc);
succeeds(qw(run --corpus statics --out run), map { ('--target', $_) } @targets);
my @rows   = read_table('run', 'rows');
my %source = map { $_->{row} => $_->{source} } read_table('run', 'sources');
is_deeply([ map { $_->{row} } grep { $_->{outcome} ne 'match' } @rows ], [], 'every function matches');
like($source{"statics:$_:gcc-mips"}, $DEFINES{$_}, "$_ defines its data") for sort keys %DEFINES;
like($source{'statics:Scale:gcc-mips'}, qr/f32 scales\[3\] = \{0\.5f, 1\.1f, -3\.0f\};/, 'floats are floats');
like($source{'statics:Price:gcc-mips'}, qr/\{10, 25, 7, 90, 3\}|case 4:/, 'a switch that became a table');
is(prove_matches('run')->{out}, @rows . ' of ' . @rows . " matches link to the reference's bytes\n", 'and ld agrees');

# The proof is worth something only if it fails for a false match.
my @FORGERIES = (
    [ Count  => 'static s32 calls',  'extern s32 calls',   'it names calls, which nothing defines' ],
    [ Seeded => '= 77',              '= 78',               'the data differs' ],
    [ Digit  => '\[17\] = "(.*)ef"', '[15] = "0123456789abcd"', 'the data differs' ],
    [ Step   => '\[6\] = (.*), 0, 0\}', '[4] = {5, -6, 300, 0}', 'the data is cut short' ],
    [ Nested => '42',                '43',                 'the data differs' ],
    [ Side   => 'left, (.*)right\}', 'right, left}',       'the data differs' ],
    [ Greet  => 'say',               'take',               'the code differs' ],
);
my $forged = "row,source\n";
my @expected;
for my $target (@targets) {
    for (@FORGERIES) {
        my ($name, $from, $to, $fault) = @$_;
        my $row  = "statics:$name:$target";
        my $text = $source{$row} =~ s/$from/$to/gr =~ s/"/""/gr;
        $forged .= qq{$row,"$text"\n};
        push @expected, "$row: $fault";
    }
}
capture(qw(zstd -qf), write_file('forged.csv', $forged), qw(-o run/sources.csv.zst));
my $caught = prove_matches('run', '--rows', ':(' . join('|', map { $_->[0] } @FORGERIES) . '):');
is_deeply([ sort grep {/^statics:/} split /\n/, $caught->{out} ], [ sort @expected ], 'each forgery is caught');
is($caught->{status}, 1, 'with exit status 1');

# `make check` proves the winners of a full search on every target.
succeeds(qw(run --target gcc-thumb --mode primary --out bundled));
like(prove_matches('bundled')->{out}, qr/\A(\d{3,}) of \1 matches link/, 'the matches of the bundled corpus link');

done_testing;
