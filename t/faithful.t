# Code that is easily misread, much of it as the older compilers write it. Each gives C that the check finds the same.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Test::More;

my $ENTER = 'addiu $sp, -24; sw $31, 20($sp)';
my $LEAVE = 'lw $31, 20($sp); move $2, $0; jr $31; addiu $sp, 24';

# The title, the target, its further behaviours, the code, and what the C says.
my @cases = (
    [ 'a parameter that is left in its register is not lost', 'gcc-thumb', '',
        'push {r4, r5, lr}; ldr r4, =count; ldr r5, [r4]; adds r5, #1; str r5, [r4]; movs r0, #1; bl g;'
            . 'pop {r4, r5}; pop {r0}; bx r0; .pool',
        qr/g\(1, arg1, arg2, arg3\)/ ],
    [ 'nor is a value that may be the result', 'gcc-mips', '',
        'slti $1, $5, 3; bnez $1, 1f; move $2, $6; li $2, 12; 1: sw $2, 12($4); jr $31; sh $2, 26($4)', qr/return/ ],
    [ 'a struct of bytes goes through the homes of the arguments', 'gcc-mips', '',
        "$ENTER; " . join('', map {"lbu \$8, $_(\$4); sb \$8, $_(\$sp);"} 0 .. 2) . "jal g; lw \$4, (\$sp); $LEAVE",
        qr/void g\(struct \w+\).*g\(\*arg0\)/s ],
    [ 'as does one of halfwords', 'gcc-mips', '',
        "$ENTER; " . 'lwl $8, ($4); lwr $8, 3($4); swl $8, ($sp); swr $8, 3($sp); lhu $8, 4($4); lw $4, ($sp); sh $8, 4($sp);'
            . "jal g; lw \$5, 4(\$sp); $LEAVE",
        qr/void g\(struct \w+\);/ ],
    [ 'a halfword that is stored there is the high half of its word', 'gcc-mips', '',
        "$ENTER; addiu \$4, 1; sh \$4, (\$sp); jal g; lw \$4, (\$sp); $LEAVE", qr/<< 16/ ],
    [ 'a local that a pointer walks over is no argument', 'gcc-mips', '',
        'addiu $sp, -40; sw $31, 36($sp); addiu $2, $sp, 16; addiu $3, $sp, 32; 1: sh $4, ($2); addiu $2, 2; bne $2, $3, 1b;'
            . 'addiu $4, 1; jal g; lhu $4, 18($sp); lw $31, 36($sp); jr $31; addiu $sp, 40',
        qr/void g\(s32\);/ ],
    [ 'the halves of an unaligned word may name their symbol in two ways', 'gcc-mips', '',
        'lui $3, %hi(point); lwl $2, %lo(point)($3); addiu $5, $3, %lo(point); jr $31; lwr $2, 3($5)', qr/point/ ],
    [ 'an integer may be left in a float register where a double comes by another way', 'gcc-mips', '',
        'add.d $f0, $f12, $f12; beqz $6, 1f; sdc1 $f0, ($7); trunc.w.d $f0, $f12; swc1 $f0, ($6); 1: jr $31; li $2, 1', qr/\(s32\)arg0/ ],
    [ 'a word is converted in a register that held a double', 'gcc-mips', '',
        'mtc1 $7, $f0; beqz $4, 1f; mtc1 $6, $f1; mtc1 $4, $f0; nop; jr $31; cvt.s.w $f0, $f0; 1: jr $31; cvt.s.d $f0, $f0',
        qr/\(f32\)arg0/ ],
    [ 'half a double may be written while its register still holds a word', 'gcc-mips', '',
        'mtc1 $4, $f18; lui $1, 0x3fe0; mtc1 $1, $f19; cvt.s.w $f4, $f18; mtc1 $0, $f18; cvt.d.s $f8, $f4; jr $31; add.d $f0, $f8, $f18',
        qr/\(f32\)arg0 \+ 0\.5/ ],
    [ 'or a single that is yet to be stored', 'gcc-mips', '',
        'add.s $f18, $f12, $f14; lui $1, 0x3fe0; mtc1 $1, $f19; swc1 $f18, ($6); mtc1 $0, $f18; cvt.d.s $f8, $f12; jr $31; add.d $f0, $f8, $f18',
        qr/= arg0 \+ arg1;/ ],
    [ 'or read after its other half is gone', 'gcc-mips', '',
        'mul.d $f18, $f12, $f12; mfc1 $3, $f18; lwc1 $f18, ($6); mfc1 $2, $f19; add.s $f4, $f18, $f18; jr $31; swc1 $f4, ($6)',
        qr/arg0 \* arg0/ ],
    [ 'another store may come between the halves of a copy of three bytes', 'gcc-mips', '',
        'lui $8, %hi(text); addiu $8, %lo(text); lui $9, %hi(copy); addiu $9, %lo(copy); lwr $10, 6($8); sw $0, ($9); jr $31; swr $10, 6($9)',
        qr/copy.* = .*text/ ],
    [ 'an unsigned word keeps its way through a double where a cast would round twice', 'gcc-mips', 'rounds-unsigned-twice',
        'mtc1 $4, $f6; bgez $4, 1f; cvt.d.w $f8, $f6; lui $1, 0x41f0; mtc1 $1, $f11; mtc1 $0, $f10; add.d $f8, $f8, $f10;'
            . '1: jr $31; cvt.s.d $f0, $f8',
        qr/\(f32\)\(f64\)/ ],
    [ 'a 64-bit argument that waits for either of two calls follows a skipped word', 'gcc-ppc', '',
        'stwu 1, -16(1); mflr 0; stw 0, 20(1); bl h; cmpwi 3, 0; li 4, 2; li 5, 3; li 7, 4; li 8, 5; beq 1f; li 3, 1; bl g; b 2f;'
            . '1: li 3, 9; bl k; 2: lwz 0, 20(1); mtlr 0; addi 1, 1, 16; blr',
        qr/g\(1, 2, 3, 0x400000005LL\)/ ],
    [ 'a cursor may lag behind the unnamed arguments', 'gcc-thumb', '',
        'push {r0, r1, r2, r3}; push {r4, lr}; add r4, sp, #4; 1: adds r4, #4; ldr r0, [r4, #4]; bl g; cmp r0, #0; bne 1b;'
            . 'pop {r4}; pop {r3}; add sp, #16; bx r3',
        qr/\(s32 arg0, \.\.\.\)/ ],
    [ 'a pointer past the last local is no address of the saved registers', 'gcc-thumb', '',
        'push {r4, lr}; sub sp, #8; mov r1, sp; ldm r0!, {r2, r3}; stm r1!, {r2, r3}; ldr r0, [sp, #4]; bl strcmp;'
            . 'add sp, #8; pop {r4}; pop {r0}; bx r0',
        qr/&buffer\[2\]/ ],
    [ 'unoptimised code may name more parameters than there are registers', 'gcc-thumb-O0', '',
        'int f(int a, int b, int c, int d, int e, ...) { __builtin_va_list l; __builtin_va_start(l, e); return __builtin_va_arg(l, int); }',
        qr/s32 arg4, \.\.\.\).*va_arg\(/s ],
    [ 'it keeps a struct parameter whole', 'gcc-thumb-O0', '',
        'struct S { int x, y, z; }; int f(int k, struct S s) { return s.x * k + s.y - s.z; }', qr/f\(s32 arg0, struct \w+ arg1\)/ ],
    [ 'and returns a struct from each arm', 'gcc-thumb-O0', '',
        'struct S { int x, y, z; } other; struct S f(int c, struct S *s) { if (c) return *s; return other; }',
        qr/return \*arg1;.*return other;/s ],
    [ 'the rest of a struct follows a 64-bit start', 'gcc-thumb-O0', '',
        'struct S { int tag; double d; }; void g(int, struct S); void f(struct S *s) { g(1, *s); }', qr/void g\(s32, .*struct/ ],
    [ 'a local that is filled by words and changed by halves overlaps across calls', 'gcc-mips', '',
        'void g(int); int f(int i) { unsigned short v[8]; for (int k = 0; k < 8; k++) v[k] = k; g(i); v[i & 7] |= 2; g(0); return v[5]; }',
        qr/union/ ],
    [ 'a loop that copies in any order fills a struct argument', 'gcc-mips', '',
        'struct S { int w[30]; }; void g(struct S); int f(struct S *s) { g(*s); return 0; }', qr/g\(\*arg0\)/ ],
);

my %OPENING = (thumb => '.syntax unified; .thumb; .thumb_func', mips => '.set noreorder; .set noat', ppc => '');
my %have = map { $_ => 1 } available_isas() or plan skip_all => 'no cross compiler';
for my $case (grep { $have{ (split /-/, $_->[1])[1] } } @cases) {
    my ($title, $target, $behaviour, $code, $says) = @$case;
    my $isa = (split /-/, $target)[1];
    my $input = $code =~ /\}\z/ ? write_file('f.c', "$code\n")
        : cross_compile($isa, write_file('f.s', "$OPENING{$isa}; .globl f; .type f, %function; f: $code; .size f, .-f\n"), 'f.o');
    $target = write_file('other.yaml', "name: other\nextends: $target\nbehaviours:\n  $behaviour: true\n") if $behaviour;
    my $result = liftbench('lift', $input, qw(--name f --mode primary --target), $target);
    like("$result->{out}$result->{err}", qr/$says.*verified: same/s, $title);
}

done_testing;
