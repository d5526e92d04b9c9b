# The behaviour check on pairs written to differ in one way, or to differ in nothing that counts.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use CrossCompile;
use Liftbench;
use Test::More;

my $declarations = <<'END';
struct Pair { int x, y; };
struct Node { struct Node *next; int value; };
struct Big { int words[40]; };
extern int g, h, table[];
void tick(void), tock(void), take(int), narrow(unsigned char), many(int, int, int, int, int, int, int, int, int, int);
void look(struct Pair *), say(const char *), fill(int *), wide(int, long long), real(float, double);
int next(void);
void *memcpy(void *, const void *, unsigned);
#define PORT (*(volatile unsigned *)0x040000d4)
END

# Most of this is behind a condition that no input will meet.
sub rare {
    return 'if ((a * a * 0x9e3779b9 ^ b * b * 0x85ebca6b) == 0x13572469) { if (next()) tick(); else if (next()) tock();'
      . ' g = next(); h = next(); many(1, 2, 3, 4, 5, 6, 7, 8, 9, g); }';
}
my $UNREACHED = qr/^unknown: too few instructions were reached: \d+ of \d+/;

# The name, the expected verdict, the head, the reference's body and the candidate's.
my @cases = (
    [ constant => qr/^differs: the reference returns/, 'int (int a)', 'return a + 3;', 'return a + 4;' ],
    [ rare_value => qr/^differs.*argument 1 = 0x1234567[89]/, 'int (int a)',
        'if (a == 0x12345678) tick(); return 0;', 'if (a == 0x12345679) tick(); return 0;' ],
    [ bound => qr/^differs.*u32\[g\] = 0x3e8/, 'void (void)', 'if (h > 0) h = 1; else if (g < 1000) tick();',
        'if (h > 0) h = 1; else if (g <= 1000) tick();' ],
    [ deep_condition => qr/^differs/, 'void (int a, int *p)', 'if (a == 77 && p[1] == -900 && p[2] + 5 == 321) g = 1;',
        'if (a == 77 && p[1] == -900 && p[2] + 5 == 321) g = 2;' ],
    [ signedness     => qr/^differs/, 'int (int a)', 'return a < g;', 'return (unsigned)a < g;' ],
    [ scaled_pointer => qr/^differs/, 'int (int *p)', 'return p[1];', 'return p[4];' ],
    [ dropped_store  => qr/^differs: the reference leaves .* at h and the candidate does not/, 'void (int a)',
        'g = a; h = a;', 'g = a;' ],
    [ extra_store => qr/^differs: the candidate leaves/, 'void (int a)', 'g = a;', 'g = a; h = a;' ],
    [ call_order => qr/^differs: the reference calls tick and the candidate calls tock/, 'void (void)',
        'tick(); tock();', 'tock(); tick();' ],
    [ load_across_call  => qr/^differs/, 'int (void)', 'int a = g; tick(); return a;', 'tick(); return g;' ],
    [ store_across_call => qr/^differs/, 'void (void)', 'g = 1; tick();', 'tick(); g = 1;' ],
    [ load_across_store => qr/^differs.*overlap/, 'int (int *p, int *q)', 'int a = *p; *q = 5; return a;', '*q = 5; return *p;' ],
    [ stack_argument => qr/^differs.*as argument 10/, 'void (int a)', 'many(1, 2, 3, 4, 5, 6, 7, 8, 9, a);',
        'many(1, 2, 3, 4, 5, 6, 7, 8, 9, -a);' ],
    [ pair_argument  => qr/^differs/, 'void (long long a)', 'wide(1, a);', 'wide(1, (int)a);' ],
    [ float_argument => qr/^differs/, 'void (float a, double b)', 'real(a, b);', 'real(a, b + 1);' ],
    [ float_result   => qr/^differs/, 'float (float a)', 'return a * 2;', 'return a * a;' ],
    [ not_a_number   => qr/^differs/, 'int (float a, float b)', 'return a < b;', 'return !(a >= b);' ],
    [ stack_object => qr/^differs.*stack object with 2 at \+4/, 'void (void)', 'struct Pair p = {1, 2}; look(&p);',
        'struct Pair p = {1, 3}; look(&p);' ],
    [ out_parameter => qr/^differs/, 'int (void)', 'struct Pair p; look(&p); return p.y;', 'struct Pair p; look(&p); return p.x;' ],
    [ changed_local => qr/^differs/, 'int (int a)', 'int b = a; fill(&b); return b;', 'int b = a; fill(&b); return a;' ],
    [ put_back => qr/^same/, 'void (void)', 'int b = 1; fill(&b); b -= g > 5; fill(&b);',
        'int b = 1; fill(&b); if (g > 5) b--; fill(&b);' ],
    [ not_put_back => qr/^differs/, 'void (void)', 'int b = 1; fill(&b); b -= g > 5; fill(&b);',
        'int b = 1; fill(&b); if (g > 6) b--; fill(&b);' ],
    [ string        => qr/^differs/, 'void (void)', 'say("left");', 'say("lefty");' ],
    [ callee        => qr/^differs/, 'void (void (**p)(void))', 'p[0](); g = 1;', 'p[1](); g = 1;' ],
    [ late_case => qr/^differs/, 'void (int a)', map {
        "switch (a) { case 20: tick(); break; case 21: tock(); break; case 22: g = 4; break; case 23: h = 9; break;"
          . " case 25: take(1); break; case 26: next(); break; case 29: g = $_; }" } 1, 2 ],
    [ list_walk => qr/^differs/, 'int (struct Node *n)', 'int s = 0; for (; n; n = n->next) s += n->value; return s;',
        'int s = 0; for (; n; n = n->next) s |= n->value; return s;' ],
    [ long_loop => qr/^differs/, 'void (void)', map {"int i; for (i = 0; i < $_; i++) table[i] = i;"} 9000, 8999 ],
    [ device_writes => qr/^differs.*device register/, 'void (void)', 'PORT = 1; PORT = 2;', 'PORT = 2;' ],
    [ device_reads  => qr/^differs/, 'int (void)', 'return PORT - PORT;', 'return 0;' ],
    [ uninitialised_candidate => qr/^differs/, 'int (int a)', 'return a;', 'volatile int b; return b;' ],

    [ store_order     => qr/^same$/, 'void (int a)', 'g = 1; h = a;', '*(volatile int *)&h = a; g = 7; *(volatile int *)&g = 1;' ],
    [ store_width     => qr/^same$/, 'void (int *p)', '*p = 0;', 'volatile char *q = (char *)p; q[0] = q[1] = q[2] = q[3] = 0;' ],
    [ idle_store      => qr/^same$/, 'void (void)', 'h = 1;', '*(volatile int *)&g = g; h = 1;' ],
    [ division_helper => qr/^same$/, 'int (int a)', 'return a / 8 + a % 8;', 'volatile int b = 8; return a / b + a % b;' ],
    [ wide_helper => qr/^same$/, 'long long (long long a)', 'return a / 4 + a % 4 * 8;',
        'volatile long long b = 4; return a / b + a % b * (2 * b);' ],
    [ float_helper => qr/^same$/, 'float (short a)', 'return a * 2;', 'volatile double b = a; return b + b;' ],
    [ block_copy => qr/^same$/, 'void (struct Big *p)', 'struct Big b; memcpy(&b, p, sizeof b); tick(); memcpy(p, &b, sizeof b);',
        'volatile int b[40]; int i; for (i = 0; i < 40; i++) b[i] = p->words[i]; tick(); while (i--) p->words[i] = b[i];' ],
    [ frame_layout => qr/^same$/, 'int (int a)', 'struct Pair p = {a, 2}; look(&p); return p.y;',
        'volatile int pad[9]; struct Pair p = {a, 2}; pad[0] = pad[8] = 5; look(&p); return p.y;' ],
    [ parameter_home => qr/^same$/, 'int (int a, int b, int c, int d, int e, int f)', 'fill(&a); return e;',
        'volatile int pad[9]; int copy = a; pad[0] = pad[8] = 5; fill(&copy); return e;' ],
    [ stack_parameter => qr/^same$/, 'int (int a, int b, int c, int d, int e, int f)', 'fill(&e); return a;',
        'int copy = e; fill(&copy); return a;' ],
    [ nan_payload => qr/^same$/, 'double (double a)', 'volatile double one = 1; return a * one;', 'return a;' ],
    [ named_string     => qr/^same$/, 'void (void)', 'say("left");', 'static const char s[] = "left"; say(s);' ],
    [ narrow_parameter => qr/^same$/, 'int (unsigned char a)', 'return a;', 'volatile unsigned char b = a; return b;' ],
    [ zero_divisor     => qr/^same$/, 'int (int a, int b)', 'return a / b;', 'return b ? a / b : 77;' ],
    [ oversized_shift  => qr/^same$/, 'unsigned (unsigned a, unsigned b)', 'return a << b;', 'return b < 32 ? a << b : 77;' ],
    [ null_pointer     => qr/^same$/, 'int (int *p)', 'return *p;', 'return p ? *p : 77;' ],
    [ uninitialised_reference => qr/^same$/, 'int (int a)', 'volatile int b; if (a & 1) b = 3; return b;', 'return 3;' ],

    [ index_past_array => qr/^same$/, 'int (unsigned char i)', 'short a[3], b[3]; memcpy(a, &g, 6); memcpy(b, &h, 6); say((char *)b); return a[i & 7];',
        'short a[3], b[3]; memcpy(a, &g, 6); memcpy(b, &h, 6); say((char *)b); return (i & 7) < 3 ? a[i & 7] : 77;' ],
    [ index_past_frame => qr/^same$/, 'int (int i, int b, int c, int d, int e)',
        'int a[2]; a[0] = g; a[1] = e; fill(a); return a[i & 4];', 'int a[2]; a[0] = g; a[1] = e; fill(a); return i & 4 ? 77 : a[0];' ],

    [ endless => qr/^unknown: the reference does not return/, 'void (void)', ('for (;;) tick();') x 2 ],
    [ stuck   => qr/^unknown: the candidate runs on/, 'int (int a)', 'return 1;', 'while (a & 1); return 1;' ],
    [ forced        => qr/^same$/,  'void (unsigned a, unsigned b)', (rare()) x 2 ],
    [ forced_twice  => qr/^same$/,  'void (unsigned a, unsigned b)', ('if (a * a * 0x2545f491 == 0x7531) { tock(); ' . rare() . ' }') x 2 ],
    [ out_of_reach  => $UNREACHED, 'void (unsigned a, unsigned b)', rare(), rare() =~ s/9, g/9, h/r ],
    [ forced_branch => $UNREACHED, 'void (unsigned a, unsigned b)', rare(), rare() =~ s/else if \(next\(\)\)/else if (next() > 0)/r ],
    [ forced_value  => $UNREACHED, 'void (unsigned a, unsigned b)', rare(), rare() =~ s/0x13572469/0x1357246a/r ],
    [ forced_other  => $UNREACHED, 'void (unsigned a, unsigned b)', rare(), rare() =~ s/0x85ebca6b/0x85ebca6d/r ],
    [ forced_bound  => $UNREACHED, 'void (unsigned a, unsigned b)', map { rare() =~ s/\(\(a .*?69\)/(a * 0x9e3779b9 + 0x2545f491 < $_)/r } 5, 6 ],
);

sub source {
    my ($path, $side) = @_;
    return write_file($path, join "\n", $declarations, map { ($_->[2] =~ s/ \(/ $_->[0](/r) . " { $_->[$side] }" } @cases);
}

my @isas = available_isas() or plan skip_all => 'no cross compiler';
for my $isa (@isas) {
    my @objects = (cross_compile($isa, source('reference.c', 3), 'reference.o', qw(-O1 -g)),
        cross_compile($isa, source('candidate.c', 4), 'candidate.o', '-O1'));
    my $verdicts = verify_objects(@objects);
    like($verdicts->{ $_->[0] }, $_->[1], "$isa: $_->[0]") for @cases;
    for my $name (qw(list_walk out_of_reach)) {
        my $alone = liftbench('verify', @objects, $name, '--map', $objects[0]);
        is("$alone->{status} $alone->{out}", "1 $name: $verdicts->{$name}\n", "$isa: $name does not depend on what ran before");
    }
}
is(succeeds(qw(verify reference.o candidate.o store_order)), "store_order: same\n", 'the same behaviour exits 0');
refuses([qw(verify reference.o candidate.o missing)], qr/no function missing in common/);
refuses([qw(verify reference.o reference.c)],         qr/reference\.c: /);

done_testing;
