# What crosses a call, and what is volatile: each function here matches on every GCC target, with C that says so.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Test::More;

my @targets = map {"gcc-$_"} available_isas() or plan skip_all => 'no cross compiler';

write_file('calls/calls.c', <<'END');
int printf(const char *, ...);
int vformat(char *, const char *, __builtin_va_list);
void *memcpy(void *, const void *, unsigned);
void take(long long), look(int *);
int inner(int);
struct Vector { int x, y, z; };
struct Large { int words[10]; };
void place(struct Vector), keep(struct Large), report(int);
struct Vector locate(int);
extern int count;
extern volatile int ticks;

void ShowDouble(double x) { printf("%f\n", x); count = 0; }
void ShowTwoShapes(int n, long long big) { printf("%d\n", n); printf("%lld\n", big); count = 0; }
double DoubleThenInt(double x, int n) { return x * n; }
float FloatThenInt(float x, int n) { return x * n; }
double IntThenDouble(int n, double x) { return x * n; }
long long AddPairs(long long a, long long b) { return a + b; }
void PassSum(long long a) { take(a + 1); count = 0; }
int HandsOn(int a) { return inner(a) + 1; }
int Stores(void) { return ++count; }
int Caller(void) { return HandsOn(5) * Stores(); }
void Copies(char *to, const char *from, unsigned n) { memcpy(to, from, n + 1); count = 0; }
int AddressOfParameter(int a) { look(&a); return a; }
void Formats(char *to, const char *format, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, format);
    count = vformat(to, format, list);
    __builtin_va_end(list);
}
int SecondUnnamed(int n, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, n);
    int first = __builtin_va_arg(list, int);
    return first * n + __builtin_va_arg(list, int);
}
void PassesSmall(struct Vector *v) { place(*v); count = 0; }
void PassesLarge(struct Large *large) { keep(*large); count = 0; }
void Receives(int n) { place(locate(n)); count = 0; }
struct Large Returns(struct Large *large) { return large[1]; }
void ReportsPlainly(void) { report(3); count = 0; }
void ReportsWhatItStores(int *p) { report(count = *p); count = 0; }
void Rounds(double x, float *p) { if (count) *p = x; }
void StoresTwice(void) { ticks = 1; ticks = 2; }
int ReadsTwice(volatile int *p) { return *p - *p; }
int VolatileLocal(int a) { volatile int kept = a; return kept + kept; }
END

my %says = (
    ShowDouble         => qr/printf\(const char \*, \.\.\.\).*\(f64 (\w+)\).*printf\("%f\\n", \1\)/s,
    ShowTwoShapes      => qr/\(s32 (\w+), s64 (\w+)\).*"%d\\n", \1\).*"%lld\\n", \2\)/s,
    DoubleThenInt      => qr/f64 DoubleThenInt\((f64 \w+, s32|s32 \w+, f64) \w+\)/,
    FloatThenInt       => qr/f32 FloatThenInt\((f32 \w+, s32|s32 \w+, f32) \w+\)/,
    IntThenDouble      => qr/f64 IntThenDouble\(s32 \w+, f64 \w+\)/,
    AddPairs           => qr/s64 AddPairs\(s64 \w+, s64 \w+\)/,
    PassSum            => qr/void take\(s64\)/,
    HandsOn            => qr/HandsOn\(s32 (\w+)\).*inner\(\1\)/s,
    Stores             => qr/s32 Stores\(void\)/,
    Copies             => qr/void \*memcpy\(void \*, const void \*, u32\)/,
    AddressOfParameter => qr/\(s32 (\w+)\).*look\(&\1\)/s,
    Formats            => qr/, \.\.\.\).*va_list args;.*va_start\(args, /s,
    SecondUnnamed      => qr/va_arg\(args, s32\).*va_arg\(args, s32\)/s,
    PassesSmall        => qr/void place\(struct \w+\);.*place\(\*\w+\)/s,
    PassesLarge        => qr/void keep\(struct \w+\);.*keep\(\*\w+\)/s,
    Receives           => qr/place\(locate\(\w+\)\)/,
    Returns            => qr/^struct \w+ Returns\(struct \w+ \*\w+\)/m,
    ReportsWhatItStores => qr/void report\(s32\)/,
    Rounds             => qr/Rounds\(.*f64 /,
    StoresTwice        => qr/extern volatile [su]32 ticks/,
    ReadsTwice         => qr/\(volatile [su]32 \*/,
    VolatileLocal      => qr/^    volatile s32 \w+;/m,
);

succeeds(qw(run --corpus calls --out run --no-cache), map { ('--target', $_) } @targets);
my %source = map { $_->{row} => $_->{source} } read_table('run', 'sources');
for my $row (grep { $says{ $_->{symbol} } } read_table('run', 'rows')) {
    is($row->{outcome}, 'match', "$row->{row} matches");
    like($source{ $row->{row} }, $says{ $row->{symbol} }, "$row->{row} is declared as it was");
}

write_file('pieces/first.s', "thumb_func_start f\nf: push {r4, lr}\ncmp r0, #0\nbne 1f\nbl rest\n1: bl step\npop {r4}\npop {r1}\nbx r1\n");
write_file('pieces/second.s', "thumb_func_start rest\nrest: movs r0, #7\npop {r4}\npop {r1}\nbx r1\n");
if (grep { $_ eq 'gcc-thumb' } @targets) {
    succeeds(qw(import split pieces --target gcc-thumb --out imported));
    succeeds(qw(run --corpus imported --out far --mode lift));
    my ($row) = grep { $_->{symbol} eq 'f' } read_table('far', 'rows');
    like($row->{reason}, qr/piece of the function in another file/, 'a far branch into another file is no call');
}

done_testing;
