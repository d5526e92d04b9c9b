# A run and an imported corpus that release 0.1.0 wrote open whole. The fixtures are never renewed.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Running;
use Test::More;

capture('cp', '-r', glob("$ROOT/t/fixtures/release-0.1.0/*"), '.');

my $total = (parse_csv(succeeds(qw(summary run --format csv))))[-1];
is_deeply([ @$total{qw(rows match nonmatch declined same)} ], [ 7, 5, 1, 1, 6 ], 'its rows');
like(succeeds(qw(show run Sell)), qr/gShop\.coins/, 'its C');
like(succeeds(qw(triage run)), qr/kept:Worth:own +18 +9\/19.*runs into data/s, 'its triage');
like(succeeds(qw(census run)), qr/^inline +ADMIT +[1-9]/m, 'its census');
like(succeeds(qw(export run exported)), qr/wrote 5 files/, 'its matches');
succeeds(qw(report run --out page.html));
succeeds(qw(history .));

capture(qw(cp -r run shard));
write_file('shard/run.csv', read_file('shard/run.csv') . "shard,1/1\n");
succeeds(qw(merge shard --out rewritten));
for my $table (qw(rows sources gates aligned candidates timings)) {
    my @stored  = read_table('run', $table);
    my @columns = keys %{ $stored[0] };
    is_deeply([ map { +{ %$_{@columns} } } read_table('rewritten', $table) ], \@stored, "$table loses nothing");
}

succeeds(qw(run --corpus corpus --budget 8 --out again));
is_deeply([ map { $_->{row} } read_table('again', 'rows') ], [ map { $_->{row} } read_table('run', 'rows') ], 'the corpus has every row');
is(rows_of('again')->{$_}{outcome}, 'match', "$_ still matches") for qw(Coins Haggle Price@market Price@shop Sell);
like(succeeds(qw(show again Sell)), qr/gShop\.coins/, 'with its map');
my $behaviours = read_settings('again')->{'behaviours.own'};
ok($behaviours =~ /\bkeeps-if-chains\b/ && $behaviours !~ /\bmerges-stores\b/, 'and its target, whose behaviours have been split since');
like(liftbench(qw(diff run again))->{out}, qr/of 7 common rows match/, 'the two runs compare');
like(succeeds(qw(census run --ablate --table inline --format csv)), qr/^table,gate,.*lost/, 'the stored run can be ablated');

done_testing;
