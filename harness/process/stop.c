#include "process/stop.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { SECONDS_TO_STOP = 5 };

static volatile sig_atomic_t received;

/* The alarm ends a process that is too busy ever to notice. */
static void ask_to_stop(int number) {
    received = number;
    alarm(SECONDS_TO_STOP);
}

void stop_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static bool caught;
    if (caught)
        return;
    caught = true;
    for (int index = 0; index < (int)(sizeof numbers / sizeof *numbers); index++) {
        struct sigaction before, action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
        sigaction(numbers[index], NULL, &before);
        if (numbers[index] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(numbers[index], &action, NULL);
    }
    (void)signal(SIGCHLD, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool stop_is_asked(void) {
    return received != 0;
}

int stop_put_off(void) {
    int number = received;
    received = 0;
    alarm(0);
    return number;
}

int stop_signal(void) {
    return received;
}
