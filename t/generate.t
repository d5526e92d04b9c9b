# Generated functions: repeatable, strict C89, and free of undefined behaviour on the host.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Generated;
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
my @heads = generated_heads($text);
is(scalar @heads, 150, 'there are as many functions as were asked for');
unlike($text, qr/#/, 'there is no directive');
like($text, qr/\b$_\b/, "$_ occurs") for qw(for while do switch goto break continue else s8 u16 Adjust gHandler);
my $preamble = generated_preamble($text);
my $functions = $text =~ s/\Q$preamble\E//gr;
ok(index($functions, $_) >= 0, "'$_' occurs")
  for 'u64 w', 'f64 x', 'f32 gen', 's64 gen', ' %f', ' %llx', 'gTicks', 'volatile u', 'static const', 'struct Box t', 'struct Range gen';
refuses([qw(generate --seed 1 --count 0 --out none)], qr/count/);

# Calls every function on boundary and random values.
my $calls = join '', map { generated_call($_) } @heads;
write_file('driver.c', $preamble . $functions . <<"END");
#include <stdarg.h>
#define VA_LIST va_list
#define VA_START va_start
#define VA_ARG va_arg
#include "${\generated_driver()}"
int main(void)
{
    int round;
    for (round = 0; round < 200; round++) {
$calls    }
    return 0;
}
END

my @strict = qw(-std=c89 -pedantic-errors -Wno-long-long -Werror=uninitialized -Werror=sequence-point -Werror=return-type);
my $built = capture('cc', @strict, qw(-fsanitize=undefined -fsanitize=float-cast-overflow -fno-sanitize-recover=all driver.c -o driver));
is($built->{status}, 0, 'they compile as strict C89 with long long') or diag $built->{err};
my $ran = capture('./driver');
is($ran->{status}, 0, 'UBSan finds nothing in 200 calls of each') or diag $ran->{err};

done_testing;
