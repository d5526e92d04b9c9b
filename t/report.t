# The report page, in a real browser.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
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

# Debian's own Python, which is the one that has its Selenium.
my @python = qw(/usr/bin/python3 -B);
SKIP: {
    skip 'chromium-driver and python3-selenium are not installed', 1
      if !have_tool('chromedriver') || capture(@python, '-c', 'import selenium')->{status};
    local $ENV{HOME} = $SCRATCH;
    my $result = capture(@python, "$ROOT/t/browser/report.py");
    is($result->{status}, 0, 'in a browser') or diag $result->{err};
}

done_testing;
