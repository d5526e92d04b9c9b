# Why a row moved, luck against loss, and cost: on real runs of part of the bundled corpus.
use strict;
use warnings;

use FindBin;
use JSON::PP;
use lib "$FindBin::Bin/lib";
use Liftbench;
use List::Util qw(first);
use Running;
use Test::More;

my @run = qw(run --target gcc-thumb --cache cache --no-verify --force);
sub moved { return parse_csv(liftbench('diff', @_, qw(--format csv))->{out}) }

sub causes_without {
    succeeds(@run, qw(--mode lift --out without --disable), @_);
    my %causes = map { $_->{cause} => 1 } moved(qw(lifted without));
    return join ' ', sort keys %causes;
}

succeeds(@run, qw(--mode lift --out lifted));
my $pass = 'switches';
is(causes_without($pass), "pass:$pass", 'a pass that is switched off is the cause of every move');
my $causes;
my $gate = first { $causes = causes_without($_) } map {"$_->{table}/$_->{gate}"} sort { $b->{rows} <=> $a->{rows} }
  grep { $_->{table} eq 'inline' && $_->{sound} } parse_csv(succeeds(qw(census lifted --format csv)));
is($causes, "gate:$gate", 'and so is a gate');

subtest "one row's story, and the gate's rows" => sub {
    my @moved = moved(qw(lifted without));
    my ($smallest) = sort { $a->{insns} <=> $b->{insns} || $a->{row} cmp $b->{row} } @moved;
    like(liftbench(qw(diff lifted without))->{out}, qr/^  gate:$gate +${\ scalar @moved} +0 +0 +\Q$smallest->{row}\E$/m,
        'causes are grouped, each with its smallest example');
    succeeds(@run, qw(--mode primary --only), "^$smallest->{row}\$", '--out', @$_) for ['one'], [ qw(other --disable), $gate ];
    like(succeeds(qw(show other --base one), $smallest->{row}),
        qr/^site +[0-9a-f]+ .*^gate +$gate refused the site in the base.*^\@\@.*beside base.*beside new/ms, 'show --base');
    my $story = decode_json(succeeds(qw(show other --base one --format json), $smallest->{row}));
    is_deeply([ @$story{qw(cause gate)}, $story->{base}{source} ne $story->{new}{source} ], [ "gate:$gate", $gate, 1 ], 'as JSON');

    my $rows     = succeeds(qw(census lifted --rows-of), $gate);
    my @expected = map {"$_->{row} $_->{sites}"} grep { "$_->{table}/$_->{gate}" eq $gate && $_->{sites} } read_table('lifted', 'gates');
    is_deeply([ map {"$_->{row} $_->{count}"} parse_csv($rows) ], \@expected, 'census --rows-of');
    succeeds(@run, qw(--mode lift --out listed --rows), write_file('rows.csv', $rows));
    is(scalar(read_table('listed', 'rows')), scalar @expected, 'feeds run --rows');
    is(liftbench(qw(census without --rows-of), $gate)->{status}, 1, 'and says no when there are none');
    my ($change) = parse_csv(succeeds(qw(census without --base lifted --format csv --name), $gate));
    is_deeply([ @$change{qw(base_rows rows sites)} ], [ scalar @expected, 0, 0 ], 'census --base');
};

# So small a budget that the order of the moves decides which rows match.
my @search = (@run, qw(--budget 5 --shard 1/3 --out));
sub shuffling { local $ENV{SHUFFLE} = shift; return capture("$PROGRAM-faulty", @_) }
sub changes { my %count; $count{ $_->{change} }++ for moved(@_); return \%count }
succeeds(@search, 'base');

subtest 'another order of the search loses and gains nothing' => sub {
    my $raw;
    my $seed = first { shuffling($_, @search, 'shuffled'); $raw = changes(qw(base shuffled)); $raw->{lost} || $raw->{gained} } 1 .. 8;
    ok($seed, 'though it finds other matches');
    is_deeply([ grep { $_->{cause} ne 'search' } moved(qw(base shuffled)) ], [], 'whose cause is the search');
    my @losing = $raw->{lost} ? qw(base shuffled) : qw(shuffled base);
    my $losses = changes(@losing)->{lost};
    is(liftbench('check', @losing)->{status}, 1, 'check fails before the replay');
    like(shuffling($seed, qw(replay base shuffled))->{err} . liftbench(qw(replay shuffled base))->{err},
        qr/only by the program/, 'which the same build has to do');
    shuffling($seed, qw(replay shuffled base));
    succeeds(qw(replay base shuffled));
    is_deeply([ @{ changes(qw(base shuffled)) }{qw(lost gained missed found)} ], [ undef, undef, @$raw{qw(lost gained)} ], 'all are luck');
    like(succeeds('check', @losing), qr/^ok \d+ - $losses match(es)? that the search missed/m, 'check reports them apart');
    shuffling($seed, @search, 'shuffled');
    is(changes(@losing)->{lost}, $losses, 'a replay does not outlive its run');
};

subtest 'a real loss is never excused' => sub {
    my %wins;
    $wins{$_}++ for map { $_->{outcome} eq 'match' ? $_->{variations} =~ /([\w-]+)@/g : () } read_table('base', 'rows');
    my ($variation) = sort { $wins{$b} <=> $wins{$a} || $a cmp $b } keys %wins;
    for my $name ($variation, $pass) {
        succeeds(@search, qw(broken --disable), $name);
        my $before = rows_of('base');
        my @lost   = grep { $_->{change} eq 'lost' } moved(qw(base broken));
        my @real   = map { $_->{row} } grep { $name eq $pass ? $_->{cause} ne 'search' : $before->{ (split /:/, $_->{row})[1] }{variations} =~ /\b$name@/ } @lost;
        ok(scalar @real, "without $name, matches are lost");
        succeeds(qw(replay broken base));
        my %still = map { $_->{row} => 1 } grep { $_->{change} eq 'lost' } moved(qw(base broken));
        is_deeply([ grep { !$still{$_} } @real ], [], 'and stay lost');
        is(liftbench(qw(check base broken))->{status}, 1, 'so check fails');
        my ($ablated) = parse_csv(succeeds(qw(census base --ablate --thorough --format csv --name), $name));
        is($ablated->{lost}, scalar keys %still, 'an ablation counts the same losses');
    }
};

subtest '--reuse' => sub {
    like(liftbench(@search, qw(same --reuse base))->{err}, qr/(\d+) of \1 rows have the same/, 'with no change, nothing is searched');
    is_deeply(tables('same'), tables('base'), 'and the run is the same');
    succeeds(@search, qw(quick --reuse base --disable), $pass);
    is_deeply([ map {"$_->{row} $_->{change}"} grep { $_->{cause} ne 'search' } moved(qw(base quick)) ],
        [ map {"$_->{row} $_->{change}"} grep { $_->{cause} ne 'search' } moved(qw(base broken)) ], 'a changed primary is searched');
    refuses([ @run, qw(--budget 4 --shard 1/3 --out less --reuse base) ], qr/option\.budget/, 'another budget');
    refuses([ @search, qw(base --reuse base) ], qr/copied from/, 'its own folder');
};

subtest 'a target whose compiler is absent' => sub {
    write_file('toy/add.c', 'int Add(int a, int b) { return a + b; }');
    my @all = qw(run --corpus toy --all-targets --mode primary --out);
    delete local @ENV{qw(AGBCC IDO53 IDO71 GCC272KMC)};
    local $ENV{GCC272} = write_file('old/gcc', qq{#!/bin/sh\nunset COMPILER_PATH\nexec mips-linux-gnu-gcc -fno-pic -mno-abicalls "\$@" -mfp32\n});
    chmod 0755, $ENV{GCC272};
    succeeds(@all, 'with');
    delete $ENV{GCC272};
    succeeds(@all, 'absent');
    like(succeeds(qw(check with absent)), qr/^ok \d+ - the rows on gcc2\.7\.2 # SKIP GCC272 is not set/m, 'is named as skipped');
    succeeds(@all, qw(renewed --keep-skipped with));
    is_deeply(tables('renewed'), tables('with'), 'and keeps its rows in a renewed baseline');
};

done_testing;
