# Copies of the project in t/project, and the steps of working on one.
package SmallProject;

use strict;
use warnings;

use Exporter qw(import);
use Liftbench;

our @EXPORT = qw(in_folder copy_project edit build_project measure todo_of);

delete @ENV{qw(MAKEFLAGS MAKELEVEL)};

# Runs a line of sh there, and returns its output.
sub in_folder {
    my ($folder, $command) = @_;
    my $result = capture('sh', '-c', qq{cd "\$1" && $command}, 'sh', $folder);
    die "$command: $result->{err}" if $result->{status};
    return $result->{out};
}

sub copy_project {
    my ($folder) = @_;
    capture('cp', '-R', "$ROOT/t/project", $folder);
    return $folder;
}

# The change works on $_.
sub edit {
    my ($path, $change) = @_;
    local $_ = read_file($path);
    $change->() or die "nothing to change in $path";
    return write_file($path, $_);
}

# Leaves the commands in build.log, and returns the program's bytes in hexadecimal.
sub build_project {
    my ($folder, $variables) = @_;
    $variables //= '';
    in_folder($folder, "make -sB $variables && make -nB $variables >build.log");
    return unpack 'H*', read_file("$folder/build/game.bin");
}

# Imports with these arguments, and runs what is left to do. Returns the run's folder.
sub measure {
    my ($name, $arguments, @run_options) = @_;
    for my $command ([ 'import', 'game', @$arguments, '--force', '--out', "$name-corpus" ],
        [ qw(run --todo --budget 4 --force --corpus), "$name-corpus", '--out', "$name-run", @run_options ])
    {
        my $result = liftbench(@$command);
        die "@$command: $result->{err}" if $result->{status};
    }
    return "$name-run";
}

sub todo_of {
    return join ' ', map { $_->{symbol} } grep { $_->{todo} eq 'yes' } read_table($_[0], 'rows');
}

1;
