/* Every command, in the order that help shows. COMMAND(x) is x_command, defined in commands/x.c. */
COMMAND(check)
COMMAND(summary)
COMMAND(show)
COMMAND(verify)
COMMAND(help)
