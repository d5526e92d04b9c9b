# Never run against its compiler.
name: gcc2.7.2
known-as: {program: '(?i)^(?!.*kmc).*2\.7\.2.*/gcc$', m2c: mips-gcc-c, permuter: gcc}
isa: mips
default: false
# The driver finds cc1 and its assembler beside itself.
compiler: >-
  COMPILER_PATH="$(dirname {{program}})" {{program}} {{flags}} -c {{inputPath}} -o {{outputPath}}
program: $GCC272
flags: -O1 -mips3 -mgp32 -mfp32 -G0 -nostdinc
assembler: mips-linux-gnu-as -march=mips3 -mabi=32 -EB {{inputPath}} -o {{outputPath}}
hint: set GCC272 to the gcc program of a GCC 2.7.2 for big-endian MIPS
batch: false
behaviours:
  load-pairs-in-evaluation-order: true
