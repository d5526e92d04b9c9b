# Runs written by hand, so that the reading commands are tested apart from the lifter.
package StoredRun;

use strict;
use warnings;

use Exporter qw(import);
use Liftbench;

our @EXPORT = qw(write_run write_table csv_line matched missed declined);

my @ROW_COLUMNS = qw(row project symbol target outcome score max_score insns candidates variations
  source_hash verified reason verify_reason reference_hash loops gotos bytes unit todo bugs bug_reason work);
my $runs_written = 0;

sub csv_line {
    return join(',', map { ($_ // '') =~ /[",\r\n]|^ | $/ ? '"' . s/"/""/gr . '"' : $_ // '' } @_) . "\n";
}

sub write_table {
    my ($run, $table, $text) = @_;
    my $packed = capture('zstd', '-c', write_file("$SCRATCH/.table.csv", $text));
    die $packed->{err} if $packed->{status};
    return write_file("$run/$table.csv.zst", $packed->{out});
}

# Each gives one row. A bare symbol stands for game:SYMBOL:cc.
sub declined { my ($id, $reason, %rest) = @_; return { row => $id, outcome => 'declined', reason => $reason, %rest } }
sub matched { my ($id, %rest) = @_; return missed($id, 0, outcome => 'match', %rest) }

sub missed {
    my ($id, $score, %rest) = @_;
    return { row => $id, outcome => 'nonmatch', score => $score, max_score => 10, source => "int f;\n", %rest };
}

sub completed {
    my %row = (insns => 10, candidates => 1, %{ $_[0] });
    $row{row} = "game:$row{row}:cc" if $row{row} !~ /:/;
    @row{qw(project symbol target)} = $row{row} =~ /^([^:]*):(.*):([^:]*)$/s;
    $row{source_hash} = unpack 'H*', pack 'N', unpack '%32N*', "$row{source}    " if $row{source};
    return \%row;
}

# Beside its columns a row may have source, and lists of lists: gates, aligned, tried and timings.
sub write_run {
    my ($run, $rows, %settings) = @_;
    my @rows = sort { $a->{row} cmp $b->{row} } map { completed($_) } @$rows;
    my $id   = sprintf '2030-01-01T00:%02d:%02d.000Z-abcdef', $runs_written / 60, $runs_written % 60;
    $runs_written++;
    %settings = (format => 1, complete => 'yes', id => $id, commit => 'c0ffee', dirty => 'no', %settings);
    write_file("$run/run.csv", join '', "key,value\n", map { csv_line($_, $settings{$_}) } sort keys %settings);
    write_table($run, 'rows', join '', csv_line(@ROW_COLUMNS), map { csv_line(@$_{@ROW_COLUMNS}) } @rows);
    $_->{sources} = [ [ $_->{source} ] ] for grep { $_->{source} } @rows;
    for (
        [ sources    => sources => 'source' ],
        [ gates      => gates   => 'table,gate,sites,shadowed' ],
        [ aligned    => aligned => 'kind,reference_offset,reference,candidate_offset,candidate,line' ],
        [ candidates => tried   => 'variations,score,max_score,distance' ],
        [ timings    => timings => 'lift_us' ],
      )
    {
        my ($table, $key, $header) = @$_;
        my $final = $header =~ tr/,//;
        my @lines = map { my $id = $_->{row}; map { csv_line($id, @$_[ 0 .. $final ]) } @{ $_->{$key} // [] } } @rows;
        write_table($run, $table, join '', "row,$header\n", @lines);
    }
    return $run;
}

1;
