# Calls generated functions from t/generated/driver.c.
package Generated;
use strict;
use warnings;

use Exporter 'import';
use File::Basename qw(dirname);
use File::Spec;

our @EXPORT = qw(generated_heads generated_preamble generated_call generated_driver);

my $driver = File::Spec->rel2abs(dirname(__FILE__) . '/../generated/driver.c');

# Pointers of one type overlap.
my %pool = (s32 => 'gTotals', u32 => 'gMasks', u8 => 'gStates', s16 => 'gSpeeds', u16 => 'gTimers', s8 => 'gTilts');

sub generated_heads    { return $_[0] =~ /^(\w.* gen_\d+_\d+\(.*\))$/mg }
sub generated_preamble { return ($_[0] =~ /\A(.*?gHandler.*?\n)/s)[0] }
sub generated_driver   { return $driver }

# The ending of the driver's draw and note functions for a type.
sub family {
    my ($type) = @_;
    return $type =~ /^struct (\w+)/ ? "_$1" : $type =~ /^[su]64/ ? '_wide' : $type =~ /^f/ ? '_real' : '';
}

sub argument {
    my ($parameter) = @_;
    return '&gRecords[draw() & 1]' if $parameter =~ /^struct Record/;
    return 'gPorts'                if $parameter =~ /^volatile/;
    return $parameter =~ /^(\w+) \*/ ? $pool{$1} : 'draw' . family($parameter) . '()';
}

# A block that draws the arguments in order, calls the function and notes what it left.
sub generated_call {
    my ($type, $name, $list) = $_[0] =~ /^(.*) (\w+)\((.*)\)/;
    my @parameters = split /, /, $list;
    my $call = "$name(" . join(', ', map {/(\w+)$/} @parameters) . ')';
    $call = 'note' . family($type) . "($call)" if $type ne 'void';
    return '{ ' . join('', map { "$_ = " . argument($_) . '; ' } @parameters) . "stir(); $call; settle(); }\n";
}

1;
