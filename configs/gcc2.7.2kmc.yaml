# Never run against its compiler.
name: gcc2.7.2kmc
known-as: {program: '(?i)kmc.*/gcc$', decomp.me: gcc2.7.2kmc}
extends: gcc2.7.2
default: false
program: $GCC272KMC
flags: -O2 -mips3 -mgp32 -mfp32 -G0 -nostdinc
hint: set GCC272KMC to the gcc program of KMC's GCC 2.7.2
