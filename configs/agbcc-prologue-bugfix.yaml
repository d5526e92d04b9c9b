name: agbcc-prologue-bugfix
extends: agbcc
default: false
flags: -mthumb-interwork -O2 -fhex-asm -fprologue-bugfix
