name: gcc-thumb
known-as: {program: 'arm-linux-gnueabi-gcc(-\d+)?$', m2c: gba, permuter: gcc}
isa: thumb
compiler: >-
  arm-linux-gnueabi-gcc {{flags}} -c {{inputPath}} -o {{outputPath}}
# From -fno-inline on, the flags keep a function's code independent of its neighbours in the file.
flags: >-
  -O2 -mthumb -mcpu=arm7tdmi -mfloat-abi=soft
  -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables
  -ffunction-sections -fdata-sections -fno-section-anchors
  -fno-inline -fno-partial-inlining -fno-toplevel-reorder -fno-reorder-functions
  -fno-reorder-blocks-and-partition -fno-ipa-icf -fno-ipa-ra -fno-ipa-pure-const -fno-ipa-modref
  -fno-ipa-reference -fno-ipa-reference-addressable -fno-ipa-cp -fno-ipa-sra -fno-ipa-vrp -fno-ipa-bit-cp
  -fno-ipa-profile
assembler: arm-none-eabi-as -mcpu=arm7tdmi -mthumb {{inputPath}} -o {{outputPath}}
context-preprocessor: arm-linux-gnueabi-gcc {{flags}} -E
strict-flags: -Werror
tools: [arm-linux-gnueabi-gcc, arm-linux-gnueabi-as, $(arm-linux-gnueabi-gcc -print-prog-name=cc1)]
hint: install gcc-arm-linux-gnueabi, or run `make deps`
behaviours:
  builtin-va-list: true
  builds-result-in-place: true
  wraps-va-list: true
  anonymous-members: true
  merges-ranges: true
  epilogue-shows-void: true
  trusts-array-bounds: true
  duplicates-tails: true
  aliases-by-type: true
  trusts-no-overflow: true
  reuses-memory: true
  copies-in-write-order: true
  loop-init-coalescing: true
  switch-bound-cases: true
  switch-dispatch-hoist: true
  soft-float: true
  copies-by-call: true
  masks-become-shifts: true
  merges-stores: true
  has-min-max: true
