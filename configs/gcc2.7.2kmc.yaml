name: gcc2.7.2kmc
known-as: {program: '(?i)kmc.*/gcc$', decomp.me: gcc2.7.2kmc}
extends: gcc2.7.2
default: false
program: $GCC272KMC
flags: -O2 -mips3 -mgp32 -mfp32 -G0 -nostdinc
tools: [$(dirname "$GCC272KMC")/cpp, $(dirname "$GCC272KMC")/cc1, $(dirname "$GCC272KMC")/as]
hint: build decompals' mips-gcc-2.7.2 and mips-binutils-2.6, and set GCC272KMC to gcc with cpp, cc1 and as beside it
