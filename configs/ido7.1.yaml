name: ido7.1
known-as: {program: '7\.1.*/cc$', contents: IDO 7.1, m2c: mips-ido-c, permuter: ido, decomp.me: ido7.1}
isa: mips
compiler: >-
  {{program}} {{flags}} -c {{inputPath}} -o {{outputPath}}
program: $IDO71
flags: -O2 -mips2 -G0 -non_shared -Wab,-r4300_mul -Xcpluscomm -w
assembler: mips-linux-gnu-as -march=mips2 -mabi=32 -EB {{inputPath}} -o {{outputPath}}
context-preprocessor: cpp -undef -nostdinc -D__sgi -Dmips -D_LANGUAGE_C -D_MIPS_SZINT=32 -D_MIPS_SZLONG=32
layout-flags: -funsigned-char --ignores-anonymous-members
hint: build IDO 7.1 with decompals' ido-static-recomp, and set IDO71 to its cc program
behaviours:
  reserves-slots: true
  schedules-by-line: true
  shares-reads: true
  unrolls-loops: true
  unrolls-to-bound: true
  shares-across-joins: true
  homes-parameters: true
  lacks-gnu-extensions: true
  extends-parameters: true
  homes-struct-arguments: true
  rounds-unsigned-twice: true
  blocks-in-source-order: true
  keeps-if-chains: true
  rotates-to-last-break: true
  copies-by-loop: true
  copies-in-order: true
  copies-in-write-order: true
  loop-init-coalescing: true
  switch-arms-in-layout-order: true
  objects-descend: true
  expression-registers: true
  keeps-tails: true
  mixes-tables: true
  loads-declared-sign: true
  masks-compared-remainders: true
  moves-integer-zero: true
  calls-first: true
  inverts-float-divisors: true
  tests-bits-by-sign: true
  narrows-cast-reads: true
  copies-bare-return: true
  keeps-else-jumps: true
