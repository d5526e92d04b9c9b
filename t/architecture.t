# The dumps in docs/architecture.md are what the program prints.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

my $page     = read_file("$ROOT/docs/architecture.md");
my ($source) = $page =~ /^```c\n(.*?)^```/ms;
my @lift     = ('lift', write_file('move.c', $source), qw(--name Move --target gcc-thumb));

my @dumps = $page =~ /Stage `(\w+)`[^`]*```c?\n(.*?)^```/msg;
is(scalar @dumps, 6, 'three stages are shown');
while (my ($stage, $shown) = splice @dumps, 0, 2) {
    like(liftbench(@lift, qw(--mode lift --dump), $stage)->{out}, qr/\Q$shown\E/, "the dump after $stage");
}

my ($winner, $choices) = $page =~ /```c\n([^`]*)```\n\nThis matches\. Its name is `(.+?)`/;
like(succeeds(@lift, '--choices', $choices), qr/\Q$winner\E/, 'the named candidate matches');

done_testing;
