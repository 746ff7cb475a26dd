// kemrank-harness: the probe's commands, and these. COUNTER is a counter's name, or "auto".
//
//   counter COUNTER                  the choice, and each refusal with its code
//   time COUNTER COINS ROUNDS SEED   the choice, then a line per round
//   profile COUNTER COINS PARTS      the choice, then a line per KEM task
//   describe ID                      a peer's sizes
//
// Before the command, each `--peer ID FILE` adds an implementation from a shared object.
//
// Tasks come on standard input, where "control" names the fixed control. COINS is "free" or
// "shake". PARTS is "stack", or "shares" to add the shares of time and the cost of the coins. A
// row that cannot go on ends the output with its number.
#ifndef KR_COMMANDS_HPP
#define KR_COMMANDS_HPP

namespace kemrank
{

struct System;

// Gives the exit status. The commands that need a counter first call `settle` for their system.
int run_command(int argc, char **argv, System (*settle)());

} // namespace kemrank

#endif
