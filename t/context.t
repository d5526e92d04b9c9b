# With a context, the output is what is pasted after it, in the project's own words.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

plan skip_all => 'needs arm-linux-gnueabi-gcc' unless have_tool('arm-linux-gnueabi-gcc');

my $data    = "$ROOT/t/context";
my @cpp     = ('-I', "$data/include", '-DACTOR_COUNT=4');
my @context = ('--context', "$data/include/game.h", @cpp);
my @gcc     = qw(arm-linux-gnueabi-gcc -O2 -mthumb -mcpu=arm7tdmi -mfloat-abi=soft -ffreestanding -fno-pic
  -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables -ffunction-sections -fdata-sections
  -fno-section-anchors -fno-inline -fno-ipa-ra -fno-ipa-icf -c);

sub compiled {
    my ($name, $text) = @_;
    my $result = capture(@gcc, @cpp, write_file("$name.c", $text), '-o', "$name.o");
    BAIL_OUT($result->{err}) if $result->{status};
    return "$name.o";
}

sub lift { my ($object, $name, @more) = @_; return liftbench('lift', $object, qw(--target gcc-thumb --name), $name, @more) }

# One test: every piece is in the text.
sub holds {
    my ($text, $pieces, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my @missing = grep { index($text, $_) < 0 } @$pieces;
    return ok(!@missing, $name) || diag("lacks '@missing' in:\n$text");
}

my $reference = read_file("$data/game.c");
my $game      = compiled('game', $reference);

subtest 'a run speaks as the project does' => sub {
    succeeds(qw(import game), $game, qw(--target gcc-thumb --out corpus));
    succeeds(qw(run --corpus corpus --out run), @context);
    my %source  = map { $_->{row}    => $_->{source} } read_table('run', 'sources');
    my %outcome = map { $_->{symbol} => $_->{outcome} } read_table('run', 'rows');
    my $pasted  = qq{#include "game.h"\n};
    while ($reference =~ m{((?:^/\* .* \*/\n)+)(?:.*;\n)*\w[^(\n#]*?(\w+)\(.*\{$}mg) {
        my ($comments, $name) = ($1, $2);
        my $text = $source{"game:$name:gcc-thumb"} // '';
        is(delete $outcome{$name}, 'match', "$name matches");
        holds($text, [ $comments =~ m{^/\* (.*) \*/$}mg ], "$name reads well");
        unlike($text, qr/typedef|struct (Sprite|Timer) \{/, 'and repeats nothing of the context');
        $pasted .= $text;
    }
    is_deeply(\%outcome, {}, 'no function was left out');
    is(capture(@gcc, @cpp, qw(-Wall -Werror -o pasted.o), write_file('pasted.c', $pasted))->{err},
        '', 'all of it compiles as one file, with no warning');
    like(succeeds(qw(show run game:Wake:gcc-thumb)), qr/MOOD_ANGRY/, 'the run can be shown');
};

subtest 'a run compiles what it reaches of a large context' => sub {
    my $unreached = join '', map {"struct Far$_ { int a; }; void Far$_(struct Far$_ *far);\n"} 1 .. 900;
    write_file('large.h', qq{$unreached#include "game.h"\nvoid Say(const char *) __attribute__((deprecated));\n});
    write_file('logged.yaml', "name: gcc-thumb\nextends: gcc-thumb\ncompiler: >-\n"
          . "  cat {{inputPath}} >> $SCRATCH/inputs && arm-linux-gnueabi-gcc {{flags}} -c {{inputPath}} -o {{outputPath}}\n");
    succeeds(qw(run --corpus corpus --target logged.yaml --only Wake|Fade|Greet --out large --context large.h), @cpp);
    my %rows = map { $_->{symbol} => $_ } read_table('large', 'rows');
    is("$rows{Wake}{outcome} $rows{Fade}{outcome}", 'match match', 'with the same matches');
    like("$rows{Greet}{outcome} $rows{Greet}{reason}", qr/^noncompile .*Say.* is deprecated/, 'and the same warnings as errors');
    is(scalar(() = read_file('inputs') =~ /void Far900/g), 3, 'all of it is compiled once to check it, and twice for the refusal');
};

subtest '--type and --proto' => sub {
    holds(lift($game, 'Bump', @context, '--type', 'data=struct Timer *')->{out},
        [ 'void Bump(void *data)', 'timer = data;', 'timer->total' ], 'a parameter keeps its prototype');
    holds(lift($game, 'Rewind', @context, '--type', 'gScratch = struct Timer *')->{out},
        ['((struct Timer *)gScratch)->ticks = 0;'], 'a declared global is cast');
    holds(lift($game, 'Unlisted', @context, '--type', 'gHidden=Mood', '--proto', 'void Hidden(const Sprite *shown)')->{out},
        [ 'extern Mood gHidden;', 'void Hidden(const Sprite *);' ], 'what the context lacks is declared as the user says');
    my $local = compiled('local', "void *Next(void); void Use(void); void Step(void) { int *p = Next(); Use(); p[2]++; }");
    holds(lift($local, 'Step', @context, '--type', 'data=struct Timer *')->{out}, [ 'struct Timer *data;', 'data->total' ], 'a local');
    my $alone = lift($game, 'Fade', '--proto', 'void Fade(u16 amount);');
    holds($alone->{out}, ['void Fade(unsigned short amount)'], 'with no context');
    like(lift($game, 'Fade', @context, '--type', 'nobody=int')->{err}, qr/the function has no 'nobody'/, 'an unused name');
    my @fade = ('lift', $game, qw(--target gcc-thumb --name Fade), @context);
    refuses([ @fade, qw(--type data) ],              qr/--type takes NAME=TYPE/);
    refuses([ @fade, '--type', 'data=Nothing *' ],   qr/--type:1: .*Nothing/);
    refuses([ @fade, '--proto', 'int Draw(int, int)' ], qr/--proto:1: conflicting types for 'Draw'/);
};

subtest 'a declaration in the way' => sub {
    my $object = compiled('other', <<~'C');
        void Draw(int, int); void Say(const char *); extern int gFrames;
        void Twice(void) { Draw(gFrames, 7); Say(0); }
        int Greet(int times) { return times * 5; }
        C
    my $callee = lift($object, 'Twice', @context);
    is($callee->{status}, 1, 'a call with one argument too many is no match');
    like($callee->{err}, qr/nonmatch.*in the way: Draw \(\S*game\.h:\d+\) would have to be `void Draw\(int32_t, int32_t\)`$/ms,
        'and only that declaration is named');
    unlike($callee->{out}, qr/void Draw|\(\*\)/, 'the C that is printed obeys it');
    my $own = lift($object, 'Greet', @context);
    is($own->{status}, 1, "nor is a function against its own prototype");
    like($own->{err}, qr/nonmatch.*in the way: Greet \(\S*game\.h:\d+\) would have to be `int32_t Greet\(int32_t arg0\)`/s, 'which is named');
    my $wide = lift(compiled('wide', 'extern int gFrames; int IsLast(int *p) { return p[1] + gFrames; }'), 'IsLast', @context, '--no-verify');
    like($wide->{err}, qr/nonmatch.*in the way: IsLast/s, 'a result that is wider than declared');
    like($wide->{out}, qr/^bool8 IsLast\(Sprite/m, 'gives C that obeys, and no cautious form of the C that does not');
    my $cast = lift(compiled('cast', 'extern short gFrames; int Low(void) { return gFrames; }'), 'Low', @context);
    is($cast->{status}, 0, 'a global of another type is no obstacle');
};

subtest 'a unit as the context' => sub {
    my $head = <<~'C';
        #include "game.h"
        typedef struct { int32_t fuel; uint16_t laps; } Kart;
        static struct { int32_t best; } *sRecords;
        static const uint8_t sName[] = TEXT("not C until the project's tool has run");
        static void Above(Kart *kart) { kart->fuel = secret; }
        C
    my $tail = "static int16_t Below(int16_t turn) { return turn; }\ntypedef struct { int32_t a; uint16_t b; } Late;\n";
    my $object = compiled('kart', <<~'C');
        extern int *sRecords; void Above(void *); short Below(short);
        void Race(void *data) { ((short *)data)[2] = Below(3); Above(data); }
        void Best(void) { int *records = sRecords; Above(0); *records = 1; }
        C
    my %stubs = (
        definition => 'static void Race(void *data) { ((Kart *)data)->laps = secret; }',
        naked      => '__attribute__((naked)) void Race(void) { asm(".include \"asm/Race.inc\""); if (0) { secret(); } }',
        included   => '__asm__(".include \"" "asm/kart" "/" "Race" ".s\"");',
        bare       => 'GLOBAL_ASM("asm/kart/Race.s")',
        inline     => "GLOBAL_ASM(\nglabel Race\n  lw \$v0, 4(\$a0)\n)",
        pragma     => '#pragma GLOBAL_ASM("asm/kart/Race.s")',
    );
    for my $kind (sort keys %stubs) {
        my $result = lift($object, 'Race', '--context', write_file("$kind.c", "$head$stubs{$kind}\n$tail"), @cpp);
        is($result->{status}, 0, "$kind: a match") or diag $result->{err};
        holds($result->{out}, ['static int16_t Below(int16_t);'], 'that declares what comes below it');
        unlike($result->{out}, qr/void Above|secret|Late/, 'but not what comes above');
        holds($result->{out}, [ 'static void Race(void *data)', 'kart->laps' ], 'in its own place') if $kind eq 'definition';
    }
    my $twins = "typedef struct { short x, y; } Size;\ntypedef struct { short x, y; } Spot;\nvoid Clear(Spot *spot) {}\nvoid Flip(void *data) {}\n";
    holds(lift(compiled('flip', 'void Flip(short *p) { p[1] = -p[0]; }'), 'Flip', '--context', write_file('twins.c', $twins))->{out},
        ['spot->y'], 'of two structs that fit, the one that its other functions take');
    my $nudge = "typedef struct { int id; union { signed char sData[4]; unsigned char uData[4]; } d; } Entity;\nint Nudge(Entity *);\n";
    my $stub  = 'int Nudge(Entity *me) { __asm__(".include \"Nudge.s\""); }';
    holds(lift(compiled('nudge', "${nudge}int Nudge(Entity *e) { return e->d.uData[2] * e->id; }"), 'Nudge', '--context', write_file('nudge-stub.c', "$nudge$stub\n"))->{out},
        ['me->d.uData[2]'], "a union's member of the right sign, and a parameter that only the stub names");
    holds(lift($object, 'Best', '--context', 'pragma.c', @cpp)->{out}, [ '__typeof__(*sRecords) *records;', 'records->best = 1;' ],
        'a struct with no name');
};

subtest 'files as users have them' => sub {
    my $flat = capture('cpp', '-P', '-dD', '-undef', '-nostdinc', @cpp, "$data/include/game.h")->{out} =~ s/^#define _.*\n//mgr;
    my $want = lift($game, 'Wake', @context)->{out};
    is(lift($game, 'Wake', '--context', write_file('my ctx; $HOME.c', "\xef\xbb\xbf// flat\n$flat" =~ s/\n/\r\n/gr))->{out},
        $want, 'one flat file, with CRLF, a byte order mark and an odd name');
    my $warns = write_file('warns.h', qq{#include "game.h"\nstatic inline int *Odd(long *p) { return p; }\n});
    is(lift($game, 'Wake', '--context', $warns, @cpp)->{out}, $want, 'headers with a warning of their own');
    holds(lift($game, 'DrawAll', '--context', write_file('macro.h', qq{#include "game.h"\n#define i 5\n}), @cpp)->{out},
        ['int32_t j;'], 'a local avoids the name of a macro');

    my @kept = glob "$ENV{XDG_CACHE_HOME}/liftbench/contexts/*";
    ok(scalar @kept, 'contexts are cached');
    write_file($_, substr(read_file($_), 0, -9)) for @kept;
    is(lift($game, 'Wake', @context)->{out}, $want, 'a damaged one is read again');
    for my $mood (qw(CROSS FURIOUS)) {
        write_file('edited/game.h', read_file("$data/include/game.h") =~ s/ANGRY/$mood/r);
        like(lift($game, 'Wake', '--context', write_file('edited/all.h', '#include "game.h"'), @cpp)->{out},
            qr/MOOD_$mood/, 'and so is one whose include has changed');
    }

    my @wake = ('lift', $game, qw(--target gcc-thumb --name Wake));
    refuses([ @wake, qw(--context absent.h) ], qr/--context: absent\.h is not there/);
    refuses([ @wake, '--context', write_file('lost.h', qq{\n#include "gone.h"\n}) ], qr/lost\.h:2.*gone\.h/);
    write_file('error.h', qq{#include "lost.h"\n});
    refuses([ @wake, '--context', write_file('chain.h', qq{#include "error.h"\n}) ], qr/lost\.h:2.*gone\.h/, 'past a header named error');
    refuses([ @wake, '--context', write_file('bad.h', "int a;\n\nWhat b;\n") ], qr/gcc-thumb refuses it: bad\.h:3.*What/);
    refuses([ @wake, qw(-I include) ], qr/name its file with --context/);
};

subtest 'run --map' => sub {
    capture(@gcc, @cpp, qw(-g game.c -o map.o));
    succeeds(qw(run --corpus corpus --map map.o --mode lift --only :Heal: --out mapped));
    like(+(read_table('mapped', 'sources'))[0]{source}, qr/->health = 99/, 'names the members');
    refuses([ qw(run --corpus corpus --map map.o), @context ], qr/cannot be given together/);
};

subtest 'layout is that of the target' => sub {
    write_file('old.yaml', "name: old\nextends: gcc-thumb\nbehaviours: [word-sized-structs]\n"
          . "layout-flags: -mabi=apcs-gnu --ignores-pragma-pack --ignores-anonymous-members\n");
    my $header = write_file('layout.h', <<~'C');
        struct Byte { char a; };
        struct __attribute__((packed)) Tight { char a; short b; };
        #pragma pack(1)
        struct Loose { char a; int b; };
        #pragma pack()
        struct All { char a; struct Byte byte; char b[sizeof(struct Byte)]; struct Tight tight; union { int i; }; char c; struct Loose loose; char last; };
        char Last(struct All *all);
        C
    my %offset = ('old.yaml' => 24, 'gcc-thumb' => 18);
    for my $target (sort keys %offset) {
        my $object = compiled('last', "char Last(char *p) { return p[$offset{$target}]; }");
        like(liftbench('lift', $object, qw(--name Last --mode lift --context), $header, '--target', $target)->{out},
            qr/return all->last;/, $target);
    }
};

subtest 'structs by value follow their prototypes' => sub {
    my $declarations = <<~'C';
        struct Pair { short x, y; }; struct Three { short x, y, z; }; struct Timed { int tag; long long when; };
        struct Pair Where(int); void Aim(struct Three), Log(int, struct Timed);
        int Sum(int n); void Aims(struct Three *three), Logs(struct Timed *timed);
        C
    my $object = compiled('values', $declarations . <<~'C');
        int Sum(int n) { struct Pair at = Where(n); return at.x + at.y; }
        void Aims(struct Three *three) { Aim(*three); }
        void Logs(struct Timed *timed) { Log(1, *timed); }
        C
    my %says = (Sum => qr/= Where\(n\)/, Aims => qr/^    Aim\(/m, Logs => qr/Log\(1, \*timed\)/);
    for my $name (sort keys %says) {
        my $result = lift($object, $name, '--mode', 'primary', '--context', write_file('values.h', $declarations));
        like("$result->{out}$result->{err}", qr/$says{$name}.*verified: same/s, $name);
    }
};

my $stale = lift(compiled('stale', 'void Ring(int); void Tick(int n) { Ring(n * 5 + 1); }'),
    'Tick', '--mode', 'primary', '--context', write_file('stale.h', "void Ring(void);\n"));
like($stale->{err}, qr/unknown: the reference may pass a value as argument word 1/, 'a prototype that lacks an argument is doubted');

done_testing;
