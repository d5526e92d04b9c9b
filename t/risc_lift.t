# What the ARM-mode, MIPS and PowerPC lifters make of each sequence in t/lifts. A case is a title, assembly with
# semicolons between instructions, and then the SSA without offsets and homes, or the reason for declining.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

my %ASSEMBLERS = (
    arm => ['.syntax unified; .arm', qw(arm-none-eabi-as -mcpu=arm7tdmi)],
    mips => ['.set noreorder; .set noat', qw(mips-linux-gnu-as -march=mips4 -mabi=32 -EB)],
    ppc => ['', qw(powerpc-linux-gnu-as -mregnames -m750cl -memb)],
);

sub lifted {
    my ($isa, $code, $behaviour) = @_;
    my ($preamble, @assembler) = @{ $ASSEMBLERS{$isa} };
    my ($text, $data) = split /^(?=\.section)/m, $code;
    write_file('f.s', "$preamble\n.text\n.globl f\n.type f, %function\nf:\n$text\n.size f, .-f\n" . ($data // ''));
    my $assembled = capture(@assembler, 'f.s', '-o', 'f.o');
    return $assembled->{err} if $assembled->{status};
    write_file('other.yaml', "name: other\nextends: gcc-$isa\nbehaviours:\n  $behaviour: true\n") if $behaviour;
    my $result = liftbench(qw(lift f.o --name f --budget 1 --no-verify --dump ssa --target), $behaviour ? 'other.yaml' : "gcc-$isa");
    return $result->{err} =~ s/.*declined: /declined: /sr if $result->{out} eq '';
    return $result->{out} =~ s/ (\@[0-9a-f]+|r\d+|stack\d+|big_endian)\b//gr =~ s/^(b\d+) \(/$1(/gmr;
}

for my $isa (sort keys %ASSEMBLERS) {
    for my $case (grep {length} split /^=== /m, read_file("$FindBin::Bin/lifts/$isa.txt")) {
        my ($title, $code, $expected) = $case =~ /\A(.*?)\n(.*?)^---\n(.*?)\s*\z/ms;
        is(lifted($isa, $code, $title =~ /^with ([a-z-]+),/) =~ s/\s+\z//r, $expected, "$isa: $title");
    }
}

done_testing;
