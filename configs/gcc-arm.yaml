name: gcc-arm
extends: gcc-thumb
default: false
# In ARM mode GCC makes a tail call only to a function of the same file, so those would depend on the neighbours too.
flags: >-
  -O2 -marm -mcpu=arm7tdmi -mfloat-abi=soft
  -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables
  -ffunction-sections -fdata-sections -fno-section-anchors
  -fno-inline -fno-partial-inlining -fno-toplevel-reorder -fno-reorder-functions
  -fno-reorder-blocks-and-partition -fno-ipa-icf -fno-ipa-ra -fno-ipa-pure-const -fno-ipa-modref
  -fno-ipa-reference -fno-ipa-reference-addressable -fno-ipa-cp -fno-ipa-sra -fno-ipa-vrp -fno-ipa-bit-cp
  -fno-ipa-profile -fno-optimize-sibling-calls
assembler: arm-none-eabi-as -mcpu=arm7tdmi {{inputPath}} -o {{outputPath}}
behaviours:
  arm-mode: true
  epilogue-shows-void: false
