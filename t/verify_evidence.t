# What the behaviour check works out with no prototypes, and what declarations add.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Test::More;

my $declarations = <<'END';
struct Box { int left, top, width, colour; };
extern int g, h, table[];
extern volatile int ticks;
const int eight = 8;
void outside(), real(float), wide(int, long long);
int print(const char *, ...);
struct Box grow(struct Box, int);
int reads_two(int a, int b) { return a - b; }
void ignores(int a) { g = 9; }
END

# The name, the verdict without a map and with one, and then the reference and the candidate.
my @cases = (
    [ dropped_argument => 'differs', 'differs', 'void (int a) { outside(a + 1, 5); h = 1; }', 'void (int a) { outside(a + 1); h = 1; }' ],
    [ stack_argument => 'differs', 'differs', map {"void (int a) { outside(1, 2, 3, 4, 5, 6, 7, 8, 9, $_); h = 1; }"} qw(a -a) ],
    [ dropped_float => 'differs', 'differs', 'void (float a) { real(a * 3); h = 1; }', 'void (float a) { outside(); h = 1; }' ],
    [ high_argument => 'differs', 'differs', map {"void (long long a) { wide(1, $_); h = 1; }"} 'a + 1', '(int)a + 1' ],
    [ dropped_result => 'differs', 'differs', 'int (int a) { g = a; return a + 1; }', 'void (int a) { g = a; }' ],
    [ high_result => 'differs', 'differs', 'long long (long long a) { return ~a; }', 'int (int a) { return ~a; }' ],
    [ float_result => 'differs', 'differs', 'float (float a) { return a * 3; }', 'int (float a) { return a * 3; }' ],
    [ variadic_double => 'differs', 'differs', 'void (double x) { print("%f", x); h = 1; }', 'void (double x) { print("%f"); h = 1; }' ],
    [ variadic_shape => 'differs', 'differs', map {"void (int a) { print(\"%d\", $_); h = 1; }"} 'a + 1', '(double)(a + 1)' ],
    [ read_by_callee => 'differs', 'differs', map {"void (int a, int b) { g = reads_two(a, $_); }"} 'b', '0' ],
    [ used_by_caller => 'differs', 'differs', 'int (int *p) { return ++*p; }', 'int (int *p) { ++*p; return 0; }' ],
    [ polled => 'differs', 'differs', 'void (void) { while (ticks > 3); }', 'void (void) { while (*(int *)&ticks > 3); }' ],
    [ counted => 'differs', 'differs', 'void (unsigned char n) { while (n--) ticks++; }', 'void (unsigned char n) { if (n) ticks += n; }' ],
    [ repeated_read => 'differs', 'differs', 'void (void) { g = ticks + ticks; }', 'void (void) { g = 2 * ticks; }' ],
    [ dropped_read => 'differs', 'differs', 'void (int a) { ticks; g = a; }', 'void (int a) { g = a; }' ],
    [ by_value => 'differs', 'differs', map {"int (struct Box b) { b.colour += $_; return grow(b, 1).top; }"} 1, 2 ],
    [ returned_struct => 'differs', 'differs', map {"int (struct Box b) { return grow(b, 1).$_; }"} qw(top width) ],
    [ static_start => 'differs', 'differs', map {"int (int a) { static int level = $_; return level += a; }"} 3, 4 ],
    [ pointer_table => 'differs', 'differs',
        map {"void (int a) { static const char *const names[] = {\"x\", \"$_\"}; outside(names[a & 1]); h = 1; }"} qw(y z) ],

    [ known_constant => 'same', 'same', 'int (int a) { return a * *(volatile const int *)&eight; }', 'int (int a) { return a * 8; }' ],
    [ ignored_by_callee => 'same', 'differs', map {"void (void) { ignores($_); h = 1; }"} 1, 2 ],
    [ left_over => 'same|unknown: the reference may pass a value as argument word [5-8]', 'same', 'void (int a) { table[a] = g + a; outside(7); h = 1; }',
        'void (int a) { volatile int b = a; table[b] = g + b; outside(7); h = 1; }' ],
    [ written_local => 'same|differs', 'same', 'void (int a, short *p) { volatile int b = 2; *(volatile short *)p = g; print("%d", -a); h = 1; }',
        'void (int a, short *p) { *p = g; print("%d", -a); h = 1; }' ],
    [ same_static => 'same', 'same', map {"int (int a) { static int $_ = 3; return $_ += a; }"} qw(level other) ],
    [ equal_by_chance => 'same', 'same', 'int (int *p, int *q) { return *p + *q; }', 'int (int *p, int *q) { return p == q ? 2 * *p : *p + *q; }' ],
);

sub source {
    my ($path, $side) = @_;
    my @functions = map { $_->[$side] =~ s/ \(/ $_->[0](/r } @cases;
    return write_file($path, join "\n", $declarations, @functions, 'void caller(void) { g = used_by_caller(&h) + 1; }');
}

sub verdicts {
    my $result = liftbench('verify', @_);
    return { $result->{out} =~ /^(\w+): (.*)$/mg };
}

my @isas = available_isas() or plan skip_all => 'no cross compiler';
for my $isa (@isas, grep { $_ eq 'arm' } map { s/thumb/arm/r } @isas) {
    my @flags = qw(-O2 -g -fno-optimize-sibling-calls);
    my @objects = (cross_compile($isa, source('reference.c', 3), 'reference.o', @flags), cross_compile($isa, source('candidate.c', 4), 'candidate.o', @flags));
    my ($alone, $mapped) = map { verdicts(@objects, '--target', "gcc-$isa", @$_) } [], [ '--map', $objects[0] ];
    like($alone->{ $_->[0] },  qr/^(?:$_->[1])/, "$isa: $_->[0]")             for @cases;
    like($mapped->{ $_->[0] }, qr/^$_->[2]/, "$isa: $_->[0], with a map") for @cases;
}

# Code that only looks like evidence. Each is the instruction set, the reference, the candidate and the verdict.
my %in_assembly = (
    'a word past the return address is no part of a stack object' => [ 'thumb',
        'sub sp, #4; push {r4, lr}; sub sp, #4; str r2, [sp]; str r3, [sp, #12]; mov r0, sp; bl outside; add sp, #4; pop {r4}; pop {r3}; add sp, #4; bx r3',
        'push {r4, lr}; sub sp, #8; str r2, [sp]; mov r0, sp; bl outside; add sp, #8; pop {r4}; pop {r0}; bx r0', 'same' ],
    'a struct copy is no volatile read' => [ 'thumb',
        'movs r3, r0; ldmia r3!, {r1, r2}; ldr r0, [r0]; adds r0, r1; adds r0, r2; bx lr',
        'ldr r1, [r0]; ldr r0, [r0, #4]; adds r0, r1; adds r0, r1; bx lr', 'same' ],
    'nor is its last word' => [ 'thumb',
        'movs r3, r0; ldmia r3!, {r1, r2}; ldr r3, [r3]; ldr r0, [r0, #8]; adds r0, r3; adds r0, r1; adds r0, r2; bx lr',
        'ldmia r0!, {r1, r2, r3}; adds r0, r3, r3; adds r0, r1; adds r0, r2; bx lr', 'same' ],
    'two pointers that meet only after the first lap show no volatile place' => [ 'thumb',
        'push {r4, lr}; movs r2, #3; movs r4, #0; 1: ldr r3, [r1]; adds r4, r3; ldr r3, [r0]; adds r4, r3; movs r1, r0; subs r2, #1; bne 1b; movs r0, r4; pop {r4}; pop {r1}; bx r1',
        'ldr r1, [r1]; ldr r0, [r0]; adds r1, r0; lsls r0, #2; adds r0, r1; bx lr', 'same' ],
    'a word above an unwritten one is no stack argument' => [ 'thumb',
        'push {r4, lr}; sub sp, #8; str r3, [sp, #4]; bl outside; add sp, #8; pop {r4}; pop {r0}; bx r0',
        'push {r4, lr}; bl outside; pop {r4}; pop {r0}; bx r0', 'same' ],
    'a difference is named before the fault that it leads to' => [ 'thumb',
        map( { "push {r4, lr}; movs r0, #$_->[0]; bl outside; movs r4, r0; movs r0, r4; $_->[1]; pop {r4}; pop {r0}; bx r0" } [ 1, 'nop' ], [ 2, '.inst 0xde00' ] ),
        'differs: at call 1' ],
    'an argument that another call leaves out may be left over' => [ 'thumb',
        map( { "push {r4, lr}; bl outside; movs r1, #0; bl optional; movs r4, #7; $_; movs r0, r4; movs r1, #0; bl optional; pop {r4}; pop {r0}; bx r0" }
            'movs r2, #5; movs r4, r2', 'movs r4, #5' ), 'unknown: the reference may pass' ],
    'a load in a delay slot is no volatile read' => [ 'mips',
        'bnez $a1, 1f; lw $v0, 0($a0); lw $v0, 0($a0); addiu $v0, 1; 1: jr $ra; addiu $v0, 2',
        'lw $v0, 0($a0); sltiu $a1, 1; addu $v0, $a1; jr $ra; addiu $v0, 2', 'same' ],
    'a callee with an integer result leaves no float' => [ 'ppc',
        map( { "stwu 1, -16(1); mflr 0; stw 0, 20(1); bl outside; $_ cmpwi 3, 0; beq 1f; lfs 1, 0(3); 1: lwz 0, 20(1); mtlr 0; addi 1, 1, 16; blr" }
            '', 'fmr 1, 2;' ), 'same' ],
    'an address is the same by its upper half as by its rounded one' => [ 'ppc',
        'lis 3, (g + 0x8000)@h; ori 3, 3, (g + 0x8000)@l; blr', 'lis 3, (g + 0x8000)@ha; addi 3, 3, (g + 0x8000)@l; blr', 'same' ],
);
my %OPENING = (thumb => '.syntax unified; .thumb; .thumb_func', mips => '.set noreorder', ppc => '');
my $OPTIONAL = '.globl optional; .thumb_func; .type optional, %function; optional: cmp r1, #0; beq 1f; ldr r0, [r2]; 1: bx lr; .size optional, .-optional';
for my $name (sort keys %in_assembly) {
    my ($isa, $reference, $candidate, $verdict) = @{ $in_assembly{$name} };
    next unless grep { $_ eq $isa } @isas;
    my $count = 0;
    my @objects = map {
        my $text = "$OPENING{$isa}; .globl f; .type f, %function; f: $_; .size f, .-f" . ($isa eq 'thumb' ? "; $OPTIONAL" : '');
        cross_compile($isa, write_file('pair.s', "$text\n"), 'pair' . ++$count . '.o');
    } $reference, $candidate;
    like(verdicts(@objects, 'f', '--target', "gcc-$isa")->{f}, qr/^$verdict/, $name);
}

done_testing;
