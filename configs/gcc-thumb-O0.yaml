name: gcc-thumb-O0
extends: gcc-thumb
default: false
flags: >-
  -O0 -mthumb -mcpu=arm7tdmi -mfloat-abi=soft
  -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables
  -ffunction-sections -fdata-sections
behaviours:
  builtin-va-list: true
  locals-in-frame: true
  statements-share-nothing: true
  never-combines: true
  keeps-operand-order: true
  objects-descend: true
  repeats-reads: true
  never-guards-loops: true
  never-schedules: true
  keeps-expressions: true
  blocks-in-source-order: true
  switch-arms-in-layout-order: true
  keeps-tails: true
  dispatch-rereads: true
  keeps-if-chains: true
  # What only GCC's optimiser does.
  trusts-array-bounds: false
  duplicates-tails: false
  reuses-memory: false
  aliases-by-type: false
  masks-become-shifts: false
  merges-stores: false
