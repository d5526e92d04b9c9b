# The report page, in a real browser.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use StoredRun;
use Test::More;

my $markup = '</script><img src=x onerror="document.title=1"><!--';
my @filler = map {
    matched(sprintf('f%03d', $_), insns => 100 + $_, bytes => 30, unit => 'src/filler', source => "int f$_;\n")
} 1 .. 200;

# Forty instructions, ten from each line of C. The 16th is new and the 36th has another register.
my @aligned = map { [ 'same', 2 * $_, "op$_", 2 * $_, "op$_", 1 + int($_ / 10) ] } 0 .. 39;
$aligned[15] = [ 'inserted', '', '', 30, 'movs r0, #1', 2 ];
$aligned[35] = [ 'register', 70, 'bx r0', 70, 'bx r1', 4 ];

my @main = (unit => 'src/main', bytes => 1000);
write_run('base', [
    @filler, matched($markup), matched('gone'), matched('broke'),
    matched('near', source => "int a;\nint b;\nint d;\nint e;\n"),
]);
write_run('new', [
    @filler,
    missed('near', 2, @main, source => "int a;\nint c;\nint d;\nint e;\n", timings => [ [9000] ],
        gates => [ [ 'sink', 'narrow', 2, 0 ] ], aligned => \@aligned),
    matched($markup, @main, source => "$markup\n", variations => 'defsite@2 defsite@8 inplace@4'),
    declined('broke', 'the lifter crashed', @main, outcome => 'failed'),
    declined('other:hard:cc', $markup, unit => $markup, bytes => 500),
    map { declined("other:$_:cc", 'swi', unit => 'bios', bytes => 250) } qw(swi swi2),
], 'option.only' => $markup, 'local.cache' => '/home/somebody');
succeeds(qw(report new --base base --out pages/report.html));
unlike(read_file('pages/report.html'), qr{<img|somebody}, 'neither markup from the run nor a local path is in the file');
refuses([qw(report new --base new --out same.html)], qr/the same run/);

# Debian's own Python, which is the one that has its Selenium.
my @python = qw(/usr/bin/python3 -B);
my $has_selenium = !capture(@python, '-c', 'import selenium')->{status};
for ([ Chromium => 'chromedriver' ], [ Firefox => 'geckodriver' ]) {
    my ($browser, $driver) = @$_;
  SKIP: {
        skip "$driver and python3-selenium are not installed", 1 if !$has_selenium || !have_tool($driver);
        local $ENV{HOME} = $SCRATCH;
        my $result = capture(@python, "$ROOT/t/browser/report.py", "In$browser");
        is($result->{status}, 0, "in $browser") or diag $result->{err};
    }
}

done_testing;
