# However the compiler stored its DWARF, the map gives the same C.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my $source = <<'END';
typedef struct { char tag; int weight; } Item;
enum Mood { CALM, ANGRY };
struct Player { int health; Item held; enum Mood mood; struct Player *next; };
struct Player gPlayer;
int Weight(void) { return gPlayer.next->held.weight + gPlayer.mood; }
END
my @lift = ('lift', build_object('game.o', $source), qw(--name Weight --target gcc-thumb --mode lift --map));

sub lifted_with { return liftbench(@lift, @_)->{out} }

my $expected = lifted_with(build_object('plain.o', $source, "$GCC -g"));
like($expected, qr/gPlayer\.next->held\.weight/, 'plain DWARF names the fields');

my @formats = ('-gz=zlib', '-gz=zlib-gnu', '-fdebug-types-section', '-gsplit-dwarf', '-gsplit-dwarf -fdebug-types-section');
for my $flags (map { ("-gdwarf-4 $_", "-gdwarf-5 $_") } @formats) {
    is(lifted_with(build_object('built/map.o', $source, "$GCC -g $flags")), $expected, $flags);
    capture(qw(arm-linux-gnueabi-ld -e Weight built/map.o -o map.elf));
    is(lifted_with('map.elf'), $expected, 'and linked');
}

rename 'built', 'moved' or die $!;
is(lifted_with('moved/map.o'), $expected, 'a .dwo that moved with its object');
succeeds(qw(import game game.o --target gcc-thumb --map moved/map.o --out imported));
refuses([ @lift, 'map.elf' ], qr{-gsplit-dwarf, and .*built/map\.dwo.* is missing}, 'a missing .dwo is an error');
is(lifted_with(qw(map.elf --map moved/map.dwo)), $expected, 'unless it is given');
build_object('built/map.o', "$source int gOther;", "$GCC -g -gsplit-dwarf");
refuses([ @lift, 'map.elf' ], qr/from another build/, 'so is a stale one');

unlink 'moved/map.dwo';
succeeds(qw(run --corpus imported --mode lift --out run));
is((read_table('run', 'sources'))[0]{source}, $expected, 'an import keeps the .dwo');

done_testing;
