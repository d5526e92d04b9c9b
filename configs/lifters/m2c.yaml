# m2c (https://github.com/matt-kempster/m2c) with no context file. A global whose type it does not know
# is tried as a word and as a byte.
name: m2c
program: $M2C
tools: [python3]
hint: set M2C to the m2c.py of a checkout of m2c
command: |
  case {{isa}} in thumb) target=gba ;; *) target={{isa}} ;; esac
  [ -z {{knownAs}} ] || target={{knownAs}}
  code=$(python3 {{program}} --target $target --valid-syntax --function {{functionName}} {{inputPath}}) || {
      printf '%s\n' "$code" | grep -v -e '^/\*' -e '^\*/' -e '^$' -e '^Decompilation failure' >&2
      exit 1
  }
  for type in M2C_UNK u8; do
      echo 'typedef signed char s8; typedef short s16; typedef int s32; typedef long long s64;'
      echo 'typedef unsigned char u8; typedef unsigned short u16; typedef unsigned int u32;'
      echo 'typedef unsigned long long u64; typedef float f32; typedef double f64;'
      echo '#define NULL 0'
      cat "$(dirname {{program}})/m2c_macros.h"
      printf '%s\n\f' "$code" | sed "s/^extern M2C_UNK /extern $type /"
  done
