name: old_agbcc
known-as: {program: 'old_agbcc(\.exe)?$', decomp.me: old_agbcc}
extends: agbcc
default: false
program: $(dirname "$AGBCC")/old_agbcc
hint: build pret's agbcc, and set AGBCC to the agbcc program with old_agbcc beside it
