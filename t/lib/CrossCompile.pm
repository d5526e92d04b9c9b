# Debian's cross compilers, for tests that need objects of their own making.
package CrossCompile;

use strict;
use warnings;

use Exporter qw(import);
use Liftbench;

our @EXPORT = qw(available_isas cross_compile verify_objects);

my %COMPILERS = (
    thumb => [qw(arm-linux-gnueabi-gcc -mthumb -mcpu=arm7tdmi -mfloat-abi=soft)],
    arm   => [qw(arm-linux-gnueabi-gcc -marm -mcpu=arm7tdmi -mfloat-abi=soft)],
    mips  => [qw(mips-linux-gnu-gcc -march=mips2 -mabi=32 -mfp32 -mno-abicalls -G0 -EB -mno-check-zero-division)],
    ppc   => [qw(powerpc-linux-gnu-gcc -mcpu=750 -msdata=none -G0)],
);

# Each function keeps to the calling convention, and overflow and aliasing mean the same at any -O.
my @FLAGS = qw(-w -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables
  -ffunction-sections -fdata-sections -fno-section-anchors -fno-inline -fno-partial-inlining -fno-ipa-icf
  -fno-ipa-ra -fno-ipa-pure-const -fno-ipa-modref -fno-ipa-reference -fno-ipa-reference-addressable -fno-ipa-cp
  -fno-ipa-sra -fno-ipa-vrp -fno-ipa-bit-cp -fwrapv -fno-strict-aliasing -ffp-contract=off);

sub available_isas {
    return grep { have_tool($COMPILERS{$_}[0]) } qw(thumb mips ppc);
}

# Returns the object's path.
sub cross_compile {
    my ($isa, $source, $object, @flags) = @_;
    my $result = capture(@{ $COMPILERS{$isa} }, @FLAGS, @flags, '-c', $source, '-o', $object);
    die $result->{err} if $result->{status};
    return $object;
}

# Returns each function's verdict, with its reason. The reference's DWARF gives the prototypes.
sub verify_objects {
    my ($reference, $candidate) = @_;
    my $result = liftbench('verify', $reference, $candidate, '--map', $reference);
    die $result->{err} if $result->{status} > 1 || $result->{err};
    return { $result->{out} =~ /^(\w+): (.*)$/mg };
}

1;
