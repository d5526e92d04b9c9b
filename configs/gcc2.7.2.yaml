name: gcc2.7.2
known-as: {program: '(?i)^(?!.*kmc).*2\.7\.2.*/gcc$', m2c: mips-gcc-c, permuter: gcc}
isa: mips
default: false
# The driver finds its other programs beside itself. The assembler reads VR4300MUL, which is named here to
# make it part of the compiler's identity.
compiler: >-
  VR4300MUL="$VR4300MUL" COMPILER_PATH="$(dirname {{program}})" {{program}} {{flags}} -c {{inputPath}} -o {{outputPath}}
program: $GCC272
flags: -O1 -mips3 -mgp32 -mfp32 -G0 -nostdinc -Wa,--vr4300mul-off
assembler: mips-linux-gnu-as -march=mips3 -mabi=32 -EB {{inputPath}} -o {{outputPath}}
context-preprocessor: cpp -undef -nostdinc -D__GNUC__=2 -D__GNUC_MINOR__=7 -Dmips -D_LANGUAGE_C -D_MIPS_SZINT=32 -D_MIPS_SZLONG=32
tools: [$(dirname "$GCC272")/cpp, $(dirname "$GCC272")/cc1, $(dirname "$GCC272")/as]
hint: build decompals' mips-gcc-2.7.2 and mips-binutils-2.6, and set GCC272 to gcc with cpp, cc1 and as beside it
builtins: [abs, labs, fabs, fabsf, fabsl, alloca, ffs, exit, _exit, abort, memcpy, memcmp, strcmp, strcpy, strlen,
           sqrt, sqrtf, sqrtl, sin, sinf, sinl, cos, cosf, cosl]
behaviours:
  keeps-expressions: true
  keeps-loop-tests: true
  copies-result-variable: true
  folds-paired-tests: true
  calls-first: true
  blocks-in-source-order: true
  keeps-if-chains: true
  rotates-to-last-break: true
  copies-by-loop: true
  copies-in-write-order: true
  loop-init-coalescing: true
  reads-stay-where-written: true
  values-live-across-loop: true
  switch-arms-in-layout-order: true
  switch-bound-cases: true
  switch-dispatch-hoist: true
  spill-slots-ascend: true
  shortens-operations: true
  merges-ranges: true
  extends-results: true
  extends-parameters: true
  swaps-final-returns: true
  checks-roots: true
  stores-float-zero-as-word: true
  masks-unsigned: true
  homes-last-named: true
  keeps-unused-arrays: true
  tests-zero-for-below-one: true
  shares-across-joins: true
  members-miss-scalars: true
  keeps-const-reads: true
