# Lifted C behaves as the reference does: on a slice of generated functions, and on the corpus
# functions where a compiler punishes C that only looks right.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Test::More;

my @targets = map { ('--target', "gcc-$_") } available_isas() or plan skip_all => 'no cross compiler';

sub verified_rows {
    my ($run, @options) = @_;
    succeeds(qw(run --mode primary --verify --no-cache --out), $run, @targets, @options);
    return read_table($run, 'rows');
}

succeeds(qw(generate --seed 1 --count 40 --out generated));
my @rows = verified_rows(qw(slice --corpus generated));
is_deeply([ map {"$_->{row}: $_->{verify_reason}"} grep { $_->{verified} eq 'differs' } @rows ], [], 'no generated row differs');
cmp_ok(scalar(grep { $_->{verified} eq 'same' } @rows), '>=', 0.9 * @rows, 'nine in ten are shown to be the same');

write_file('written/hazards.c', <<'END');
int HalfwordsOverlap(unsigned a, short *p)
{
    short i;
    for (i = 7; i > 0; i--)
        p[i] = 3;
    if (a & 8)
        p[a & 7] ^= a + 3;
    return p[1] + p[4];
}
END
my @written = verified_rows(qw(overlaps --corpus written));
is("$_->{verified}$_->{verify_reason}", 'same', "$_->{target}: an indexed element may be one read by number") for @written;

my %hazards = (
    CrossVectors        => 'pointers of one struct type may overlap',
    TransformPoints     => 'a stepped pointer may overlap a table',
    GrowCrops           => 'a global is accessed at two widths',
    StepIfFree          => 'a stack object is accessed at two widths',
    MergeSparksByHeight => 'a stack object is accessed through a pointer too',
    DmaFillHalfwords    => 'a stack object is read by a device',
    CirclesTouch        => 'a square overflows',
    MirrorLayerRow      => 'a sum with a huge constant overflows',
    AbsoluteFloat       => 'a float parameter is used only for its bits',
);
my @hazardous = verified_rows('hazards', '--only', ':(' . join('|', sort keys %hazards) . '):');
is(scalar @hazardous, keys(%hazards) * @targets / 2, 'each hazard is in the corpus');
is("$_->{verified}$_->{verify_reason}", 'same', "$_->{target}: $hazards{$_->{symbol}}") for @hazardous;

done_testing;
