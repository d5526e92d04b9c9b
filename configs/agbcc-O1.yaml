name: agbcc-O1
extends: agbcc
default: false
flags: -mthumb-interwork -O1 -fhex-asm
