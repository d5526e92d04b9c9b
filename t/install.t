# `make install`, `make uninstall` and `make dist`.
use strict;
use warnings;

use File::Basename qw(dirname);
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

delete @ENV{qw(MAKEFLAGS MAKELEVEL)};

# -o all: other tests are running the program, so it must not be relinked.
sub make { return capture(qw(make -s -o all -C), $ROOT, 'BUILD=' . dirname($PROGRAM), @_) }
sub files_in { return [ sort split /\n/, capture('find', $_[0], qw(! -type d -printf), '%P\n')->{out} ] }

sub output {
    my $result = capture(@_);
    diag $result->{err} if $result->{status};
    return $result->{out};
}

like(make('install', 'PREFIX=~/local')->{err}, qr/PREFIX must be an absolute path/, 'a ~ that no shell expanded');

my $stage = "$SCRATCH/Ann's stage";
my @place = ("DESTDIR=$stage", 'PREFIX=/opt/lb');
is(make('install', @place)->{status}, 0, 'make install');

# As an earlier version would have left it, with a target that is no longer bundled.
my $data = "$stage/opt/lb/share/liftbench";
write_file("$data/configs/$_.yaml", "name: $_\nextends: gcc-thumb\n") for qw(retired mine);
write_file("$data/installed-files", read_file("$data/installed-files") . "share/liftbench/configs/retired.yaml\n");
is(make('install', @place)->{status}, 0, 'again, over an earlier version');
ok(!-e "$data/configs/retired.yaml", 'whose files go');
is(output('find', $stage, qw(-type l -o ! -perm -444)), '', 'nothing is a link, and anyone can read it all');
is_deeply(files_in("$data/corpus"), [ map {"synthetic/$_"} @{ files_in("$ROOT/corpus/synthetic") } ], 'only the bundled corpus');

my $prefix = "$SCRATCH/moved";
rename "$stage/opt/lb", $prefix or die $!;
my $installed = "$prefix/bin/liftbench";
symlink $installed, 'link' or die $!;
like(output(qw(./link list targets)), qr/^mine\s/m, 'moved and linked to, it reads the installed targets');

write_file("$prefix/share/liftbench/corpus/synthetic/added.c", "int Twice(int a) { return a + a; }\n");
output($installed, qw(run --target gcc-thumb --mode primary --only :Twice: --out run));
is_deeply([ map {"$_->{row} $_->{outcome}"} read_table('run', 'rows') ], ['synthetic:Twice:gcc-thumb match'], 'and corpus');
unlink "$prefix/share/liftbench/corpus/synthetic/added.c";
{
    delete local $ENV{M2C};
    like(capture($installed, qw(run --lifter m2c --target gcc-thumb))->{err}, qr/set M2C to/, 'and lifter files');
}

like(read_file("$prefix/share/man/man1/liftbench.1"), qr/\A\.TH LIFTBENCH 1 .*^\.SS merge$/ms, 'the manual page');
like(output('bash', '-c', '. "$0" && complete -p liftbench', "$prefix/share/bash-completion/completions/liftbench"),
    qr/-F \w+ liftbench$/, 'the completion script');

$ENV{PKG_CONFIG_PATH} = join ':', "$prefix/lib/pkgconfig", $ENV{PKG_CONFIG_PATH} // ();
my ($version) = output($installed, '--version') =~ /^liftbench (\S+)/;
is(output(qw(pkg-config --modversion liftbench)), "$version\n", 'pkg-config has the version');
my $sanitize = $ENV{LIFTBENCH_SANITIZED} ? '-fsanitize=address,undefined' : '';
output('sh', '-c', qq{\${CC:-cc} $sanitize -Wall -Werror "\$0" \$(pkg-config --cflags --libs liftbench) -o print_c},
    "$prefix/share/doc/liftbench/examples/print_c.c");
write_file('mix.c', "int Mix(int a, int b) { return (a ^ b) + 3; }\n");
output(qw(arm-linux-gnueabi-gcc -O2 -mthumb -mcpu=arm7tdmi -c mix.c));
like(output('sh', '-c', './print_c < mix.o'), qr/Mix\(.*return \(\w+ \^ \w+\) \+ 3;/s, 'the example builds against the library, and lifts');

rename $prefix, "$stage/opt/lb" or die $!;
is(make('uninstall', @place)->{status}, 0, 'make uninstall');
is_deeply(files_in($stage), ['opt/lb/share/liftbench/configs/mine.yaml'], "leaves the user's own file and no other");
like(make('uninstall', @place)->{err}, qr/is not installed in/, 'and says so where there is nothing to remove');

SKIP: {
    skip 'not a git clone', 2 unless -e "$ROOT/.git";
    is(make('dist', "BUILD=$SCRATCH/dist")->{status}, 0, 'make dist');
    output('tar', '-xzf', "dist/liftbench-$version.tar.gz");
    chomp(my $head = output('git', '-C', $ROOT, qw(rev-parse HEAD)));
    like(output('sh', '-c', "cd liftbench-$version && scripts/commit-header"), qr/BUILD_COMMIT "$head"/, 'the tarball knows its commit');
}

done_testing;
