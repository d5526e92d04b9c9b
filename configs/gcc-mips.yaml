name: gcc-mips
known-as: {program: 'mips-linux-gnu-gcc(-\d+)?$', m2c: mips-gcc-c, permuter: gcc}
isa: mips
compiler: >-
  mips-linux-gnu-gcc {{flags}} -c {{inputPath}} -o {{outputPath}}
# From -fno-inline on, the flags keep a function's code independent of its neighbours in the file.
flags: >-
  -O2 -march=mips2 -mabi=32 -mfp32 -mno-abicalls -G0 -EB -mno-check-zero-division
  -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables
  -ffunction-sections -fdata-sections -fno-section-anchors
  -fno-inline -fno-partial-inlining -fno-toplevel-reorder -fno-reorder-functions
  -fno-reorder-blocks-and-partition -fno-ipa-icf -fno-ipa-ra -fno-ipa-pure-const -fno-ipa-modref
  -fno-ipa-reference -fno-ipa-reference-addressable -fno-ipa-cp -fno-ipa-sra -fno-ipa-vrp -fno-ipa-bit-cp
  -fno-ipa-profile
assembler: mips-linux-gnu-as -march=mips2 -mabi=32 -EB {{inputPath}} -o {{outputPath}}
context-preprocessor: mips-linux-gnu-gcc {{flags}} -E
strict-flags: -Werror
tools: [mips-linux-gnu-gcc, mips-linux-gnu-as, $(mips-linux-gnu-gcc -print-prog-name=cc1)]
# After a function that stores to a volatile within its epilogue, GCC fills no delay slot by speculation in
# the rest of the file.
builtins: [volatile]
hint: install gcc-mips-linux-gnu, or run `make deps`
behaviours:
  builtin-va-list: true
  builds-result-in-place: true
  anonymous-members: true
  merges-ranges: true
  late-floats-in-words: true
  copies-by-loop: true
  copies-in-write-order: true
  loop-init-coalescing: true
  trusts-array-bounds: true
  duplicates-tails: true
  aliases-by-type: true
  trusts-no-overflow: true
  reuses-memory: true
  switch-bound-cases: true
  switch-dispatch-hoist: true
  masks-become-shifts: true
  merges-stores: true
  has-min-max: true
  objects-descend: true
  early-returns-unlikely: true
