# The report page, in a real browser.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Browser;
use Liftbench;
use StoredRun;
use Test::More;

my $markup = '</script><img src=x onerror="document.title=1"><!--';
my @filler = map { matched(sprintf('f%03d', $_), insns => 100 + $_, source => "int f$_;\n") } 1 .. 200;
write_run('base', [ @filler, matched('near', source => "int a;\nint b;\n"), matched($markup), matched('gone') ]);
write_run('new', [
    @filler,
    missed('near', 1, source => "int a;\nint c;\n", timings => [ [9000] ], gates => [ [ 'sink', 'narrow', 2, 0 ] ],
        aligned => [ [ 'same', 0, 'push {lr}', 0, 'push {lr}' ], [ 'inserted', '', '', 2, 'movs r0, #1' ] ]),
    matched($markup, source => "$markup\n", variations => 'defsite@2 defsite@8 inplace@4'),
    declined('other:hard:cc', $markup), declined('other:swi:cc', 'swi'), declined('other:swi2:cc', 'swi'),
], 'option.only' => $markup, 'local.cache' => '/home/somebody');
succeeds(qw(report new --base base --out pages/report.html));
unlike(read_file('pages/report.html'), qr{<img|somebody}, 'neither markup from the run nor a local path is in the file');
refuses([qw(report new --base new --out same.html)], qr/the same run/);

SKIP: {
    skip 'no Chromium on PATH or in $CHROMIUM', 1 unless Browser::program();
    subtest 'in a browser' => \&in_a_browser;
}

sub in_a_browser {
    my $page = Browser->new;
    $page->visit("$SCRATCH/pages/report.html");
    my $column = sub { $page->texts("$_[0] tbody td:nth-child($_[1])") };

    is($page->texts('main section:not([hidden]) h2')->[0], 'What moved', 'it leads with what moved');
    is_deeply($column->('#moved', 2), [qw(lost changed added added added removed)]);
    is_deeply($page->texts('#totals dd'), [qw(98.0% 205 201 1 3)], 'totals');
    is_deeply($column->('#rates .card:first-child', 4), [qw(99.5% 0.0%)], 'the rate by project');
    is_deeply($column->('#rates .card:nth-child(3)', 2), [ 5, 50, 150 ], 'rows by size');
    is_deeply($column->('#next .card:last-child', 2), [ 'swi', $markup ], 'decline reasons, ranked, as text');
    is_deeply($page->texts('#search .card:first-child td'), [qw(defsite 1 1 inplace 1 1)], 'variations that win');
    is($column->('#search .card:last-child', 1)->[0], 'game:near:cc', 'the slowest row');
    is(scalar @{ $column->('#rows', 1) }, 50, 'only one page of rows is drawn');

    $page->press('/', split //, 'NEAR');
    is_deeply($column->('#rows', 1), ['game:near:cc'], 'search, by keyboard');
    $page->press(('Tab') x 9, 'Enter');
    $page->wait_for('document.querySelector("dialog").open');
    is_deeply($page->texts('dialog pre'), [ "\@\@ -1,2 +1,2 \@\@\n int a;\n-int b;\n+int c;\n", "int a;\nint c;\n" ], 'the diff and the C');
    is_deeply($page->texts('dialog tr.inserted td'), [ '', '', '>', 2, 'movs r0, #1' ], 'the aligned instructions');
    $page->press('Escape');
    $page->wait_for('!document.querySelector("dialog").open');
    is($page->evaluate('document.activeElement.textContent'), 'game:near:cc', 'Escape returns to the row');

    $page->evaluate('query.value = ""');
    $page->press('/', 'f', ('Tab') x 5, 'Enter', 'Enter');
    is($column->('#rows', 1)->[0], 'game:f200:cc', 'sorting by size, twice for descending');
    $page->press(('Tab') x 4, 'Enter');
    $page->wait_for('document.querySelector("dialog").open');
    is_deeply($page->texts('dialog pre'), ["int f200;\n"], 'a row from a later block');
    $page->press('Escape');

    $page->evaluate('document.querySelectorAll("#moved button.row")[1].click()');
    $page->wait_for('document.querySelector("#detail-title").textContent.includes("img")');
    is($page->texts('dialog pre')->[1], "$markup\n", 'C stays text');
    is($page->evaluate('document.images.length'), 0, 'no markup came alive');

    my %background = map { $page->prefer($_); $_ => $page->evaluate('getComputedStyle(document.body).backgroundColor') } qw(light dark);
    is_deeply(\%background, { light => 'rgb(246, 247, 249)', dark => 'rgb(18, 21, 26)' }, 'light and dark');
    is(scalar $page->events('Network.requestWillBeSent'), 1, 'the page is all that was loaded');
    is_deeply([ $page->events('Runtime.exceptionThrown'), $page->events('Log.entryAdded') ], [], 'no error');
}

done_testing;
