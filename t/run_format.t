# A stored format-1 run opens whole. The fixture is never renewed: it stands for runs that users keep.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

my $fixture = "$ROOT/t/fixtures/run-format-1";

my $total = (parse_csv(succeeds('summary', $fixture, qw(--format csv))))[-1];
is_deeply([ @$total{qw(rows match nonmatch same)} ], [ 8, 7, 1, 8 ], 'its rows');

my $shown = succeeds('show', $fixture, qw(synthetic:FixedSine:gcc-thumb --candidates));
like($shown, qr/^    return \*\(gSineWave \+ arg0\);$/m,              'its C');
like($shown, qr/^4  ldrsh r0, \[r3, r0\]  4  ldrsh r0, \[r3, r0\]$/m, 'its instructions');
like($shown, qr{^inline/ADMIT +3 +0$}m,                               'its gates');
like($shown, qr{^ +2 +0/5 +0 +winner +address-form\@4$}m,             'its candidates');
like(succeeds('triage', $fixture), qr/ands in place of lsls +synthetic:GetPetLevel:gcc-thumb/, 'its triage');
succeeds('census', $fixture);
succeeds('report', $fixture, qw(--out page.html));

# Merging one shard reads every table and writes it again.
capture('cp', '-r', $fixture, 'shard');
write_file('shard/run.csv', read_file('shard/run.csv') . "shard,1/1\n");
succeeds(qw(merge shard --out rewritten));
for my $table (qw(rows sources gates aligned candidates timings)) {
    my @stored  = read_table($fixture, $table);
    my @columns = keys %{ $stored[0] };
    is_deeply([ map { +{ %$_{@columns} } } read_table('rewritten', $table) ], \@stored, "$table loses nothing");
}
is(liftbench('diff', $fixture, 'rewritten')->{out}, "no row moved\n7 -> 7 (+0) of 8 common rows match\n");

done_testing;
