// Dead views: clear what nothing will look at again, so that states which differ only there merge.
//
// Why no verdict changes: each part that is cleared is read only by a kind of action that the lookahead
// rules out. A thread's views need it to act again; `acquired` needs an acquire fence; a release view
// needs a relaxed write; a message's view needs an atomic read by a thread that is not past it; its sources
// need a write behind it, which a closed message cannot have. A token needs a conflicting access by a thread
// that lacks it, and threads never lose tokens.
#pragma once

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

// `mover` made the last step. Only its own record can have died since the step before.
void clear_dead_views(State& state, ThreadId mover, bool has_ended, const Lookahead& lookahead);

}  // namespace pinproof::checker
