name: agbcc
known-as: {program: '(^|/)agbcc(\.exe)?$', m2c: gba, permuter: gcc, decomp.me: agbcc}
isa: thumb
# agbcc is a bare cc1. Projects pad the end of a file's code with zeros, so the assembler gets the same.
compiler:
  - "{{program}} {{flags}} {{inputPath}} -o {{outputPath}}"
  - |
    printf '.text\n\t.align\t2, 0\n' >> {{inputPath}} &&
    exec arm-none-eabi-as -mcpu=arm7tdmi -mthumb-interwork {{inputPath}} -o {{outputPath}}
program: $AGBCC
flags: -mthumb-interwork -O2 -fhex-asm
# agbcc numbers the registers that its partial redundancy pass makes in hash order, and an address hashes
# by its pool label, which counts on through the file. So where the pass makes several and one holds an
# address, the code can depend on what comes before. The pass's dump tells which functions those are.
batch-flags: -dG
batch-check: |
  [ ! -f {{inputPath}}.gcse ] || awk '
    /^;; Function/ { name = $3; made = addresses = 0; split("", seen); split("", is_address) }
    /^Expression hash table/, /^PRE/ { if (/^Index/) entry = $2; else if (/_ref/) is_address[entry] = 1 }
    /^PRE: redundant/ && !seen[$6 + 0]++ { addresses += is_address[$6 + 0]; if (++made > 1 && addresses) print name }
  ' {{inputPath}}.gcse
preprocessor: cpp -undef -nostdinc -P {{inputPath}} -o {{outputPath}}
assembler: arm-none-eabi-as -mcpu=arm7tdmi -mthumb-interwork -mthumb {{inputPath}} -o {{outputPath}}
# Its install.sh puts the C library's headers beside its folder. Where it was built they lie in two others.
context-preprocessor: >-
  home=$(dirname {{program}}); exec cpp -undef -nostdinc -D__arm__
  -idirafter "$home/../include" -idirafter "$home/ginclude" -idirafter "$home/libc/include"
layout-flags: -mabi=apcs-gnu --ignores-pragma-pack --ignores-anonymous-members
strict-flags: -Wimplicit -Wparentheses -Werror
tools: [arm-none-eabi-as]
hint: build pret's agbcc, set AGBCC to the agbcc program, and install binutils-arm-none-eabi
# The library functions that agbcc expands or treats apart when it sees their names.
builtins: [abs, labs, fabs, fabsf, fabsl, alloca, ffs, exit, _exit, abort, memcpy, memcmp, memset, strcmp, strcpy, strlen,
           sqrt, sqrtf, sqrtl, sin, sinf, sinl, cos, cosf, cosl]
behaviours:
  long-sizes: true
  merges-ranges: true
  epilogue-shows-void: true
  objects-ascend: true
  spills-above-objects: true
  addresses-stay-inside: true
  packs-pairs: true
  extends-parameters: true
  extends-results: true
  scratch-ascends: true
  never-schedules: true
  keeps-expressions: true
  keeps-address-sums: true
  keeps-loop-tests: true
  reverses-fills: true
  dear-arguments-first: true
  folds-within-blocks: true
  copies-result-variable: true
  wide-bitfield-masks: true
  destination-first: true
  copies-pairs-whole: true
  tests-flag-by-sign: true
  narrow-updates-right-first: true
  folds-paired-tests: true
  members-differ-from-elements: true
  calls-first: true
  blocks-in-source-order: true
  keeps-if-chains: true
  rotates-to-last-break: true
  narrow-locals-unsigned: true
  copies-in-write-order: true
  loop-init-coalescing: true
  reads-stay-where-written: true
  constants-live-across-call: true
  values-live-across-loop: true
  load-pairs-in-evaluation-order: true
  switch-arms-in-layout-order: true
  switch-bound-cases: true
  switch-dispatch-hoist: true
  spill-slots-ascend: true
  hoists-single-set-arm: true
  shortens-operations: true
  swaps-final-returns: true
  moves-constant-terms: true
  shares-across-joins: true
  narrow-sums-backwards: true
  copies-stored-halfwords: true
  soft-float: true
  double-high-word-first: true
  word-sized-structs: true
  aligns-to-words: true
  bitfields-cross-units: true
  small-structs-in-registers: true
  converts-to-field-type: true
  reads-volatile-members: true
  copies-by-call: true
  aliases-by-width: true
  members-miss-scalars: true
  keeps-const-reads: true
