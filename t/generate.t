# Generated functions: repeatable, strict C89, and free of undefined behaviour on the host.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

sub sources { return join '', map { read_file($_) } sort glob "$_[0]/*.c" }

succeeds(qw(generate --seed 7 --count 150 --out first));
succeeds(qw(generate --seed 7 --count 150 --out again));
succeeds(qw(generate --seed 7 --count 20 --out fewer));
succeeds(qw(generate --seed 8 --count 150 --out other));
my $text = sources('first');
is(sources('again'), $text, 'a seed gives the same text');
is(index($text, sources('fewer')), 0, 'a smaller count gives the first of the same functions');
isnt(sources('other') =~ s/gen_8/gen_7/gr, $text, 'another seed gives other functions');
my @heads = $text =~ /^\w+ (gen_7_\d+\(.*\))$/mg;
is(scalar @heads, 150, 'there are as many functions as were asked for');
unlike($text, qr/#/, 'there is no directive');
like($text, qr/\b$_\b/, "$_ occurs") for qw(for while do switch goto break continue else s8 u16 Adjust gHandler);
refuses([qw(generate --seed 1 --count 0 --out none)], qr/count/);

# Calls every function on boundary and random values. Pointers of one type overlap.
my %pool = (s32 => 'gTotals', u32 => 'gMasks', u8 => 'gStates', s16 => 'gSpeeds', u16 => 'gTimers', s8 => 'gTilts');

sub argument {
    my ($parameter) = @_;
    return '&gRecords[draw() & 1]' if $parameter =~ /^struct/;
    return $parameter =~ /^(\w+) \*/ ? $pool{$1} : 'draw()';
}

my ($preamble) = $text =~ /\A(.*?gHandler.*?\n)/s;
my $definitions = join '', map { s/^extern //r } $preamble =~ /^extern .*\n/mg;
my $calls = join '', map {
    my ($name, $parameters) = /(\w+)\((.*)\)/;
    "        stir(); $name(" . join(', ', map { argument($_) } split /, /, $parameters) . ");\n"
} @heads;
my $stirs = join '', map { my $single = s/s$//r; "$single = draw(); $_\[i] = draw(); " } sort values %pool;
write_file('driver.c', $preamble . $definitions . $text =~ s/\Q$preamble\E//gr . <<"END");
static u32 draw(void)
{
    static const u32 edges[] = {0, 1, 2, 3, 7, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    static u32 state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 30 ? edges[(state >> 16) % 14] : state * state >> (state >> 20 & 31);
}
void Visit(struct Record *r)
{
    r->total = draw(); r->mask = draw(); r->speed = draw(); r->timer = draw(); r->state = draw(); r->tilt = draw();
    r->mode = draw(); r->drift = draw(); r->slots[draw() & 7] = draw(); r->next = draw() & 1 ? &gRecord : 0;
}
static void stir(void)
{
    int i;
    for (i = 0; i < 8; i++) { $stirs Visit(&gRecords[i]); }
    Visit(&gRecord);
}
void Tick(void) { stir(); }
s32 Next(void) { return draw(); }
void Report(s32 a) { }
u8 Classify(u8 a) { return draw(); }
s16 Scale(s16 a, u16 b) { return draw(); }
u32 Blend(u32 a, s32 b, s8 c) { return draw(); }
s32 Place(s32 a, s32 b, u8 c, s32 d, s16 e, u32 f) { return draw(); }
void Adjust(s32 *value) { *value = draw(); }
void Submit(u16 *values) { values[7] = draw(); }
static s32 handle(s32 a) { return draw(); }
int main(void)
{
    int round;
    gHandler = handle;
    for (round = 0; round < 200; round++) {
$calls    }
    return 0;
}
END

my @strict = qw(-std=c89 -pedantic-errors -Werror=uninitialized -Werror=sequence-point -Werror=return-type);
my $built = capture('cc', @strict, qw(-fsanitize=undefined -fno-sanitize-recover=all driver.c -o driver));
is($built->{status}, 0, 'they compile as strict C89') or diag $built->{err};
my $ran = capture('./driver');
is($ran->{status}, 0, 'UBSan finds nothing in 200 calls of each') or diag $ran->{err};

done_testing;
