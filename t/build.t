# The build: what `make deps` installs, and what the library exports.
use strict;
use warnings;

use File::Basename qw(dirname);
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

my @exported = capture('nm', '-g', '--defined-only', dirname($PROGRAM) . '/libliftbench.a')->{out} =~ /^\w+ \w (\S+)$/mg;
ok(scalar(grep { $_ eq 'lb_search_start' } @exported), 'the library has its functions');
is_deeply([ grep { !/^lb_/ } @exported ], [], 'and exports no other name');

sub stand_in { chmod 0755, write_file("bin/$_[0]", "#!/bin/sh\n$_[1]\n") }

stand_in('id', 'echo 0');
for my $tool (qw(sed xargs grep env echo)) {
    symlink((grep {-x} map {"$_/$tool"} split /:/, $ENV{PATH})[0], "bin/$tool");
}
local $ENV{PATH} = "$SCRATCH/bin";
my @install = ("$ROOT/scripts/install-packages", write_file('list.txt', "# A note\npresent\n\nabsent\n"));
like(capture(@install)->{out}, qr/no apt.*\n  present\n  absent\n\z/, 'without apt, the packages are listed');

stand_in('apt-get',    'echo "apt-get $*"');
stand_in('dpkg-query', 'case $* in *present) echo installed ;; *) exit 1 ;; esac');
is(capture(@install)->{out}, "apt-get update\napt-get install -y --no-install-recommends absent\n", 'only what is missing');
stand_in('dpkg-query', 'echo installed');
unlike(capture(@install)->{out}, qr/apt-get/, 'and nothing when nothing is');

done_testing;
