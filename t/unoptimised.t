# Unoptimised code comes back as it was written. agbcc and IDO need not be here: t/unoptimised holds what they
# made of game.c. Debian's GCC compiles it afresh, and so shows that the C matches.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

my $folder = "$ROOT/t/unoptimised";

# Each function's body on one line, with its locals called a, b, c in the order of their declarations.
sub bodies {
    my ($run) = @_;
    my %bodies;
    for my $row (read_table($run, 'sources')) {
        my $name = (split /:/, $row->{row})[1];
        my ($body) = $row->{source} =~ /\b$name\([^;]*?\)\n\{\n(.*)\}\n\z/s;
        my ($locals, $letter) = ($body =~ /\A(.*?)\n\n/s ? $1 : '', 'a');
        for my $local ($locals =~ /(\w+)(?:\[\d+\])?;/g) {
            $body =~ s/\b$local\b/$letter/g;
            $letter++;
        }
        $bodies{$name} = join ' ', split ' ', $body;
    }
    return \%bodies;
}

my %shared = (
    Dispatch => 'switch (arg0) { case 1: Idle(); break; case 2: Walk(2); return; case 5: break; default: gFrame = 0; break; } Idle();',
    Gather   => 's32 a[4]; s32 b; b = gFrame; Fill(a); return a[2] + b;',
);
my %expected = (
    'agbcc-O0' => {
        %shared,
        Grade => 's32 a; s32 b; s16 c; a = arg0 + arg1; c = a >> 3; Walk(c); if (a > 90) { return 2; } else { Idle(); } return c;',
        Tick  => 'arg0->field_4++; arg0->field_C += 1; arg0->field_8 = 0;'
          . ' if ((arg0->field_4 > 10 && gFrame != 0) || arg0->field_6 < 0) { Idle(); }',
        Count => 's32 a; s32 b; b = 0; for (a = 0; a < arg0; a++) { if (gTable[a] == 0) { continue; }'
          . ' if (gTable[a] < 0) { break; } Walk(a); b = gTable[a] + b; } return b;',
        Clear  => 'for (; arg1 != 0; arg1--) { *arg0++ = 0; }',
        Choose => 'Walk(arg0 == 0 ? gFrame : 8);',
        Reward => 'register s32 a; a = Roll(); gPlayer->field_C = a;',
    },
    'ido7.1-g' => {
        %shared,
        Grade => 's32 a; s32 b; s16 c; a = arg1 + arg0; c = a >> 3; Walk(c); if (a >= 91) { return 2; } else { Idle(); } return c;',
        Tick  => 'arg0->field_4++; arg0->field_C++; arg0->field_8 = 0;'
          . ' if ((arg0->field_4 >= 11 && gFrame != 0) || arg0->field_6 < 0) { Idle(); }',
        Count => 's32 a; s32 b; b = 0; for (a = 0; a < arg0; a++) { if (gTable[a] == 0) { continue; }'
          . ' if (gTable[a] < 0) { break; } Walk(a); b += gTable[a]; } return b;',
        Clear  => 'for (; arg1 != 0; arg1--) { *arg0 = 0; arg0++; }',
        Choose => 'Walk(arg0 != 0 ? 8 : gFrame);',
        Reward => 'register s32 a; a = Roll(); gPlayer->field_C = a;',
    },
);
for my $target (sort keys %expected) {
    succeeds('import', $target, "$folder/$target.s", '--target', $target, '--out', $target);
    succeeds(qw(run --mode lift --corpus), $target, '--out', "$target-run");
    is_deeply(bodies("$target-run"), $expected{$target}, $target);
}

# What agbcc writes for `void Say(void) { total = 0; say("a"); }`, and a table whose strings come after it.
write_file('pools.s', <<'END');
.gcc2_compiled.:
    .section .rodata
.Ltext: .asciz "a"; .align 2
    .word total, .Ltext
names.3: .word .Lname; .size names.3, 4
.Lname: .asciz "b"; .align 2
    .word names.3
    .text; .thumb
    .globl Say, Name; .type Say, function; .type Name, function
Say: push {r7, lr}; mov r7, sp; ldr r0, =total; mov r1, #0; str r1, [r0]; ldr r0, =.Ltext; bl say; pop {r7}; pop {r0}; bx r0; .pool
Name: push {r7, lr}; mov r7, sp; ldr r0, =names.3; bl say; pop {r7}; pop {r0}; bx r0; .pool
END
like(liftbench(qw(lift pools.s --name Say --target agbcc-O0 --mode lift))->{out}, qr/say\("a"\)/, 'a string ends before the copy of a pool');
like(liftbench(qw(lift pools.s --name Name --target agbcc-O0 --mode lift))->{out}, qr/\{"b"\}/, 'as does one of a table');

write_file('game/game.c', read_file("$folder/game.c"));
succeeds(qw(run --corpus game --target gcc-thumb-O0 --budget 8 --out gcc));
my $rows = rows_of('gcc');
is($rows->{$_}{outcome}, 'match', "$_ matches on gcc-thumb-O0") for qw(Grade Tick Clear Choose Gather Reward);
is($rows->{$_}{verified}, 'same', "$_ does the same") for qw(Count Dispatch);

done_testing;
