/* Linked around the real lifter, to make a liftbench whose workers really crash, loop and eat memory.
 * A function's name says what happens to it. */
#include "liftbench.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names for --wrap
LbSearch *__real_lb_search_start(const LbRequest *request);
LbSearch *__wrap_lb_search_start(const LbRequest *request);
bool __real_lb_infer_signature(const LbRequest *request, LbSignature *signature);
bool __wrap_lb_infer_signature(const LbRequest *request, LbSignature *signature);
size_t __real_lb_search_bugs(const LbSearch *search, const char **first);
size_t __wrap_lb_search_bugs(const LbSearch *search, const char **first);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *volatile eaten;

static void misbehave(const LbFunction *function) {
    const char *name = lb_function_c_name(function);
    if (!strcmp(name, "Crashes")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (!strcmp(name, "Loops"))
        usleep(1000);
    while (!strcmp(name, "EatsMemory")) {
        eaten = memset(malloc(1 << 20), 1, 1 << 20);
        usleep(500);
    }
}

LbSearch *__wrap_lb_search_start(const LbRequest *request) {
    misbehave(request->function);
    LbRequest shuffled = *request;
    const char *seed = getenv("SHUFFLE"); /* the same moves in another order */
    shuffled.seed += seed ? (uint32_t)strtoul(seed, NULL, 10) : 0;
    return __real_lb_search_start(&shuffled);
}

bool __wrap_lb_infer_signature(const LbRequest *request, LbSignature *signature) {
    misbehave(request->function);
    return __real_lb_infer_signature(request, signature);
}

size_t __wrap_lb_search_bugs(const LbSearch *search, const char **first) {
    if (!strstr(lb_search_winner(search)->text, "Buggy"))
        return __real_lb_search_bugs(search, first);
    *first = "invalid IR after a pass";
    return 2;
}
