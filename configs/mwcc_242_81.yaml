# Never run against its compiler.
name: mwcc_242_81
known-as: {program: '(?i)(1\.3\.2|242_81)/mwcceppc', m2c: ppc-mwcc-c, permuter: mwcc, decomp.me: mwcc_242_81}
isa: ppc
default: false
# A Windows program, which wibo runs.
compiler: >-
  wibo {{program}} {{flags}} -c {{inputPath}} -o {{outputPath}}
program: $MWCC_242_81
flags: -O4,p -proc gekko -fp hard -fp_contract on -enum int -inline off -Cpp_exceptions off -nostdinc -lang c
assembler: powerpc-linux-gnu-as -mregnames -mgekko {{inputPath}} -o {{outputPath}}
tools: [wibo]
hint: set MWCC_242_81 to mwcceppc.exe of CodeWarrior 2.4.2 build 81, and put wibo on the PATH
batch: false
behaviours:
  returns-pairs-in-registers: true
  lacks-gnu-extensions: true
  load-pairs-in-evaluation-order: true
