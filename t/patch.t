# From a project to a patch, and back to the same program.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use SmallProject;
use Test::More;

sub contents { return in_folder($_[0], 'find . -type f -printf "%p %T@ " -exec cksum {} \; | sort') }

sub apply {
    my ($folder, $patch) = @_;
    write_file("$SCRATCH/last.patch", $patch);
    return in_folder($folder, "git apply --whitespace=nowarn '$SCRATCH/last.patch'");
}

sub refusal_of {
    my ($result, $function) = @_;
    return ($result->{err} =~ /: $function is not placed: (.*)/)[0] // 'it is placed';
}

subtest 'the whole path' => sub {
    my $program = build_project(copy_project('my game'));
    my $run     = measure('whole', ['my game/build.log']);
    my $before  = contents('my game');
    my $result  = liftbench('patch', $run, '--root', 'my game');
    is(contents('my game'), $before, 'patch edits nothing');
    is($result->{status},   0,       'and exits 0');
    like($result->{err}, qr/moves 11 functions \(\d+ bytes\) to C; 1 not placed/, 'it counts what it did');
    is(refusal_of($result, 'Negate'), '1 function of asm/middle.s lies between it and src/actor.c. It belongs after Sleep',
        'a match inside an assembly file stays there');

    apply('my game', $result->{out});
    is(build_project('my game'), $program, 'the patched project builds the same program');
    my ($actor, $world) = map { read_file("my game/src/$_.c") } qw(actor world);
    unlike($actor, qr/ASM|NONMATCH|NON_MATCHING|NAKED|#e|decomp\.me|swap/, 'each kind of stub is gone, with its draft');
    like($actor, qr{zero\. \*/\ns32 ActorHealth\(Actor \*(\w+)\) \{\n  return \1->health;\n\}\n\nvoid ActorHeal},
        'a function keeps its comment, uses the types of the project, and follows .clang-format');
    like($actor, qr/"actor\.h"\n#include "world\.h"\n.*\n\ns32 WorldWidth\(void\) \{\n  return gWorld\.width;\n\}\n\z/s,
        'the first function of an assembly file goes to the end of the C before it, with the header that it needs');
    like($world, qr{World gWorld;\n\n\w+ Sum\([^;]*\{.*\n\n\w+ Double\(.*\n\nu32 WorldFrame\(.*\}\n\n/\* Once a frame}s,
        'the last ones go to the start of the C after it, in order and with no prototype to spare');
    like(read_file('my game/src/timer.c'), qr/\n\n\w+ TimerRead\(void\) \{\n  return sTicks;/, 'a static is not declared again');
    like(read_file('my game/src/timer.c'), qr{\}\n\nextern \w+ gLimit;\n\n/\* In frames\. \*/\n\w+ TimerLimit}, 'what no header has goes above the comment');
    is(join(' ', read_file('my game/asm/middle.s') =~ /^(\w+):/mg), 'Sleep Negate Wake', 'the rest is still assembly');
    is_deeply([ glob "'my game/asm/stubs/*'" ], [], 'files that nothing includes now are removed');

    my $again = liftbench('patch', $run, '--root', 'my game');
    is_deeply([ @$again{qw(status out)} ], [ 1, '' ], 'a second patch is empty');
    like($again->{err}, qr/1 not placed, 11 C already/, 'and says so');
};

subtest 'from assembly alone, with no context and no log' => sub {
    copy_project('bare');
    edit("bare/$_", sub { s/\n/\r\n/g; s/\r\n\z// }) for qw(src/actor.c src/world.c asm/middle.s);
    unlink 'bare/.clang-format', 'bare/link.ld';
    edit('bare/Makefile', sub { s/ link\.ld\n(.*)-T link\.ld/\n$1-e 0 --defsym gLimit=4 \$(OBJECTS)/ });
    edit('bare/src/world.c', sub { s/\) \{\r\n  /)\r\n{\r\n\t/ });
    my $program = build_project('bare');
    my $patch   = succeeds('patch', measure('bare', [qw(bare/asm --target gcc-thumb)], '--only', ':(ActorHeal|World)'), qw(--root bare));
    apply('bare', $patch);
    is(build_project('bare'), $program, 'make says how each unit is built, and in what order');
    like(read_file('bare/src/world.c'), qr/WorldFrame\(void\)\r\n\{\r\n\treturn gWorld\.frame;\r\n\}\r\n/,
        'the C takes on the line ends, braces and indents of its file');
    unlike(read_file('bare/src/actor.c'), qr/NONMATCH|[^\r]\n/, 'a bare body has the name that its stub gives it');
};

subtest 'with no build file at all' => sub {
    copy_project('plain');
    edit('plain/Makefile', sub { s/-O1/-ffunction-sections -fdata-sections -fno-section-anchors/ });
    in_folder('plain', 'make -s build/src/timer.o && rm Makefile');
    my $run = measure('plain', [qw(plain/build --root plain --target gcc-thumb -I plain/include)]);
    like(succeeds('patch', $run, qw(--root plain)), qr/^\+  return sTicks;$/m, 'the target and -I build the unit');
};

subtest 'what must not be placed' => sub {
    copy_project('odd');
    edit('odd/include/actor.h', sub { s/s32 ActorHealth/u8 ActorHealth/ });
    edit('odd/src/actor.c', sub { s/(ASM_FUNC.*)/#if MAX_ACTORS > 99\n$1\n#else\nvoid ActorSetState(Actor *a, s32 s) { a->state = s; }\n#endif/ });
    edit('odd/asm/middle.s', sub { s/(_08000038: .*)/$1\n_0800003A: .4byte 7/ && s/svc #2/ldr r0, _08000064/ });
    my $program = build_project('odd');
    my $run     = measure('odd', [qw(odd/build --target gcc-thumb)]);
    edit('odd/src/timer.c', sub { s/= 0/= 1/ });
    my $result = liftbench('patch', $run, qw(--root odd));
    edit('odd/src/timer.c', sub { s/= 1/= 0/ });
    like(refusal_of($result, 'ActorHealth'), qr/declarations of src\/actor\.c.*in place of its stub/, 'a header is in the way');
    like(refusal_of($result, 'ActorSetState'), qr/switched off/,                                 'a stub that this build does not use');
    like(refusal_of($result, 'WorldFrame'), qr/middle\.s does not build without it.*at the start of src\/world\.c/, 'a shared pool');
    like(refusal_of($result, 'TimerRead'), qr/TimerReset is not what was imported/, 'a unit that has changed since');
    apply('odd', $result->{out});
    is(build_project('odd'), $program, 'the rest still applies');
};

subtest 'a build of the drafts' => sub {
    build_project(copy_project('drafts'), 'DEFINES=-DNON_MATCHING');
    my $result = liftbench('patch', measure('drafts', ['drafts/build.log'], '--only', ':Actor(Heal|Distance):'), qw(--root drafts));
    like(refusal_of($result, $_), qr/switched off/, "$_ matches its draft, which is no reason to drop its assembly")
      for qw(ActorHeal ActorDistance);
};

subtest 'MIPS, with a step before the compiler' => sub {
    my $function = ".set noreorder\n.globl %1\$s\n.type %1\$s, \@function\n%1\$s:\n%2\$s.size %1\$s, .-%1\$s\n.set reorder\n";
    write_file('n64/asm/next.s', sprintf $function, 'Next', "jr \$31\naddiu \$2, \$4, 1\n");
    write_file('n64/asm/tail.s', sprintf($function, 'Name', "lui \$2, %hi(.Lname)\njr \$31\naddiu \$2, \$2, %lo(.Lname)\nnop\n")
          . qq{.section .rodata\n.Lname: .asciz "name"\n});
    write_file('n64/src/main.c', qq{int Zero(void) { return 0; }\n\n#pragma GLOBAL_ASM("asm/next.s")\n});
    write_file('n64/game.ld',    "SECTIONS { .text : { build/main.o(.text) build/tail.o(.text) } }\n");
    write_file('n64/Makefile',   <<'END' =~ s/^ +/\t/mgr);
all: build/main.o build/tail.o
build/main.c: src/main.c
    mkdir -p build
    sed 's/^#pragma GLOBAL_ASM(\(.*\))/asm(".include \\"" \1 "\\"");/' $< >$@
build/main.o: build/main.c
    mips-linux-gnu-gcc -O2 -march=mips2 -mabi=32 -mfp32 -mno-abicalls -fno-pic -G0 -fno-toplevel-reorder -c $< -o $@
build/tail.o: asm/tail.s
    mips-linux-gnu-as -march=mips2 -mabi=32 $< -o $@
END
    in_folder('n64', 'make -s');
    my $result = liftbench('patch', measure('n64', [qw(n64/build --target gcc-mips)]), qw(--root n64));
    like($result->{out}, qr/^-#pragma GLOBAL_ASM.*\n\+\w+ Next\(/m, 'the stub is replaced in the source, and not in what is made of it');
    like(refusal_of($result, 'Name'), qr/read-only data changes/, 'a function cannot leave its string behind');
};

subtest 'includes, and a file that loses its last stub' => sub {
    copy_project('regs');
    write_file('regs/include/sys/io.h',  "#define REG_FADE (*(volatile u32 *)0x4000054)\n");
    write_file('regs/include/sys/own.h', "void TimerLimit(u32 level);\n");
    edit('regs/src/world.c', sub { s{"world.h"}{"world.h"\n#include "sys/io.h"\n#include "sys/own.h"} });
    edit('regs/src/timer.c', sub { s{"global.h"}{"global.h"\n#include "own.h"} && s/^void TimerReset/__attribute__((used)) static $&/m });
    edit('regs/asm/stubs/TimerLimit.s', sub { s/(TimerLimit:.*?\n).*/$1\tldr r3, 1f\n\tstr r0, [r3]\n\tbx lr\n\t.align 2\n1: .4byte 0x4000054\n/s });
    # As with asm-processor and IDO, statics have symbols only while the file has a stub.
    edit('regs/Makefile', sub { s/^(.*gcc .*)-Iinclude (.*)/$1-Iinclude -Iinclude\/sys $2 && (grep -q INCLUDE_ASM \$< || \$(CROSS)strip -N TimerReset \$@)/m });
    my $program = build_project('regs');
    my $result  = liftbench('patch', measure('regs', ['regs/build.log'], '--only', ':Timer'), qw(--root regs));
    like($result->{err}, qr/moves 2 functions/, 'a static may lose its symbol');
    apply('regs', $result->{out});
    is(build_project('regs'), $program, 'the program is the same');
    like(read_file('regs/src/timer.c'), qr{\A#include "global.h"\n#include "own.h"\n#include "sys/io.h"\n\n.*REG_FADE = level;}s,
        'a register gets its header, and a header that is there under another name is not added');
};

subtest 'functions that share an unknown object share its struct' => sub {
    copy_project('shared');
    my %code = (
        Start => "str r1, [r0, #32]\n\tstrb r1, [r0, #2]",
        Step  => "ldr r3, [r0, #32]\n\tstrh r3, [r0, #8]",
        Other => "strh r1, [r0, #32]\n\tstrb r1, [r0, #2]",
    );
    write_file("shared/asm/stubs/$_.s", "\t.syntax unified\n\t.thumb\n\t.global $_\n\t.type $_, %function\n$_:\n\t$code{$_}\n\tbx lr\n") for keys %code;
    edit('shared/src/timer.c', sub { $_ .= join '', map {qq{\nINCLUDE_ASM("asm/stubs", $_);\n}} qw(Start Step Other) });
    my $program = build_project('shared');
    apply('shared', succeeds('patch', measure('shared', ['shared/build.log'], '--only', ':(Start|Step|Other):'), qw(--root shared)));
    is(build_project('shared'), $program, 'the program is the same');
    my $text = read_file('shared/src/timer.c');
    is(join(' ', $text =~ /^struct (\w+) \{/mg), 'Start_Struct0 Other_Struct0', 'but not one whose members clash');
    like($text, qr/ field_2;\n  u8 pad_3\[5\];\n.* field_8;\n  u8 pad_A\[22\];\n  s32 field_20;\n\};\n\n.*Step\(struct Start_Struct0 \*/s,
        'the first struct has grown');
};

# Adds a stub to timer.c for each function, with the code that GCC makes of its C, and returns the patched file.
sub patched_timer {
    my ($folder, %source) = @_;
    for my $name (sort keys %source) {
        my ($code, $draft) = map { $_ // '' } @{ $source{$name} }[ 0, 1 ];
        write_file("$folder/one.c", qq{#include "actor.h"\n$code\n});
        my $assembly = in_folder($folder, 'arm-linux-gnueabi-gcc -O1 -mthumb -mcpu=arm7tdmi -fno-pic -Iinclude -DMAX_ACTORS=8 -S one.c -o - && rm one.c');
        write_file("$folder/asm/stubs/$name.s", join '', grep { !/^\s*\.(cpu|arch|fpu|eabi|file|ident|section)/ } split /^/, $assembly =~ s/\.L/.L$name/gr);
        my $stub = qq{INCLUDE_ASM("asm/stubs", $name);\n};
        edit("$folder/src/timer.c", sub { $_ .= $draft ? "\n#ifdef NON_MATCHING\n$draft\n#else\n$stub#endif\n" : "\n$stub" });
    }
    my $program = build_project($folder);
    apply($folder, succeeds('patch', measure($folder, ["$folder/build.log"], '--only', ':(' . join('|', keys %source) . '):'), '--root', $folder));
    is(build_project($folder), $program, 'the program is the same');
    return read_file("$folder/src/timer.c");
}

subtest 'a number gets the name that the project writes in its place' => sub {
    copy_project('names');
    write_file('names/include/names.h', <<'END');
enum { STATE_IDLE, STATE_WALK, STATE_RUN, STATE_FALL, STATE_DEAD };
#define KEY_UP (1 << 0)
#define KEY_DOWN (1 << 1)
#define KEY_LEFT (1 << 2)
#define SONG_TITLE 1
#define SONG_CAVE 2
#define SONG_BOSS 3
#define SONG_LAST 4
#define SONG_END 4
#define SONG_WIN 9
#define FULL_HEALTH 99
#define LOW_HEALTH 5
END
    edit('names/include/actor.h', sub { s/(?=#endif)/extern u32 gKeys, gMode;\nvoid Play(s32 channel, s32 song);\n/ });
    edit('names/link.ld',         sub { $_ .= "gKeys = 0x100; gMode = 0x104; Play = 0x201;\n" });
    my $uses = <<'END';
#include "actor.h"
#include "names.h"
void %s(Actor *one) {
  switch (gActors[one->x].state) {
  case STATE_WALK: one->state = STATE_RUN; Play(0, SONG_TITLE); gMode = SONG_CAVE; break;
  case STATE_DEAD: Play(one->y, SONG_CAVE); gMode = SONG_BOSS; break;
  }
  if (gKeys & (KEY_UP | KEY_DOWN) || KEY_LEFT & gKeys) Play(1, SONG_BOSS);
  Play(KEY_UP, LOW_HEALTH);
}
END
    edit('names/src/actor.c', sub { $_ .= sprintf($uses, 'Act') . "void Heal(Actor *a) { a->health = a->health == LOW_HEALTH; }\nvoid Fill(Actor *a) { a->health = FULL_HEALTH; }\n" });
    edit('names/src/world.c', sub { $_ .= sprintf $uses, 'Turn' });
    edit('names/src/timer.c', sub { s/"global.h"/"actor.h"/; $_ .= "\nvoid Stop(void) {\n  gMode = 7;\n}\n" });
    edit('names/include/actor.h', sub { s/(?=#endif)/void Fall(Actor *actor);\n/ });
    my $text = patched_timer('names',
        Fall  => ['void Fall(Actor *a) { if (gKeys & 5) { a->state = 3; a->health = 99; a->x = 3; } }'],
        Lock  => ['void Lock(void) { gKeys &= 0xFFFD; }'],
        Music => ['void Music(void) { Play(2, 9); Play(2, 4); Play(2, 5); gMode = 2; }']);
    like($text, qr/\A#include "actor.h"\n#include "names.h"\n/, 'the header is included');
    like($text, qr/if \(gKeys & \(KEY_UP \| KEY_LEFT\)\) \{/,   'a mask is named bit by bit, and tested bare');
    like($text, qr/gKeys &= 0xFFFD;/,                           'a name that would change the code is not taken');
    like($text, qr/state = STATE_FALL;/,                        'a member takes any name of the family that it is given');
    like($text, qr/Play\(2, SONG_WIN\);/,                       'and so does one argument');
    like($text, qr/x = 3;/,                                     'the value alone is no evidence');
    like($text, qr/Play\(2, 4\);/,                              'two names with one value are neither');
    like($text, qr/Play\(2, 5\);/,                              'what goes with one named first argument says nothing of another');
    like($text, qr/health = 99;/,                               "nor is one file's habit");
    like($text, qr/gMode = 2;/,                                 'a file that writes numbers there keeps to them');
};

subtest 'types and headers that are easily mistaken' => sub {
    copy_project('alike');
    write_file('alike/include/bell.h',       "void Ring(u8 times);\n");
    write_file('alike/include/types/bell.h', "typedef struct { s32 pad[9], left; } Bell;\ntypedef struct { s32 pad[9], right; } Gong;\n");
    edit('alike/link.ld',     sub { $_ .= "Ring = 0x201;\n" });
    edit('alike/src/world.c', sub { s{"world.h"}{"world.h"\n#include "bell.h"} });
    edit('alike/src/timer.c', sub { s{"global.h"}{"actor.h"\n#include "types/bell.h"} });
    my $text = patched_timer('alike',
        Alarm => ['void Ring(u8); void Alarm(void) { Ring(3); }'],
        Mute  => [ 'void Mute(s32 *p) { p[9] = 0; }', "void Mute(void *data) {\n  Gong *gong = data;\n  gong->right = 1;\n}" ],
        Move  => ['void Move(s32 *p) { p[20] = 1; ActorLift((Actor *)(p + 22)); }'],
        Shift => ['void Shift(s32 *p) { p[20] = 2; p[30] = 3; ActorLift((Actor *)(p + 22)); }']);
    like($text, qr/^#include "bell.h"$/m,                     'types/bell.h is not bell.h');
    like($text, qr/void Mute\(Gong \*(\w+)\) \{\n  \1->right/, 'a draft says which of two structs is meant');
    is(join(' ', $text =~ /^struct (\w+) \{/mg), 'Move_Struct0', 'a struct grows past a member of the project\'s type');
};

refuses([qw(patch whole-run --root nowhere)], qr/nowhere is no folder/);
mkdir 'empty';
like(liftbench(qw(patch whole-run --root empty))->{err}, qr/Sum is not placed: no source of asm\/middle is under the root/, 'another folder');

done_testing;
