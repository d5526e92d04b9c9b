name: gcc-ppc
known-as: {program: 'powerpc-linux-gnu-gcc(-\d+)?$', m2c: ppc-gcc-c, permuter: gcc}
isa: ppc
compiler: >-
  powerpc-linux-gnu-gcc {{flags}} -c {{inputPath}} -o {{outputPath}}
# From -fno-inline on, the flags keep a function's code independent of its neighbours in the file.
flags: >-
  -O2 -mcpu=750 -msdata=none -G0
  -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables
  -ffunction-sections -fdata-sections -fno-section-anchors
  -fno-inline -fno-partial-inlining -fno-toplevel-reorder -fno-reorder-functions
  -fno-reorder-blocks-and-partition -fno-ipa-icf -fno-ipa-ra -fno-ipa-pure-const -fno-ipa-modref
  -fno-ipa-reference -fno-ipa-reference-addressable -fno-ipa-cp -fno-ipa-sra -fno-ipa-vrp -fno-ipa-bit-cp
  -fno-ipa-profile
assembler: powerpc-linux-gnu-as -mregnames -m750cl {{inputPath}} -o {{outputPath}}
context-preprocessor: powerpc-linux-gnu-gcc {{flags}} -E
strict-flags: -Werror
tools: [powerpc-linux-gnu-gcc, powerpc-linux-gnu-as, $(powerpc-linux-gnu-gcc -print-prog-name=cc1)]
hint: install gcc-powerpc-linux-gnu, or run `make deps`
behaviours:
  builtin-va-list: true
  builds-result-in-place: true
  fuses-products: true
  anonymous-members: true
  merges-ranges: true
  no-remainder: true
  unrolls-loops: true
  marks-open-calls: true
  rounds-locals: true
  copies-by-call: true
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
  early-returns-unlikely: true
