# Seeded structs of every shape. The lifter reads each member through the declaration that it prints, so
# the emulator sees a wrong offset or size as a wrong result.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Mapped;
use Test::More;

my %BITS = ('unsigned char' => 8, 'unsigned short' => 16, 'unsigned' => 32);
my @INTEGERS = sort keys %BITS;
my ($serial, @tags);

sub pick { return $_[ rand @_ ] }

# A member's declaration, and the path of a scalar in it if it has one.
sub member {
    my ($depth) = @_;
    my ($name, $type) = ('m' . $serial++, pick(@INTEGERS));
    my $bits = 1 + int rand $BITS{$type} - 1;
    my @kinds = (
        sub { "$type $name;", $name },
        sub { "const $type ${name}[3];", "${name}[2]" },
        sub { "$type $name : $bits;", $name },
        sub { "$type $name : $bits;", $name },
        sub { "$type : " . pick(0, $bits) . ';' },
        sub { "$type $name __attribute__((" . pick('packed', 'aligned(8)') . '));', $name },
        sub { pick("long long $name;", "double $name;", "_Complex float $name;", "int (*$name)(char, ...);", "short ${name}[0];") },
        sub { "enum __attribute__((packed)) { E$name } $name;", $name },
        sub { @tags ? pick(@tags) . " $name;" : "char $name;" },
    );
    push @kinds, sub { my ($body, @paths) = body($depth - 1); pick(qw(struct union)) . " $body;", @paths } if $depth;
    return pick(@kinds)->();
}

sub body {
    my ($depth) = @_;
    my @members = map { [ member($depth) ] } 0 .. 2 + rand 3;
    my $last    = 'm' . $serial++;
    my $packing = rand() < 0.25 ? ' __attribute__((packed))' : '';
    return ("{ @{[ map { $_->[0] } @members ]} unsigned char $last; }$packing", (map { @$_[ 1 .. $#$_ ] } @members), $last);
}

srand($ENV{SEED} // 3);
$serial = 0;
my $source = '';
for my $n (0 .. 11) {
    my ($body, @paths) = body(1);
    my $tag = ($n % 6 == 5 ? 'union' : 'struct') . " T$n";
    $source .= "$tag $body;\nextern $tag g${n}[4];\n";
    $source .= "int Get${n}_$_(void) { return g${n}[2].$paths[$_]; }\n" for 0 .. $#paths;
    push @tags, $tag;
}
my $file = write_file('layouts.c', $source);

# The map keeps the layout of the compiler that made it, whichever rules the target's compiler has.
my ($flags) = read_file("$ROOT/configs/gcc-thumb.yaml") =~ /^flags: >-\n((?:  .*\n)+)/m;
my $rules = "extends: gcc-thumb\nbehaviours:\n  anonymous-members: false\n";
my @cases = (
    (map { [ $_, "gcc-$_" ] } available_isas()),
    [ thumb => write_file('apcs.yaml',   "name: apcs\n$rules  word-sized-structs: true\n  aligns-to-words: true\n  bitfields-cross-units: true\nflags: >-\n$flags  -mabi=apcs-gnu\n") ],
    [ thumb => write_file('strict.yaml', "name: strict\n$rules  lacks-gnu-extensions: true\n") ],
    $ENV{AGBCC} ? [ thumb => 'agbcc' ]  : (),
    $ENV{IDO71} ? [ mips  => 'ido7.1' ] : (),
);

for (@cases) {
    my ($isa, $target) = @$_;
    my $rows  = mapped_rows($isa, $file, $file, $target);
    my @wrong = grep { $rows->{$_}{verified} ne 'same' } sort keys %$rows;
    is("@wrong", '', "$target: every member is read from its place") or diag explain $rows->{ $wrong[0] };
    my @named = grep { $_->{source} =~ /return g\d+\[2\](\.\w+)*\.m\d+(\[2\])?;/ } values %$rows;
    cmp_ok(@named / keys %$rows, '>', 0.6, 'and by name, unless it takes several loads');
}

done_testing;
