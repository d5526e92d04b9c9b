# Assembly as projects keep it: each dialect gives the same C as clean input.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

my %TARGET = (thumb => 'gcc-thumb', mips => 'gcc-mips', ppc => 'gcc-ppc');

# The function f as C on one line, or what was said instead.
sub lifted {
    my ($isa, $text, $path) = @_;
    my $file   = write_file($path // 'plain/f.s', $text =~ s/ \| /\n/gr . "\n");
    my $result = liftbench('lift', $file, qw(--name f --mode lift --target), $TARGET{$isa});
    return $result->{out} =~ s/^typedef.*//gmr =~ s/\s+/ /gr || $result->{err};
}

sub gives {
    my ($isa, $title, $text, $expected, $path) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like(lifted($isa, $text, $path), ref $expected ? $expected : qr/\Q$expected/, "$isa: $title");
}

mkdir '.git' or die $!;
my $NEXT   = 'return arg0 + 1;';
my $SWITCH = qr/switch \(arg0\) \{ case 0: .*10.* case 1: .*25.* case 2: .*7/;

gives(mips => "splat's macros", '.set gp=64 | nonmatching f, 0x8 | glabel f, global | jr $ra | addiu $v0, $a0, 1 | endlabel f', $NEXT);
gives(mips => 'bare registers, capitals and CRLF', "glabel f\r\n  JR RA // back\r\n  addiu v0, \$A0, 1\r\n", $NEXT);
gives(mips => 'a symbol with the name of a register', 'glabel f | lui v0, %hi(sp) | jr ra | lw v0, %lo(sp)(v0)', 'return sp;');
gives(mips => 'float names', 'glabel f | jr $ra | sub.s $fv0, $fa1, $fa0', 'return arg1 - arg0;');
gives(mips => 'div with two operands', 'glabel f | div $a0, $a1 | mfhi $v0 | jr $ra | nop', 'return arg0 % arg1;');
gives(mips => 'a later instruction', 'glabel f | move $v0, $a1 | jr $ra | movz $v0, $a2, $a0', 'arg0 == 0 ? arg2 : arg1');
gives(mips => "$_ is not expanded", ".set mips2 | glabel f | $_ \$a2, 0(\$a0) | jr \$ra | nop", 'declined: unmodelled instruction: a 64-bit') for qw(ld sd);
gives(mips => 'moves and saves of 64-bit registers', '.set mips3 | glabel f | addiu $sp, $sp, -32 | sd $ra, 24($sp) | jal g | daddu $a0, $a1, $zero | ld $ra, 24($sp) | jr $ra | addiu $sp, $sp, 32', qr/g\(arg1\)/);
gives(mips => 'seh', '.set mips32r2 | glabel f | addiu $v0, $a0, 1 | jr $ra | seh $v0, $v0', qr/s16 f\(.*arg0 \+ 1/s);
gives(mips => 'a return address that is never saved', 'glabel f | jal g | nop | jr $ra | li $v0, 7', 'return 7;');
gives(mips => 'a macro in a delay slot', 'glabel f | jr $ra | li $v0, 0x12345678', qr/f\.s:3: .*delay slot/);
gives(mips => 'a late float', '.late_rodata | .late_rodata_alignment 4 | glabel D_1 | .float 1.1 | .text | glabel f | lui $at, %hi(D_1) | jr $ra | lwc1 $f0, %lo(D_1)($at)', 'return 1.1f;');
gives(mips => "the function's own string", '.rdata | dlabel D_2 | .asciz "hi" | .text | glabel f | lui $v0, %hi(D_2) | jr $ra | addiu $v0, $v0, %lo(D_2)', '"hi";');
my $dispatch = 'glabel f | sltiu $at, $a0, 3 | beqz $at, .L80000038 | sll $t6, $a0, 2 | lui $at, %hi(jtbl_80100000) | addu $at, $at, $t6 | '
  . 'lw $t6, %lo(jtbl_80100000)($at) | jr $t6 | nop | glabel L80000020 | jr $ra | li $v0, 10 | glabel L80000028 | jr $ra | li $v0, 25 | '
  . 'glabel L80000030 | jr $ra | li $v0, 7 | .L80000038: | jr $ra | li $v0, 0';
gives(mips => "cases under glabel, as $_", ".section .late_rodata | dlabel jtbl_80100000 | .word ${_}80000020 | .word ${_}80000028 | .word ${_}80000030 | .text | $dispatch", $SWITCH) for qw(L 0x);
gives(mips => 'an upper half alone', 'glabel f | lui $v0, %hi(g) | jr $ra | lw $v0, 0x10($v0)', qr/8000.* & ~0xFFFF.*10/);
gives(mips => 'an upper half that is returned', 'glabel f | jr $ra | lui $v0, %hi(g)', qr/return .*8000.* & ~0xFFFF/);

write_file('game/include/macro.inc', ".macro glabel name\n.global \\name\n\\name:\n.endm\n.include \"numbers.inc\"\n");
write_file('game/include/numbers.inc', ".set STEP, 1\n.include \"macro.inc\"\n");
gives(mips => 'the include folder', '.include "macro.inc" | glabel f | jr $ra | addiu $v0, $a0, STEP', $NEXT, 'game/asm/a/f.s');
gives(mips => "the project's macros, unasked", 'glabel f | jr $ra | addiu $v0, $a0, STEP | endlabel f', $NEXT, 'game/asm/a/f.s');
gives(mips => 'an error after an include', '.include "macro.inc" | glabel f | frob $ra', qr{game/asm/f\.s:3: .*frob}, 'game/asm/f.s');
gives(mips => 'a missing include', '.include "absent.inc" | glabel f | jr $ra | nop', qr/can't open absent\.inc/);

gives(ppc => "decomp-toolkit's macros", '.include "macros.inc" | .data | .obj n, global | .4byte 3 | .endobj n | .text | .fn f, weak | lwz r3, n@sda21(r0) | blr | .endfn f', 'return n;');
gives(ppc => 'a quoted local label', '.section .sdata2, "a" | .obj "@12", local | .float 2.5 | .endobj "@12" | .text | .fn f, local | lfs f1, "@12"@sda21(r0) | blr | .endfn f', 'return 2.5f;');
gives(ppc => 'a literal that was made global', 'f: | li r3, $$2@sda21 | blr | .global g | g: | blr | .section .sdata2 | .global $$2 | $$2: | .asciz "hi"', '"hi";');
gives(ppc => 'a symbol with the name of a register', 'f: | lwz r3, f1@sda21(r13) | blr', 'return f1;');
gives(ppc => 'global labels with no types', '.global f | f: | cmpwi r3, 0 | blt lbl_1 | blr | .global lbl_1 | lbl_1: | li r3, 0 | b g | .global g | g: | blr', qr/arg0 (<|>=) 0.* g\(0\)/);
gives(ppc => '@h and ori', 'f: | lis r3, g@h | ori r3, r3, g@l | blr', 'return g;');
gives(ppc => 'a paired-single save', '.fn f | stwu r1, -0x20(r1) | mflr r0 | stw r0, 0x24(r1) | stfd f31, 0x10(r1) | psq_st f31, 0x18(r1), 0, qr0 | fmr f31, f1 | bl g | '
      . 'fmuls f1, f31, f1 | psq_l f31, 0x18(r1), 0, qr0 | lwz r0, 0x24(r1) | lfd f31, 0x10(r1) | mtlr r0 | addi r1, r1, 0x20 | blr | .endfn f', qr/return arg0 \* g\(/);
like(liftbench(qw(lift plain/f.s --name f --target gcc-ppc --mode primary))->{err}, qr/verified: same/, 'which the emulator can run');
gives(ppc => 'not positive', 'f: | li r0, 1 | cntlzw r3, r3 | rlwnm r3, r0, r3, 31, 31 | blr', 'return arg0 <= 0;');
gives(ppc => 'unsigned less', 'f: | xor r0, r4, r3 | cntlzw r0, r0 | slw r0, r4, r0 | srwi r3, r0, 31 | blr', qr/f\(u32 arg0, u32 arg1\).*return arg0 < arg1;/);
my $convert = 'f: | stwu r1, -16(r1) | xoris r3, r3, 0x8000 | lis r0, 0x4330 | stw r3, 12(r1) | lfd f1, k@sda21(r2) | stw r0, 8(r1) | lfd f0, 8(r1) | '
  . 'fsubs f1, f0, f1 | addi r1, r1, 16 | blr';
gives(ppc => 'int to float', "$convert | .section .sdata2 | .global k | k: | .word 0x43300000 | .word 0x80000000", 'return (f32)arg0;');
gives(ppc => 'the same with its constant elsewhere', $convert, qr/extern f64 k;.*return (\(f32\)\()?[^;]* - k\)?;/);
my $saves = join ' | ', 'bne cr1, 1f', (map { "stfd f$_, " . (32 + 8 * $_) . '(r1)' } 1 .. 8), '1:', map { "stw r$_, " . (4 * $_ - 4) . '(r1)' } 3 .. 10;
gives(ppc => 'a variadic function that saves its named registers too',
    "f: | mflr r0 | stw r0, 4(r1) | stwu r1, -0x78(r1) | $saves | lis r0, 0x200 | stw r0, 0x68(r1) | addi r0, r1, 0x80 | stw r0, 0x6c(r1) | "
      . 'addi r0, r1, 8 | stw r0, 0x70(r1) | addi r5, r1, 0x68 | bl g | lwz r0, 0x7c(r1) | addi r1, r1, 0x78 | mtlr r0 | blr',
    qr/ f\(\w+ arg0, \w+ arg1, \.\.\.\).*va_start\(\w+, arg1\).* g\(arg0, arg1, /);
gives(ppc => 'one slot for conversions both ways',
    'f: | stwu r1, -16(r1) | lis r0, 0x4330 | stw r3, 12(r1) | stw r0, 8(r1) | lfd f0, 8(r1) | lfd f2, k@sda21(r2) | fsubs f0, f0, f2 | fmuls f0, f0, f1 | '
      . 'fctiwz f0, f0 | stfd f0, 8(r1) | lwz r3, 12(r1) | addi r1, r1, 16 | blr | .section .sdata2 | k: | .4byte 0x43300000, 0',
    qr/return \(s32\)\(\(f32\)\(u32\)arg0 \* arg1\);/);
gives(ppc => 'a float result that one path leaves unset',
    'f: | mflr r0 | stw r0, 4(r1) | stwu r1, -8(r1) | bl g | cmpwi r3, 0 | beq 1f | lfs f1, k@sda21(r2) | 1: lwz r0, 12(r1) | addi r1, r1, 8 | mtlr r0 | blr',
    qr/32 g\(.*\(g\(\) [!=]= 0\)/);

gives(thumb => 'a bare body with a named label', 'movs r1, #0 | _08045E1E_loop: | adds r1, r1, r0 | subs r0, #1 | bne _08045E1E_loop | adds r0, r1, #0 | bx lr', qr/ f\(.*do \{/);
gives(thumb => 'a bare body that starts at its loop', 'again: | subs r0, #3 | cmp r0, #0 | bgt again | bx lr', qr/ f\(.*do \{/);
gives(thumb => 'another function is no bare body', 'g: | movs r0, #3 | bx lr', "no function named 'f'");
gives(thumb => 'a start between two words', "$_ | ldr r0, _08000108 | ldr r0, [r0] | bx lr | _08000108: .4byte n", 'return n;') for 'non_word_aligned_thumb_func_start f | f: @ 0x08000102', '.text';
gives(thumb => 'half a pool word as an instruction', 'f: | ldr r0, _08000104 | bx lr | _08000104: | movs r0, #1 | .2byte 0x1234', 'return 0x12342001;');
gives(thumb => 'raw addresses, of cases with no labels',
    'thumb_func_start f | f: @ 0x08001200 | cmp r0, #2 | bhi _0800122C | lsls r0, r0, #2 | ldr r1, _08001210 | adds r0, r0, r1 | ldr r0, [r0] | mov pc, r0 | '
      . '.align 2, 0 | _08001210: .4byte 0x08001214 | _08001214: | .4byte 0x08001220 @ case 0 | .4byte 0x08001224 | .4byte 0x08001228 | '
      . 'movs r0, #10 | bx lr | movs r0, #25 | bx lr | movs r0, #7 | bx lr | _0800122C: | movs r0, #0 | bx lr', $SWITCH);
my $far  = 'thumb_func_start f | f: | push {r4, lr} | cmp r0, #0 | bne 1f | bl far | 1: bl near | pop {r4} | pop {r1} | bx r1 | thumb_func_end f';
my $near = 'thumb_func_start near | near: | movs r0, #1 | bx lr';
my $tail = 'thumb_func_start far | far: | movs r0, #7 | b 2f | .align 2, 0 | 2: pop {r4} | pop {r1} | bx r1';
gives(thumb => 'a far branch over a real function', "$far | $near | $tail", qr/^(?!.*far)(?=.*\b7\b).*near\(.*near\(/);
gives(thumb => 'a far branch backwards', "$tail | $near | $far", 'declined: call of a place that C cannot name');

my $branch = 'f: | cmpwi r3, 0 | blt over | li r3, 0 | over: | blr';
write_file("$_->[0].s", "$_->[1]$branch\n" =~ s/ \| /\n/gr) for [ local => '' ], [ global => ".global over\n" ];
is(liftbench(qw(score global.s local.s f --target gcc-ppc))->{status}, 0, 'a branch to a global label equals one to a local label');

done_testing;
