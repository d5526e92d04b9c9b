# What every test script shares. Loading it moves the script into a scratch folder that goes away at
# the end, under a fixed locale and time zone.
#
#   use FindBin;
#   use lib "$FindBin::Bin/lib";
#   use Liftbench;
package Liftbench;

use strict;
use warnings;

use Cwd qw(abs_path);
use Exporter qw(import);
use File::Basename qw(dirname);
use File::Path qw(make_path);
use File::Temp qw(tempdir);
use POSIX ();
use Test::More;

our @EXPORT = qw($ROOT $PROGRAM $SCRATCH capture liftbench succeeds refuses read_file write_file
  parse_csv read_table read_settings have_tool);

our $ROOT    = abs_path(dirname(__FILE__) . '/../..');
our $PROGRAM = abs_path($ENV{LIFTBENCH} // "$ROOT/build/liftbench");
our $SCRATCH = abs_path(tempdir('liftbench-test-XXXXXX', TMPDIR => 1, CLEANUP => 1));

make_path("$SCRATCH/tmp");
@ENV{qw(LC_ALL TZ TMPDIR XDG_CACHE_HOME)} = ('C', 'UTC', "$SCRATCH/tmp", "$SCRATCH/cache-home");
delete $ENV{NO_COLOR};
chdir $SCRATCH or die "$SCRATCH: $!";
END { chdir '/' }

sub read_file {
    my ($path) = @_;
    open my $file, '<:raw', $path or die "$path: $!";
    local $/;
    return scalar(<$file>) // '';
}

# Makes the parent folders, and returns the path.
sub write_file {
    my ($path, $bytes) = @_;
    make_path(dirname($path));
    open my $file, '>:raw', $path or die "$path: $!";
    print {$file} $bytes;
    close $file or die "$path: $!";
    return $path;
}

# Runs a command with no shell. Returns {status, out, err}; a signal gives 128 plus its number.
sub capture {
    my @command = @_;
    my ($out, $err) = map {"$SCRATCH/.$_-$$"} qw(out err);
    my $child = fork // die "fork: $!";
    if (!$child) {
        open(STDIN, '<', '/dev/null') && open(STDOUT, '>', $out) && open(STDERR, '>', $err)
          && exec { $command[0] } @command;
        POSIX::_exit(127);
    }
    waitpid $child, 0;
    return { status => $? & 127 ? 128 + ($? & 127) : $? >> 8, out => read_file($out), err => read_file($err) };
}

sub liftbench { return capture($PROGRAM, @_) }

# One test: the program exits 0. Returns its standard output.
sub succeeds {
    my @arguments = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my $result = liftbench(@arguments);
    is($result->{status}, 0, "liftbench @arguments") or diag $result->{err};
    return $result->{out};
}

# One test: the program exits 2 with a message that matches.
sub refuses {
    my ($arguments, $message, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my $result = liftbench(@$arguments);
    return ok($result->{status} == 2 && $result->{err} =~ $message, $name // "refuses @$arguments")
      || diag "status $result->{status}, expected $message in: $result->{err}";
}

sub have_tool {
    my ($tool) = @_;
    return scalar grep { -x "$_/$tool" } split /:/, $ENV{PATH};
}

# CSV text as a list of hashes, keyed by the header line.
sub parse_csv {
    my ($text) = @_;
    my (@lines, @fields);
    while ($text =~ /\G(?=.)(?:"((?:[^"]++|"")*+)"|([^,\r\n]*))(,|\r?\n|\z)/gs) {
        my ($quoted, $bare, $end) = ($1, $2, $3);
        push @fields, $bare // $quoted =~ s/""/"/gr;
        push @lines, [ splice @fields ] if $end ne ',';
    }
    my $header = shift @lines;
    return map { my %line; @line{@$header} = @$_; \%line } @lines;
}

# A run's table, such as 'rows', as a list of hashes.
sub read_table {
    my ($run, $table) = @_;
    my $result = capture('zstd', '-dc', "$run/$table.csv.zst");
    die $result->{err} if $result->{status};
    return parse_csv($result->{out});
}

sub read_settings {
    my ($run) = @_;
    return { map { $_->{key} => $_->{value} } parse_csv(read_file("$run/run.csv")) };
}

1;
