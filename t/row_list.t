# run --rows, with lists as people save them.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::Bin/lib";
use Liftbench;
use Test::More;

write_file('tiny/a.c', "int first(int a) { return a; }\nint second(int a) { return a + 1; }\nint third(int a) { return -a; }\n");
my @RUN = qw(run --corpus tiny --target gcc-thumb --target gcc-mips --mode lift -j 1 --out run --force --rows list.csv);

sub selected {
    write_file('list.csv', shift);
    my $run = liftbench(@RUN);
    return $run->{status} ? $run->{err} : join ' ', map { $_->{row} =~ s/^tiny:|gcc-//gr } read_table('run', 'rows');
}

my %saved = (
    'clean'                => "symbol,note\nfirst,a\nthird,b\n",
    'BOM and CRLF'         => "\xef\xbb\xbfsymbol,note\r\nfirst,a\r\nthird,b\r\n",
    'CR, and no last end'  => "symbol\rfirst\rthird",
    'semicolons'           => "note;symbol\n1,5;first\n\"a;b\";third\n",
    'tabs'                 => "note\tsymbol\n\tfirst\nb\tthird\n",
    'header case, padding' => "Note , SYMBOL \na,  first \nb,\xc2\xa0third\xc2\xa0\n",
    'all quoted'           => qq{"note, long";"Symbol"\n"two\nlines";"first"\n"";"third"\n},
    'blank rows'           => "\n\nsymbol,note\n\nfirst,a\n,\n  \nthird\n,,,\n",
    'a title'              => "Rows to \"try, again\nsep=;\n;;\nsymbol;note\nfirst;a\nthird;b\n",
    'bars'                 => "note|symbol\n1,5|first\n|third\n",
    'an empty heading'     => "\tsymbol\n1\tfirst\n2\tthird\n",
    'a quoted heading'     => qq{"by, row, first";symbol\na;first\nb;third\n},
    'a quoted title'       => qq{"Each, row, again"\nsymbol\nfirst\nthird\n},
    'two files joined'     => "symbol\nfirst\nsymbol\nthird\nfirst\n",
);
is(selected($saved{$_}), 'first:mips first:thumb third:mips third:thumb', $_) for sort keys %saved;

is(selected("symbol,row\nfirst,tiny:first:gcc-mips\n"), 'first:mips', 'an id wins over a symbol');
is(selected("symbol,target\nfirst,gcc-thumb\nthird,\n"), 'first:thumb third:mips third:thumb', 'a target narrows a symbol');
is(selected("row,change\ntiny:second:gcc-mips,lost\ntiny:old:gcc-mips,removed\n"), 'second:mips', 'a diff feeds a rerun');

like(selected("Title\r\n\r\nsymbol,note\r\nfirst,\"a\r\nb\"\r\nsecnod,\r\n"), qr/list.csv:6: unknown symbol 'secnod'; did you mean 'second'/, 'an unknown symbol');
is(selected("row\nthird\n"), selected("symbol\nthird\n"), 'a bare symbol under row');
like(selected("row\ntiny:third:gcc-thmub\n"), qr/list.csv:2: unknown row .*did you mean 'tiny:third:gcc-thumb'/, 'an unknown row');
like(selected("name\nfirst\n"),                 qr/no header line with a 'row' or a 'symbol' column/, 'no such column');
like(selected("row,change\n"),                  qr/names no rows/,                     'an empty list');
like(selected("symbol\n\"first\nthird\n"),      qr/list.csv:2: a quote is never closed/, 'an open quote swallows nothing');
like(selected("\xff\xfe" . "symbol\nfirst\n" =~ s/(.)/$1\0/gsr), qr/not UTF-8 text.*UTF-16/, 'UTF-16');

done_testing;
