name: agbcc-O0
extends: agbcc
default: false
flags: -mthumb-interwork -O0 -fhex-asm
behaviours:
  shares-across-joins: false
  narrow-sums-backwards: false
  copies-stored-halfwords: false
  locals-in-frame: true
  statements-share-nothing: true
  never-combines: true
  keeps-operand-order: true
  repeats-reads: true
  keeps-jumps: true
  never-guards-loops: true
  masks-member-stores: true
  steps-take-address: true
  masks-become-shifts: true
  copies-to-convert: true
  copies-before-scaling: true
  adds-pointer-steps: true
  holds-idle-reads: true
  copies-first-argument: true
  # What only agbcc's optimiser does.
  extends-parameters: false
  narrow-locals-unsigned: false
  reverses-fills: false
  rotates-to-last-break: false
  constants-live-across-call: false
  hoists-single-set-arm: false
  swaps-final-returns: false
  aliases-by-width: false
  reads-volatile-members: false
