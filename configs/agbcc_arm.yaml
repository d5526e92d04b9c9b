name: agbcc_arm
extends: agbcc
known-as: {program: '(^|/)agbcc_arm(\.exe)?$', m2c: gba, permuter: gcc, decomp.me: agbcc_arm}
default: false
program: $AGBCC_ARM
flags: -mthumb-interwork -O2 -quiet
assembler: arm-none-eabi-as -mcpu=arm7tdmi -mthumb-interwork {{inputPath}} -o {{outputPath}}
hint: build pret's agbcc, set AGBCC_ARM to the agbcc_arm program, and install binutils-arm-none-eabi
behaviours:
  arm-mode: true
  epilogue-shows-void: false
  never-schedules: false
  keeps-tails: true
