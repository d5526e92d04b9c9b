# One function at a time: lift and score.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

build_object('add.o', "int Add(int a, int b) { return a + b; }\nextern int gCount;\nint Count(void) { return gCount; }\n");
my @thumb = qw(--target gcc-thumb);

my $source = succeeds(qw(lift add.o --name Add), @thumb);
is(succeeds('score', 'add.o', build_object('again.o', $source), 'Add') =~ s/\n.*//sr, '0/2', 'the C compiles to the same code');
my $scored = liftbench('score', 'add.o', build_object('sub.o', "int Add(int a, int b) { return a - b; }\n"), 'Add');
is_deeply([ $scored->{status}, $scored->{out} =~ /\A(.*)/ ], [ 1, '1/2' ], 'score of other code');
refuses([qw(score add.o sub.o Count)], qr/sub\.o has no function named 'Count'/);
refuses([ qw(lift add.o --name Cuont), @thumb ], qr/did you mean 'Count'/);
refuses([qw(lift add.o --name Add --target gcc-mips)], qr/is thumb.*is mips/);

my $why = succeeds(qw(lift add.o --name Count --why), @thumb);
like($why, qr{/\* Why.*gCount.*\*/}s, '--why');
ok(build_object('why.o', $why), 'leaves the C whole');
like(succeeds(qw(lift add.o --name Add --dump ssa), @thumb), qr/\badd\b/, '--dump');
refuses([ qw(lift add.o --name Add --dump sas), @thumb ], qr/did you mean 'ssa'/);

write_file('project/asm/macros.inc', ".macro thumb_func_start name\n.thumb_func\n.type \\name, %function\n.endm\n");
my %assembly = (
    unified   => "\tthumb_func_start Add\nAdd: @ 0x08000000\n\tadds r0, r0, r1\n\tbx lr\n\tthumb_func_end Add\n",
    divided   => "\tthumb_func_start Add\nAdd:\n\tadd r0, r0, r1\n\tbx lr\n",
    including => "\t.include \"asm/macros.inc\"\n\t.syntax unified\n\tthumb_func_start Add\nAdd:\n\tadds r0, r0, r1\n\tbx lr\n",
    label     => "\xef\xbb\xbfAdd:\r\n\tadds r0, r0, r1\r\n\tbx lr",
    body      => "\tadds r0, r0, r1\n_08000002:\n\tbx lr\n",
);
is(succeeds('lift', write_file("project/asm/it's \"$_\".s", $assembly{$_}), qw(--name Add), @thumb), $source, "assembly: $_")
  for sort keys %assembly;
refuses([ 'lift', write_file('bad.s', "Add:\n\tbx lr\n\tfrob r0\n"), qw(--name Add), @thumb ], qr/bad\.s:3: .*frob/);

my $near = liftbench('lift', write_file('near.s', "Add:\n\tadds r2, r0, r1\n\tmovs r0, r2\n\tbx lr\n"), qw(--name Add), @thumb);
is_deeply([ $near->{status}, $near->{out} ], [ 1, $source ], 'a nonmatch prints its C and exits 1');
my $declined = liftbench('lift', write_file('arm.s', "arm_func_start Add\nAdd:\n\tbx lr\n"), qw(--name Add), @thumb);
is_deeply([ $declined->{status}, $declined->{out} ], [ 1, '' ], 'a decline prints none');
like($declined->{err}, qr/declined: .*ARM/, 'and says why');

chmod 0755, write_file('project/tools/cc', qq{#!/bin/sh\n: >used\nexec $GCC -c "\$1" -o "\$2"\n});
write_file('project/decomp.yaml', <<'END');
platform: gba
tools:
  liftbench: {target: gcc-thumb}
  another_tool:
    anything: [else]
    compiler: |
      # It's run from the project's root.
      OUT="$(dirname "{{outputPath}}")/$(basename '{{outputPath}}')"
      ./tools/cc "{{inputPath}}" "$OUT"
END
mkdir local $ENV{TMPDIR} = "$SCRATCH/a 'b' \$c";
is(succeeds('lift', write_file('project/asm/add.s', $assembly{unified}), qw(--name Add)), $source, 'the nearest decomp.yaml');
ok(unlink('project/used'), 'gives the compiler command');
succeeds(qw(lift add.o --name Add --config project/decomp.yaml));
write_file('merged.yaml', "shared: &shared\n  liftbench:\n    target: gcc-thumb\nplatform: n64\ntools:\n  <<: *shared\n");
is(succeeds(qw(lift add.o --name Add --config merged.yaml)), $source, 'a merge key brings in the target');
ok(-e 'project/used', 'and so does --config');

done_testing;
