name: ido5.3-g
known-as: {program: '5\.3.*/cc$', contents: IDO 5.3, decomp.me: ido5.3}
extends: ido7.1-g
default: false
program: $IDO53
hint: build IDO 5.3 with decompals' ido-static-recomp, and set IDO53 to its cc program
