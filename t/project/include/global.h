#ifndef GLOBAL_H
#define GLOBAL_H

typedef unsigned char u8;
typedef short s16;
typedef int s32;
typedef unsigned int u32;

#define NAKED __attribute__((naked))
#define INCLUDE_ASM(folder, name) __asm__(".include \"" folder "/" #name ".s\"")
#define ASM_FUNC(path, declaration) NAKED declaration { __asm__(".include " #path); }

#ifdef NON_MATCHING
#define NONMATCH(path, declaration) declaration
#define END_NONMATCH
#else
#define NONMATCH(path, declaration) NAKED declaration { __asm__(".include " #path); if (0)
#define END_NONMATCH }
#endif

#endif
