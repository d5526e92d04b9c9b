/* Messages on standard error, and exit codes. */
#ifndef UTIL_MESSAGE_H
#define UTIL_MESSAGE_H

enum {
    EXIT_FINE = 0,
    EXIT_NO = 1,     /* rows moved, a regression, not a match */
    EXIT_TROUBLE = 2 /* bad usage, bad input, or nothing was compared */
};

/* Each prints one line that starts with "liftbench: ". */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Exits with EXIT_TROUBLE, through the atexit handlers. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "" for one, else "s". */
const char *plural(long count);

#endif
