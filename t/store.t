# The run store: damage, limits, other writers, and merge, which reads and writes every table.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

my @ROWS = (matched('a', gates => [ [ 't', 'g', 1, 0 ] ]), missed('b', 3));
my $HEADER = 'row,project,symbol,target,outcome,score,max_score,insns,candidates,variations,source_hash,verified,reason';

sub with_rows { my ($text) = @_; write_table(write_run('run', []), 'rows', $text); return [qw(summary run)] }

subtest 'a damaged table is refused by name, whichever command reads the run' => sub {
    my %damage = (
        truncated => sub { substr $_[0], 0, -5 },
        emptied   => sub {''},
        flipped   => sub { my $bytes = shift; substr($bytes, -8, 1) ^= "\x01"; $bytes },
        extended  => sub {"$_[0]and more"},
        plain     => sub {"row,source\n"},
    );
    for my $table (qw(rows gates sources timings aligned candidates)) {
        for my $kind (sort keys %damage) {
            my $path = write_run('run', \@ROWS) . "/$table.csv.zst";
            write_file($path, $damage{$kind}->(read_file($path)));
            refuses([qw(summary run)], qr{run/$table\.csv\.zst is damaged}, "$table $kind");
        }
    }
    unlink write_run('run', \@ROWS) . '/sources.csv.zst';
    refuses([qw(summary run)], qr{cannot read run/sources.csv.zst});
};

subtest 'bad lines are refused with their place' => sub {
    my $line = "p:f:t,p,f,t,match,0,4,4,1,,ab,,";
    refuses(with_rows("$HEADER\n$line\np:g:t,p\n"),                  qr/rows.csv.zst:3: 2 fields, but the header has 13/);
    refuses(with_rows("$HEADER\r\n\r\n$line\r\n$line\r\n"),          qr/rows.csv.zst:4: the row 'p:f:t' is repeated/);
    refuses(with_rows("$HEADER\n" . $line =~ s/match/mtach/r),       qr/:2: 'mtach' is not a valid outcome/);
    refuses(with_rows("$HEADER\n" . $line =~ s/,0,/,-1,/r),          qr/:2: '-1' is not a valid score/);
    refuses(with_rows("$HEADER\n$line\"open\n\n\n"),                 qr/:2: a quote is never closed/);
    refuses(with_rows("$HEADER\n${line}a\0b\n"),                     qr/:2: a field holds a NUL byte/);
    refuses(with_rows($HEADER =~ s/outcome/result/r),                qr/:1: the column 'outcome' is missing/);
    write_table(write_run('run', \@ROWS), 'sources', "row,source\ngame:b:cc,x\ngame:a:cc,y\n");
    refuses([qw(show run a)], qr/sources.csv.zst:3: the row 'game:a:cc' is out of order/);
    write_table('run', 'sources', "row,source\ngame:z:cc,x\n");
    refuses([qw(show run a)], qr/sources.csv.zst:2: the row 'game:z:cc' is not in rows.csv.zst/);
};

subtest limits => sub {
    refuses(with_rows("$HEADER\n" . 'x' x (9 << 20)), qr/a field is larger than the limit of 8 MiB/);
    refuses(with_rows("$HEADER\n" . ',' x 20000),     qr/limit of 16384 columns/);
    my $megabyte = read_file(write_table('run', 'gates', "\n" x (1 << 20)));
    my $path     = write_run('run', \@ROWS) . '/gates.csv.zst';
    write_file($path, read_file($path) . $megabyte x 10_000);
    refuses([qw(summary run)], qr/gates.csv.zst:\d+: more than the limit of 34 MiB/);
};

subtest 'run.csv' => sub {
    refuses([ 'summary', write_run('run', \@ROWS, format => 2) ],     qr/has format 2, and this liftbench reads up to format 1/);
    refuses([ 'summary', write_run('run', \@ROWS, format => 'one') ], qr/run.csv is damaged/);
    refuses([ 'summary', write_run('run', \@ROWS, complete => 'no') ], qr/incomplete/);
    refuses([qw(summary nowhere)], qr/nowhere is not a run: there is no such folder/);
    refuses([qw(summary .)],       qr/is not a run: it has no run.csv/);
};

subtest 'columns are found by name, and only the first ones are needed' => sub {
    my $reversed = join ',', 'later', reverse split /,/, $HEADER;
    with_rows("$reversed\nx,why not,,,,0,7,,,declined,t,f,p,p:f:t");
    unlink map {"run/$_.csv.zst"} qw(aligned candidates timings);
    like(succeeds(qw(show run f)), qr/^outcome +declined\nreason +why not\ninsns +7$/m);
};

sub shard { my ($index, $count, $rows, %rest) = @_; return write_run("shard$index", $rows, shard => "$index/$count", %rest) }

subtest 'any text comes back as it went in' => sub {
    srand 2;
    my @pieces = ('=', '+', '-', '@', "'", '"', ',', ';', ' ', "\t", "\r", "\n", 'a', "\xc3\xa9");
    my @texts  = ('=1+1', '@cmd', "'=x", "'plain", map { join '', map { $pieces[ rand @pieces ] } 0 .. rand 6 } 1 .. 300);
    my $guard  = sub { $_[0] =~ s/^(?='*[-=+@\t\r])/'/r };
    my @rows   = map { matched(sprintf('f%03d', $_), source => $guard->($texts[$_])) } 0 .. $#texts;
    local *StoredRun::csv_line = sub { join(',', map { '"' . ($_ // '') =~ s/"/""/gr . '"' } @_) . "\n" };
    succeeds('merge', shard(1, 1, \@rows), qw(--out texts));
    is_deeply([ map { $_->{source} } read_table('texts', 'sources') ], [ map { $guard->($_) } @texts ], 'no stored field starts a formula');
    succeeds(qw(export texts exported));
    is_deeply([ map { read_file(sprintf 'exported/game.f%03d.cc.c', $_) } 0 .. $#texts ], \@texts, 'and reading undoes that');
};

subtest 'loops and gotos are counted in the C' => sub {
    my %sources = (
        none     => 'int format, do_while; char *s = "for \" while"; /* goto x */',
        loops    => 'for (;;) while (a) do b(); while (c);',
        forward  => 'goto out; x = a ? b : c; out: return;',
        backward => 'again: if (f()) goto again;',
    );
    succeeds('merge', shard(1, 1, [ map { matched($_, source => $sources{$_}) } keys %sources ]), qw(--out shapes));
    is_deeply({ map { $_->{symbol} => "$_->{loops} $_->{gotos}" } read_table('shapes', 'rows') },
        { none => '0 0', loops => '3 0', forward => '0 1', backward => '1 1' });
};

subtest merge => sub {
    my @rows = (@ROWS, declined('c', 'swi'), missed('d', 1, aligned => [ [ 'inserted', '', '', 2, 'nop' ] ], tried => [ [ '', 1, 10, 5 ] ]));
    succeeds('merge', shard(1, 1, \@rows), qw(--out whole));
    my @shards = (shard(2, 3, [ @rows[ 0, 2 ] ], 'local.jobs' => 4), shard(3, 3, []), shard(1, 3, [ @rows[ 1, 3 ] ]));
    like(succeeds('merge', @shards, qw(--out merged)), qr/^game +cc +4 +1 +25.0%/m);
    is(read_file("merged/$_.csv.zst"), read_file("whole/$_.csv.zst"), "$_: the same bytes") for qw(rows sources gates aligned candidates);
    is_deeply([ map { join ',', @$_{qw(row kind reference_offset candidate)} } read_table('merged', 'aligned') ], ['game:d:cc,inserted,,nop']);
    ok(!exists read_settings('merged')->{shard} && !-e 'merged/journal', 'the result is a whole, finished run');

    refuses([ 'merge', @shards, qw(--out merged) ],          qr/already holds a finished run/);
    refuses([ 'merge', @shards, qw(--out shard1 --force) ],  qr/is one of the shards/);
    refuses([qw(merge shard1 shard3 --out x)],               qr{shard 2/3 is missing});
    refuses([qw(merge shard1 shard2 --out x)],               qr{shard 3/3 is missing});
    refuses([ 'merge', @shards, qw(shard2 --out x) ],        qr{shard 2/3 is repeated});
    refuses([qw(merge whole --out x)],                       qr/whole is not a shard/);
    refuses([ qw(merge shard1 shard2), shard(3, 4, []), qw(--out x) ], qr{shard is '1/3' against '3/4'});
    refuses([ qw(merge shard1 shard2), shard(3, 3, [], commit => 'bad'), qw(--out x) ], qr/commit is 'c0ffee' against 'bad'/);
    refuses([ qw(merge shard1 shard2), shard(3, 3, [], complete => 'no'), qw(--out x) ], qr/shard3 is an incomplete run/);
    ok(!-e 'x', 'a refused merge writes nothing');
    refuses([ qw(merge shard1 shard2), shard(3, 3, [ $rows[0] ]), qw(--out x) ], qr/game:a:cc was recorded twice/);
};

done_testing;
