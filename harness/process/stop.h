/* Being asked to stop. */
#ifndef PROCESS_STOP_H
#define PROCESS_STOP_H

#include <stdbool.h>

/* Once there is a child or a scratch folder, SIGINT, SIGTERM and SIGHUP only ask to stop. */
void stop_catch_signals(void);
bool stop_is_asked(void);
/* Forgets the request, so that last things can be done in peace, and returns its signal or 0. */
int stop_put_off(void);
int stop_signal(void); /* the one that asked, or 0 */

#endif
