# diff and check, on runs written by hand.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

my $old_text = join '', map {"line $_\n"} 1 .. 20;
my $new_text = $old_text =~ s/line 2\n/line two\n/r =~ s/line 18\n//r;
write_run('base', [
    matched('kept', gates => [ [ 'sink', 'narrow', 2, 0 ], [ 'old', 'gone', 1, 0 ] ]),
    matched('loser'), missed('winner', 4), missed('sinking', 2), missed('rising', 9),
    missed('respelt', 3, source => $old_text), declined('unlocked', 'swi'), missed('locked', 5),
    declined('refused', 'swi'), matched('gone'),
]);
write_run('new', [
    matched('kept', gates => [ [ 'sink', 'narrow', 5, 0 ] ]),
    missed('loser', 12, max_score => 87), matched('winner', variations => 'defsite@4'), missed('sinking', 3),
    missed('rising', 1), missed('respelt', 3, source => $new_text), missed('unlocked', 7),
    declined('locked', 'swi'), declined('refused', 'other words'), matched('fresh'),
]);

subtest 'each moved row has its change' => sub {
    my $diff = liftbench(qw(diff base new --format csv));
    is($diff->{status}, 1, 'rows moved');
    my %lines = map { ($_->{row} =~ /:(.*):/)[0] => $_ } parse_csv($diff->{out});
    is_deeply({ map { $_ => $lines{$_}{change} } keys %lines },
        { loser => 'lost', winner => 'gained', sinking => 'worse', locked => 'worse', rising => 'better',
          unlocked => 'better', respelt => 'changed', fresh => 'added', gone => 'removed' });
    is_deeply([ @{ $lines{loser} }{qw(base_outcome base_score new_score new_max_score)} ], [ 'match', 0, 12, 87 ]);
    like($diff->{out}, qr/^row,change,/, 'the first two columns');
};

subtest text => sub {
    my $out = liftbench(qw(diff base new))->{out};
    like($out, qr/\A1 lost, 1 gained, 2 worse, 2 better, 1 changed, 1 added, 1 removed\n2 -> 2 \(\+0\) of 9 /, 'totals first');
    like($out, qr{^  game:loser:cc +10 +0/10 +12/87$}m, 'scores as N/M');
    like($out, qr{^  sink/narrow +2 -> 5 +\+3 +1 -> 1$}m, 'a census change');
    like($out, qr{^  old/gone +1 -> 0 +-1 +1 -> 0$}m, 'a gate that is gone');
    unlike($out, qr/\e|kept|refused/, 'no colour in a pipe, and no unmoved row');
};

subtest 'the unified diff is the one that diff -u gives' => sub {
    my $expected = capture('diff', '-u', write_file('a.c', $old_text), write_file('b.c', $new_text))->{out};
    my ($line) = parse_csv(liftbench(qw(diff base new -u --only respelt --format csv))->{out});
    is($line->{diff}, $expected =~ s/\A.*\n.*\n/'/r, 'behind the apostrophe that keeps it text');
    like(liftbench(qw(diff base new --unified))->{out}, qr{^\+\+\+ new/game:respelt:cc\n\@\@ -1,5 \+1,5 \@\@\n line 1\n-line 2\n\+line two$}m);
};

subtest 'seeded edits: the diff turns the old text into the new' => sub {
    srand 1;
    my $text = sub { join '', "start\n", map { chr(97 + rand 5) . "\n" } 1 .. rand 40 };
    my @texts = map { [ $text->(), $text->() ] } 0 .. 39;
    write_run("edits$_", do { my $side = $_; [ map { missed("f$_", $side + 1, source => $texts[$_][$side]) } 0 .. $#texts ] }) for 0, 1;
    for my $line (parse_csv(liftbench(qw(diff edits0 edits1 -u --format csv))->{out})) {
        my ($before, $after) = @{ $texts[ ($line->{row} =~ /(\d+)/)[0] ] };
        my @lines = split /^/, $before;
        for my $hunk (split /^(?=@@)/m, substr $line->{diff}, 1) {
            my ($old_count, $start) = $hunk =~ /^@@ -\d+,(\d+) \+(\d+)/;
            my $dropped = join '', splice @lines, $start - 1, $old_count, $hunk =~ /^[ +](.*\n)/mg;
            @lines = ('the context is wrong') if $dropped ne join '', $hunk =~ /^[ -](.*\n)/mg;
        }
        is(join('', @lines), $after, $line->{row});
    }
};

subtest markdown => sub {
    my $out = liftbench(qw(diff base new --format markdown))->{out};
    like($out, qr/\A\*\*Matches lost and gained:\*\* 1 lost, 1 gained/, 'a verdict line');
    like($out, qr/### lost.*### gained.*### worse.*### better/s, 'in order');
    write_run('many',      [ map { matched("f$_") } 10 .. 34 ]);
    write_run('many-lost', [ map { missed("f$_", 1) } 10 .. 34 ]);
    $out = liftbench(qw(diff many many-lost --format markdown))->{out};
    is(scalar(() = $out =~ /^\| game:/mg), 10, 'capped');
    like($out, qr/^and 15 more$/m, 'with a count of the rest');
};

subtest 'odd names stay text' => sub {
    my $id = "=a:<b>|*c*`\e[1m:\@d";
    write_run('odd', [ matched($id, source => "```\n") ]);
    write_run('odd-lost', [ missed($id, 1) ]);
    my $markdown = liftbench(qw(diff odd odd-lost --format markdown -u))->{out};
    ok(index($markdown, '| =a:\<b\>\|\*c\*\`\\\\x1b\[1m:\@d |') > 0, 'in Markdown');
    like($markdown, qr/^````diff\n.*^-```\n.*^````$/ms, 'the fence is longer than any in the C');
    like(liftbench(qw(diff odd odd-lost --format csv))->{out}, qr/^'=a:/m, 'in a spreadsheet');
    unlike(liftbench(qw(diff odd odd-lost -u))->{out}, qr/\e/, 'on a terminal');
};

subtest 'warnings' => sub {
    write_run('here', [ matched('f', reference_hash => 'aa') ], 'compiler.cc' => 'v1', 'option.budget' => 64, 'local.jobs' => 1);
    write_run('there', [ matched('f', reference_hash => 'bb') ], 'compiler.cc' => 'v2', 'option.budget' => 8, 'local.jobs' => 2, commit => 'f00');
    my $diff = liftbench(qw(diff here there));
    is($diff->{status}, 0, 'nothing moved');
    is($diff->{err}, <<~'END');
        liftbench: warning: the compilers differ: compiler.cc is 'v1' against 'v2'
        liftbench: warning: the options differ: option.budget is '64' against '8'
        liftbench: warning: the references differ in 1 row, such as game:f:cc
        END
    like(liftbench(qw(diff here there --format markdown))->{out}, qr/^> Warning: the compilers differ/m);
};

subtest 'nothing was compared' => sub {
    capture(qw(cp -r base copy));
    write_run('unfinished', [ matched('kept') ], complete => 'no');
    for my $command (qw(diff check)) {
        refuses([ $command, qw(base ./base/) ],    qr/the same run/);
        refuses([ $command, qw(base copy) ],       qr/the same run/);
        refuses([ $command, qw(base many) ],       qr/no row in common/);
        refuses([ $command, qw(base unfinished) ], qr/unfinished is an incomplete run/);
    }
    refuses([qw(diff base new --project gane)], qr/no project 'gane'; did you mean 'game'/);
};

sub broken_rules {
    my ($after, @flags) = @_;
    write_run('before', [ matched('a'), missed('b', 2), { row => 'c', outcome => 'failed' }, missed('d', 1, verified => 'differs') ]);
    my %rows = map { $_->{row} => $_ } matched('a'), missed('b', 2), { row => 'c', outcome => 'failed' }, missed('d', 1, verified => 'differs');
    %rows = (%rows, %$after);
    write_run('after', [ grep {defined} values %rows ]);
    my $check = liftbench(qw(check before after), @flags);
    return join ' ', "exit $check->{status}", $check->{out} =~ /^not ok (\d+)/mg;
}

subtest check => sub {
    is(broken_rules({}), 'exit 0', 'old faults do not count');
    is(broken_rules({ a => missed('a', 1) }), 'exit 1 1', 'a lost match');
    is(broken_rules({ b => undef }), 'exit 1 2', 'a vanished row');
    is(broken_rules({ e => { row => 'e', outcome => 'failed' } }), 'exit 1 3', 'a new row that fails');
    is(broken_rules({ b => { row => 'b', outcome => 'noncompile' } }), 'exit 1 4', 'a new noncompile');
    is(broken_rules({ b => missed('b', 2, verified => 'differs') }), 'exit 1 5', 'new wrong behaviour');
    is(broken_rules({ b => missed('b', 3) }), 'exit 0', 'a worse score passes');
    is(broken_rules({ b => missed('b', 3) }, '--strict'), 'exit 1 6', 'unless strict');

    require TAP::Parser;
    my $parser = TAP::Parser->new({ tap => my $tap = liftbench(qw(check base new))->{out} });
    $parser->run;
    is_deeply([ $parser->parse_errors, $parser->tests_run, $parser->failed ], [ 7, 1, 2 ], 'valid TAP');
    like($tap, qr{^#   game:loser:cc: 0/10 -> 12/87$}m, 'names the row');
};

subtest causes => sub {
    my $way = 'ssa,1, fold,2,t@4 structure,3,u/g@8 print,4,';
    my %cases = (
        skipped  => [ 'pass:fold',      'ssa,1, structure,5,u/g@8 print,6,' ],
        inserted => [ 'pass:early',     'ssa,1, early,7, fold,8,t/g@4 structure,5, print,6,' ],
        refused  => [ 'gate:t/g',       'ssa,1, fold,,t/g@4 structure,5,u/g@8 print,6,' ],
        elsewhere => [ 'pass:structure', 'ssa,1, fold,2,t@4 structure,5,u@c print,6,' ],
        regated  => [ 'pass:structure', 'ssa,1, fold,2,t@4 structure,5,u/h@8 print,6,' ],
        offered  => [ 'gate:u/g',       'ssa,1, fold,2,t@4 structure,3,u@8 print,4,' ],
        lucky    => [ 'search',         $way ],
        untold   => [ 'unknown',        '' ],
    );
    my @names = sort keys %cases;
    for my $side (0, 1) {
        write_run("way$side", [ map { missed($_, 1 + $side, source => "int f$side;\n") } @names ], stages => 'ssa early fold print');
        my @lines = map { my $name = $_; map {"game:$name:cc,$_\n"} split ' ', $side ? $cases{$name}[1] : $way } @names;
        write_table("way$side", 'stages', join '', "row,stage,fingerprint,rulings\n", @lines);
    }
    my %causes = map { $_->{row} => $_->{cause} } parse_csv(liftbench(qw(diff way0 way1 --format csv))->{out});
    is($causes{"game:$_:cc"}, $cases{$_}[0], $_) for @names;
};

subtest cost => sub {
    write_run('cheap', [ matched('a', candidates => 10, work => 1000), matched('b', candidates => 10, work => 1000) ]);
    write_run('dear',  [ matched('a', candidates => 9,  work => 1000), matched('b', candidates => 13, work => 1040) ]);
    like(succeeds(qw(diff cheap dear)), qr/^candidates: 20 -> 22 \(\+10\.0%\), moved in 2 rows\n.*\n  game:b:cc +10 +10 +13\n\nlifting work: 2000 -> 2040/m,
        'diff gives the counts, and the rows that grew');
    is(liftbench(qw(check cheap dear --max-cost), $_->[0])->{status}, $_->[1], "--max-cost $_->[0]") for [ 10, 0 ], [ '9.9%', 1 ], [ 'x', 2 ];
    like(liftbench(qw(check cheap dear --max-cost 1))->{out}, qr/^not ok \d+ - lifting work grew.*\n.*\n#   game:b:cc: 1000 -> 1040/m, 'names the row');
};

subtest 'accepted losses' => sub {
    write_run('whole',  [ map { matched($_) } qw(a b c d) ]);
    write_run('losing', [ missed('a', 1), matched('b'), missed('c', 1), missed('d', 0, outcome => 'failed', source => '') ]);
    my $check = sub { liftbench(qw(check whole losing --allow), write_file('allow.csv', shift), @_) };
    my $result = $check->("Accepted\r\n\r\nRow;Reason\r\ngame:a:cc;was false\r\ngame:b:cc;old\r\n", '--only', ':[ab]:');
    is($result->{status}, 0, 'do not fail');
    like($result->{out}, qr/^not ok 8 - game:a:cc is not lost # TODO was false$/m, 'are TODO');
    like($result->{out}, qr/^ok 9 - game:b:cc .* TODO old\n#   allow.csv:5: this line is no longer needed$/m, 'and say when they are stale');
    like($check->("symbol,reason\na,x\nd,y\n")->{out}, qr/^not ok 1 .*\n#   game:c:cc.*\nok 2 .*\nnot ok 3 /m, 'excuse no other row, and no fault');
    like($check->("row,reason\ngame:a:cc,\n")->{err}, qr/allow.csv:2: game:a:cc has no reason/, 'need a reason');
    is($check->("row,reason\n", '--only', ':b:')->{status}, 0, 'and may be none');
};

subtest 'a Markdown diff fits a comment' => sub {
    my $long = sub { my $word = shift; join '', map {"int $word$_;\n"} 1 .. 900 };
    for my $word (qw(old new)) {
        write_run("long-$word", [ map { matched("f$_", source => $long->($word)) } 1 .. 80 ]);
    }
    for my $limit (10, 1000) {
        my $comment = liftbench(qw(diff long-old long-new --unified --format markdown --limit), $limit)->{out};
        ok(length($comment) <= 65536 && length($comment) > 25000, "with --limit $limit");
        like($comment, qr/^\(the rest is cut\)\n```\n/m, 'and says what it cut');
    }
};

done_testing;
