# The behaviour check on the bundled corpus: it catches planted faults, and finds none between two
# compilations of one source. `make verify-rates` runs this on every file, not a few.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use List::Util qw(sum0);
use Test::More;

my @sources = map {"$ROOT/corpus/synthetic/$_.c"} qw(entities state_machines);
@sources = glob "$ROOT/corpus/synthetic/*.c" if $ENV{VERIFY_EVERY_FILE};

# These two rewrites change which calls are made and which pointers exist, so neither side has them.
my @PLAIN = qw(-fno-optimize-sibling-calls -fno-tree-switch-conversion);

my $call = qr/[A-Z][a-z]\w*\([^;\n]*\);\n/;

# Each is a pattern for a place in a function's body, and what to put there.
my %faults = (
    'changed constant' => [ qr/(?<=[-+*<>=&|] )\d+(?=[;,) ])/,                 sub { $_[0] + 1 } ],
    'swapped sign'     => [ qr/(?<= )(?:\+(?==? )|-(?== | \d))/,                sub { $_[0] =~ tr/+-/-+/r } ],
    'moved bound'      => [ qr/(?<= )[<>]=?(?= )/,                             sub { $_[0] =~ s/=// ? $_[0] : "$_[0]=" } ],
    'dropped store'    => [ qr/(?<=    )(?:g[A-Z]|\w+->)[^ \n]* [-+|&]?= [^;\n]*;/, sub {';'} ],
    'reordered calls'  => [ qr/(?<=[;{}]\n)( +)$call\1$call/,                  sub { join '', reverse split /^/, $_[0] } ],
);

# The middle place, so that a fault is as likely to lie deep in the function as at its start.
sub plant {
    my ($body, $pattern, $replace) = @_;
    my @places;
    push @places, [ $-[0], $+[0] - $-[0] ] while $body =~ /$pattern/g;
    return $body unless @places;
    my ($start, $length) = @{ $places[ @places / 2 ] };
    substr($body, $start, $length) = $replace->(my $old = substr($body, $start, $length));
    return $body;
}

# The functions whose code changed. A fault that the compiler removes is none.
sub changed_functions {
    my ($reference, $candidate, @names) = @_;
    my ($before, $after) = map { +{ read_file($_) =~ /^(\w+):\n(.*?)\t\.size\t\1,/msg } } $reference, $candidate;
    s/[.\$]L\w*\d+|\b[A-Za-z_]\w*\.\d+/L/g for values %$before, values %$after;
    return grep { ($before->{$_} // '') ne ($after->{$_} // '') } @names;
}

my @isas = available_isas() or plan skip_all => 'no cross compiler';
my (%planted, %caught, %honest);
for my $source (@sources) {
    my $text = read_file($source);
    for my $isa (@isas) {
        my $reference = cross_compile($isa, $source, 'reference.o', qw(-O2 -g), @PLAIN);
        cross_compile($isa, $source, 'reference.s', qw(-O2 -S), @PLAIN);
        for my $level ($ENV{VERIFY_EVERY_FILE} ? qw(-O0 -O1 -Os) : '-Os') {
            my $verdicts = verify_objects($reference, cross_compile($isa, $source, 'other.o', $level, @PLAIN));
            $honest{ $verdicts->{$_} =~ s/:.*//r }++ for keys %$verdicts;
            diag "$isa $level $_: $verdicts->{$_}" for grep { $verdicts->{$_} =~ /^differs/ } sort keys %$verdicts;
        }
        for my $kind (sort keys %faults) {
            write_file('faulty.c', $text =~ s/^(\{\n.*?^\}\n)/plant($1, @{ $faults{$kind} })/msger);
            cross_compile($isa, 'faulty.c', 'faulty.s', qw(-O2 -S), @PLAIN);
            my $verdicts = verify_objects($reference, cross_compile($isa, 'faulty.s', 'faulty.o'));
            for my $name (changed_functions('reference.s', 'faulty.s', sort keys %$verdicts)) {
                $planted{$kind}++;
                $verdicts->{$name} =~ /^differs/ ? $caught{$kind}++ : note "missed $kind: $isa $name: $verdicts->{$name}";
            }
        }
    }
}

my $pairs = sum0 values %honest;
$honest{differs} //= 0;
# A call through a pointer, or with a struct by value, has no prototype here, and the lifter's guess may be wrong.
cmp_ok($honest{differs}, '<=', $pairs / 1000, "$honest{differs} false differences in $pairs pairs of compilations");
cmp_ok($honest{same}, '>=', 0.95 * $pairs, "$honest{same} of them are decided");
for my $kind (sort keys %faults) {
    my $name = sprintf '%s: %d of %d caught (%.1f%%)', $kind, $caught{$kind}, $planted{$kind}, 100 * $caught{$kind} / $planted{$kind};
    # A moved bound often changes nothing, as in a clamp.
    cmp_ok($caught{$kind}, '>=', ($kind eq 'moved bound' ? 0.6 : 0.9) * $planted{$kind}, $name);
}

done_testing;
