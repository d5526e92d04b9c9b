# Runs over C that is compiled for a bundled target, with a symbol map made from its headers.
package Mapped;

use strict;
use warnings;

use CrossCompile;
use Exporter qw(import);
use Liftbench;
use Running;

our @EXPORT = qw(mapped_rows);

# The primary of each function in the source, by name: its row, with the C as 'source'.
sub mapped_rows {
    my ($isa, $source, $headers, $target) = @_;
    $target //= "gcc-$isa";
    my $name = $target =~ s/\W/_/gr;
    cross_compile($isa, $source, "$isa.o", qw(-O2 -fno-wrapv -fstrict-aliasing));
    cross_compile($isa, $headers, "$isa-map.o", '-g');
    succeeds('import', $name, "$isa.o", '--target', $target, '--map', "$isa-map.o", '--out', "corpus/$name");
    succeeds(qw(run --mode primary --verify --corpus), "corpus/$name", '--out', "run-$name");
    my $rows    = rows_of("run-$name");
    my %sources = map { $_->{row} => $_->{source} } read_table("run-$name", 'sources');
    $_->{source} = $sources{ $_->{row} } // '' for values %$rows;
    return $rows;
}

1;
