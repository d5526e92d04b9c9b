# triage: the kind of difference in an alignment, and the ranking of classes.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

# Each aligned line is "kind | reference | candidate".
my @cases = (
    [ 'registers only', 'register | adds r1, r2, r3 | adds r4, r2, r3', 'register | push {r4, lr} | push {r4, r5, lr}' ],
    [ 'operand order',  'register | adds r0, r1, r0 | adds r0, r0, r1' ],
    [ 'order only',     'deleted | movs r1, #1 |', 'same | ldr r0, [r4] | ldr r0, [r4]', 'inserted | | movs r1, #1' ],
    [ 'order only',     'register | str r1, [r0] | str r2, [r3]', 'register | str r2, [r3] | str r1, [r0]' ],
    [ 'order and operands', 'deleted | movs r1, #1 |', 'inserted | | movs r2, #1' ],
    [ 'block order',    'deleted | b .L10 |', 'inserted | | b .L14' ],
    [ 'an extra extension', 'inserted | | lsls r0, r0, #0x18', 'inserted | | lsrs r0, r0, #0x18', 'deleted | .2byte 0x0000 |' ],
    [ 'an extra extension',  'inserted | | andi $a0, $a0, 0xffff' ],
    [ 'a missing extension', 'deleted | extsh r3, r3 |' ],
    [ 'another kind of extension', 'replaced | asrs r0, r0, #0x10 | lsrs r0, r0, #0x10' ],
    [ 'branch sense', 'replaced | beq .L8 | bne .La', 'deleted | movs r0, #0 |', 'inserted | | movs r0, #0' ],
    [ 'branch sense', 'replaced | beqz $a0, .L8 | bnez $a0, .L8' ],
    [ 'signedness of a comparison', 'replaced | bls .L8 | ble .L8' ],
    [ 'signedness of a comparison', 'replaced | sltu $v0, $a0, $a1 | slt $v0, $a0, $a1' ],
    [ 'signedness of a comparison', 'replaced | cmpwi r3, 4 | cmplwi r3, 4' ],
    [ 'operand order of a comparison', 'register | cmp r2, r4 | cmp r4, r2', 'replaced | bls .L8 | bhs .L8' ],
    [ 'frame size', 'immediate | sub sp, #8 | sub sp, #0xc', 'immediate | str r0, [sp, #4] | str r0, [sp, #8]' ],
    [ 'frame size', 'immediate | addiu $sp, $sp, -0x18 | addiu $sp, $sp, -0x20' ],
    [ 'frame size', 'immediate | stwu r1, -0x10(r1) | stwu r1, -0x20(r1)' ],
    [ 'stack slots', 'immediate | lw $v0, 0x10($sp) | lw $v0, 0x14($sp)' ],
    [ 'an immediate', 'immediate | ldr r0, [r1, #4] | ldr r0, [r1, #8]' ],
    [ 'the literal pool', 'reference | .4byte gA+0x4 | .4byte gA' ],
    [ 'another symbol', 'reference | bl first | bl second' ],
    [ 'a branch target', 'branch | beq .L8 | beq .Lc' ],
    [ 'a missing register copy', 'deleted | adds r4, r0, #0 |', 'register | ldr r1, [r4] | ldr r1, [r0]' ],
    [ 'a missing register copy', 'deleted | or $s0, $a0, $zero |' ],
    [ 'an extra register copy',  'inserted | | mr r31, r3' ],
    [ 'an extra load',  'inserted | | lbz r9, 0(r3)' ],
    [ 'a missing jump', 'deleted | b .L20 |' ],
    [ 'an extra call',  'inserted | | jal helper', 'inserted | | nop' ],
    [ 'a missing address or pool load', 'deleted | ldr r0, .L20 |', 'deleted | .4byte gA |' ],
    [ 'ands in place of bics', 'replaced | bics r0, r1 | ands r0, r1' ],
    [ 'a missing adds', 'deleted | adds r1, #0x40 |', 'deleted | adds r1, r0, #0 |' ],
    [ 'many differences', ('inserted | | ldr r0, [r0]') x 11 ],
);

sub aligned { return [ map { my ($kind, $left, $right) = split / *\| */, $_, -1; [ $kind, 0, $left, 0, $right ] } @_ ] }

write_run('kinds', [ map { my (undef, @lines) = @{ $cases[$_] }; missed("f$_", 1, aligned => aligned(@lines)) } 0 .. $#cases ]);
my %class = map { $_->{row} => $_->{class} } parse_csv(succeeds(qw(triage kinds --format csv)));
is($class{"game:f$_:cc"}, $cases[$_][0], "$cases[$_][0]: $cases[$_][1]") for 0 .. $#cases;

my $registers = aligned('register | movs r1, #0 | movs r2, #0');
write_run('run', [
    matched('done'),
    missed('large',  6, insns => 90, aligned => $registers),
    missed('small',  1, insns => 4,  aligned => $registers),
    missed('middle', 2, insns => 30, aligned => $registers),
    missed('game:copy:other', 1, aligned => aligned('inserted | | mr r31, r3')),
    missed('wrong', 1, verified => 'differs', aligned => $registers),
    declined('a', 'ARM mode'), declined('b', 'swi', insns => 3), declined('c', 'swi'),
]);
is(succeeds(qw(triage run --examples 2)), <<'END', 'faults first, then classes by rows, smallest examples first');
8 of 9 rows to work on, in 5 classes

Wrong behaviour (1)
rows  class                                   smallest examples  insns  score
   1  behaves differently from its reference  game:wrong:cc         10   1/10

Nonmatches by kind of difference (4)
rows  class                   smallest examples  insns  score
   3  registers only          game:small:cc          4   1/10
                              game:middle:cc        30   2/10
   1  an extra register copy  game:copy:other       10   1/10

Declines by reason (3)
rows  class     smallest examples  insns  score
   2  swi       game:b:cc              3
                game:c:cc             10
   1  ARM mode  game:a:cc             10
END

my @messages = ('a.c:11: void value', 'a.c:190:4: void value', 'timed out: 3');
write_run('errors', [ map { +{ row => "f$_", outcome => 'noncompile', reason => $messages[$_] } } 0 .. $#messages ]);
is_deeply([ map { $_->{class} } parse_csv(succeeds(qw(triage errors --format csv))) ],
    [ 'void value', 'void value', 'timed out: 3' ], 'compiler messages group without their places');

sub symbols { return join ' ', map { $_->{row} =~ /:(.*):/ } parse_csv(liftbench(qw(triage run --format csv), @_)->{out}) }
is(symbols(qw(--target other)),               'copy',         'by target');
is(symbols(qw(--size 21-)),                   'middle large', 'by size');
is(symbols(qw(--size -3)),                    'b',            'by an upper bound');
is(symbols(qw(--class registers --within 2)), 'small middle', 'by class and score');
refuses([qw(triage run --size big)],    qr/--size must be a range/);
refuses([qw(triage run --size 999-)],   qr/no row that passes/);
refuses([qw(triage run --class swo)],   qr/did you mean 'swi'/);

done_testing;
