# With a symbol map, the C says what the source said.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Mapped;
use Test::More;

my $game = "$ROOT/t/maps/game.c";
my %fragments;
my $text = read_file($game);
while ($text =~ m{((?:^/\* .* \*/\n)+)\w[^(\n]*?(\w+)\(}mg) {
    my ($comments, $name) = ($1, $2);
    $fragments{$name} = [ $comments =~ m{^/\* (.*) \*/$}mg ];
}

for my $isa (available_isas()) {
    my $rows = mapped_rows($isa, $game, "$ROOT/t/maps/headers.c");
    is_deeply([ sort keys %$rows ], [ sort keys %fragments ], "$isa: every function has fragments");
    for my $name (sort keys %fragments) {
        my $source = $rows->{$name}{source};
        my @missing = grep { my $pattern = quotemeta($_) =~ s/\b[A-Z]\b/\\w+/gr; $source !~ $pattern } @{ $fragments{$name} };
        my ($body) = $source =~ /\n(.*\n\{\n(?s:.*))/;
        ok(!@missing && $body !~ /\*\)/ && $rows->{$name}{verified} eq 'same', "$isa: $name")
          or diag("lacks '@missing'; $rows->{$name}{verified} $rows->{$name}{reason}\n", $body // '');
    }
}

my @lift = qw(lift thumb.o --target gcc-thumb --map thumb-map.o --mode primary --name);
my $why  = liftbench(@lift, 'DrawOne', '--why')->{out};
like($why, qr/gSprites: used by DrawOne; its type comes from the symbol map/, '--why: a global');
like($why, qr/struct Point: needed by struct Sprite; its layout comes from the symbol map/, 'a struct inside another');
unlike($why, qr/struct Save/, 'and nothing that the function does not reach');
like(liftbench(@lift, 'Tell', '--why')->{out}, qr/Hidden: called or named by Tell; its type comes from its uses/,
    'a callee that the map lacks');

my $polled = liftbench(@lift, 'Poll')->{out};
is(scalar(() = $polled =~ /->status/g), 1, 'a volatile read through a pointer is made once');
unlike($polled, qr/(if|\?).*->status/s, 'and ahead of the test, as in the code');

done_testing;
