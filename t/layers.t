# Includes point one way: between folders by the order below, and between files with no circle.
use strict;
use warnings;

use File::Find;
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

# Lowest first; `core` itself is liftbench.h. A folder that is not listed stands with the one that holds it.
my @layers = (
    'core', 'base', (map { "core/$_" } qw(object context ir isa steps ssa structure raise conform spell score rank)),
    (map { "harness/$_" } qw(util process target assemble compile context store project corpus generate verify run patch)),
    (map { "harness/$_" } qw(cli analysis view report commands)), 'harness');
my %level = map { $layers[$_] => $_ } 0 .. $#layers;

sub layer_of {
    my ($path) = @_;
    return $path =~ m{^(\w+/\w+)/} ? $1 : $path =~ s{/.*}{}r;
}

my (@files, @upward, @private, $pairs);
find({ wanted => sub { push @files, substr $_, length "$ROOT/" if /\.(?:[ch]|def)$/ }, no_chdir => 1 },
    map { "$ROOT/$_" } qw(base core harness));
is_deeply([ grep { !exists $level{ layer_of($_) } } @files ], [], 'every folder has its place in the order');
for my $file (sort @files) {
    for my $name (read_file("$ROOT/$file") =~ /^#include "(.+)"/mg) {
        my ($header) = grep { -f "$ROOT/$_" } ($file =~ /^harness/ ? () : "core/$name"), "harness/$name", "core/$name", $name;
        next if !$header;    # generated
        push @upward,  "$file: $name" if $level{ layer_of($header) } > $level{ layer_of($file) };
        push @private, "$file: $name" if $file =~ /^harness/ && $header =~ m{^core/\w+/};
        $pairs .= join(' ', map { s/\.\w+$//r } $file, $header) . "\n";
    }
}
is_deeply(\@upward,  [], 'no folder includes from a higher one');
is_deeply(\@private, [], 'the harness uses the core as any other program does');

# A source and its header count as one file. tsort names the files of each circle.
my $input = write_file('pairs', $pairs);
is(scalar qx(tsort $input 2>&1 >/dev/null), '', 'no files include each other in a circle');

done_testing;
