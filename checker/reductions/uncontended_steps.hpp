// Uncontended steps: run an atomic access in the same transition as the step before it, if it has only one
// thing to do and no other thread can make a conflicting access first. Releasing a spinlock is the usual
// case, since everybody else's next access to its word is blocked until then.
//
// Why no verdict changes: whatever the other threads do before this access, they leave its location alone,
// or they and it only read there. So the access keeps its one choice, which is fresh, and moving it ahead of
// their steps gives the same execution. An execution that lacks the access can be extended by it, which keeps
// every race and failure, and a state that hangs still hangs after a fresh step. No step is put off for ever,
// because a transition has a bounded length and every thread is expanded after it. An operation that returns
// sooner only precedes more.
//
// The others never get to be blocked, so a search for a named path does not use this rule.
#pragma once

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

// Whether only `thread` can use `location` until it has made its pending access there.
bool is_uncontended(const State& state, ThreadId thread, LocationId location, bool only_reads,
                    const Lookahead& lookahead);

}  // namespace pinproof::checker
