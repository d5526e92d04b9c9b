# Headless Chromium, driven over the DevTools pipe. It opens no socket and needs no driver.
package Browser;

use strict;
use warnings;

use Fcntl qw(F_DUPFD);
use IO::Handle;
use JSON::PP;
use Liftbench;
use MIME::Base64 qw(decode_base64);
use POSIX ();

my %KEY_CODES = (Tab => 9, Enter => 13, Escape => 27);

# $CHROMIUM, or the first on PATH; undef if there is none.
sub program { return $ENV{CHROMIUM} // (grep { have_tool($_) } qw(chromium chromium-browser google-chrome))[0] }

sub launch {
    my ($commands, $replies) = map { fcntl $_, F_DUPFD, 10 } @_;
    POSIX::dup2($commands, 3);
    POSIX::dup2($replies,  4);
    open STDOUT, '>',  "$SCRATCH/browser.log";
    open STDERR, '>&', \*STDOUT;
    local $ENV{HOME} = $SCRATCH;
    exec(program(), qw(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
          --disable-component-update --disable-sync --remote-debugging-pipe), "--user-data-dir=$SCRATCH/browser",
        $> == 0 ? '--no-sandbox' : ()) or POSIX::_exit(127);
}

sub new {
    my ($class) = @_;
    pipe my $their_commands, my $commands or die "pipe: $!";
    pipe my $replies, my $their_replies or die "pipe: $!";
    my $child = fork // die "fork: $!";
    launch($their_commands, $their_replies) if !$child;
    close $_ for $their_commands, $their_replies;
    $commands->autoflush(1);
    my $self   = bless { child => $child, commands => $commands, replies => $replies, events => [] }, $class;
    my $target = $self->call('Target.createTarget', url => 'about:blank')->{targetId};
    $self->{session} = $self->call('Target.attachToTarget', targetId => $target, flatten => \1)->{sessionId};
    $self->call("$_.enable") for qw(Page Runtime Log Network);
    $self->call('Emulation.setDeviceMetricsOverride', width => 1360, height => 900, deviceScaleFactor => 1, mobile => \0);
    return $self;
}

sub receive {
    my ($self) = @_;
    local $/ = "\0";
    local $SIG{ALRM} = sub { die "the browser does not answer\n" };
    alarm 120;
    my $line = readline $self->{replies} // die 'the browser has gone: ' . read_file("$SCRATCH/browser.log");
    alarm 0;
    chomp $line;
    my $message = decode_json($line);
    push @{ $self->{events} }, $message if $message->{method};
    return $message;
}

sub call {
    my ($self, $method, %parameters) = @_;
    my %request = (id => ++$self->{id}, method => $method, params => \%parameters);
    $request{sessionId} = $self->{session} if $self->{session};
    print { $self->{commands} } encode_json(\%request), "\0";
    my $reply = {};
    $reply = $self->receive until ($reply->{id} // 0) == $self->{id};
    die "$method: $reply->{error}{message}" if $reply->{error};
    return $reply->{result};
}

# The parameters of each such event since the page was opened.
sub events {
    my ($self, $method) = @_;
    return map { $_->{params} } grep { $_->{method} eq $method } @{ $self->{events} };
}

sub visit {
    my ($self, $path) = @_;
    $self->{events} = [];
    $self->call('Page.navigate', url => "file://$path");
    $self->receive until $self->events('Page.loadEventFired');
}

sub evaluate {
    my ($self, $expression) = @_;
    my $reply = $self->call('Runtime.evaluate', expression => $expression, returnByValue => \1, awaitPromise => \1);
    die "$expression: $reply->{result}{description}" if $reply->{exceptionDetails};
    return $reply->{result}{value};
}

sub wait_for {
    my ($self, $condition) = @_;
    $self->evaluate("new Promise(function poll(done) { ($condition) ? done() : setTimeout(poll, 10, done); })");
}

# The text of each element that the selector finds.
sub texts {
    my ($self, $selector) = @_;
    my $quoted = JSON::PP->new->allow_nonref->encode($selector);
    return $self->evaluate("[...document.querySelectorAll($quoted)].map((node) => node.textContent)");
}

# Each key is a character, Tab, Enter or Escape.
sub press {
    my ($self, @keys) = @_;
    for my $key (@keys) {
        my $text = $key eq 'Enter' ? "\r" : $KEY_CODES{$key} ? '' : $key;
        $self->call('Input.dispatchKeyEvent', type => $_, key => $key, text => $text, windowsVirtualKeyCode => $KEY_CODES{$key} // 0)
          for qw(keyDown keyUp);
    }
}

sub prefer {
    my ($self, $scheme) = @_;
    $self->call('Emulation.setEmulatedMedia', features => [ { name => 'prefers-color-scheme', value => $scheme } ]);
}

sub screenshot {
    my ($self, $path) = @_;
    write_file($path, decode_base64($self->call('Page.captureScreenshot')->{data}));
}

# Chromium ends when its pipe is closed.
sub DESTROY {
    my ($self) = @_;
    local $?;
    close $self->{commands};
    waitpid $self->{child}, 0;
}

1;
