name: ido7.1-g
extends: ido7.1
default: false
flags: -g -mips2 -G0 -non_shared -Wab,-r4300_mul -Xcpluscomm -w
behaviours:
  locals-in-frame: true
  statements-share-nothing: true
  never-combines: true
  keeps-operand-order: true
  saves-under-locals: true
  repeats-reads: true
  keeps-jumps: true
  jumps-to-epilogue: true
  reuses-within-statement: true
  fills-from-statement: true
  loads-array-address: true
  leaves-keep-parameters: true
  temporaries-take-slots: true
  # What only IDO's optimiser does.
  extends-parameters: false
  reserves-slots: false
  schedules-by-line: false
  shares-reads: false
  unrolls-loops: false
  shares-across-joins: false
  calls-first: false
  tests-bits-by-sign: false
  narrows-cast-reads: false
  copies-bare-return: false
  keeps-else-jumps: false
