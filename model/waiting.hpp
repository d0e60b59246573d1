// Content locks, latches and a scenario's events. They are modelled by their contracts: each call is
// one step, which blocks until it can succeed.
#pragma once

#include "model/buffer.hpp"

namespace pinproof::model {

// LockBuffer. A sharer may overtake a waiting exclusive locker, as with an LWLock.
void lock_buffer(Buffer& buffer, LockMode mode);
// ConditionalLockBuffer, which takes the exclusive lock.
bool conditional_lock_buffer(Buffer& buffer);
void unlock_buffer(Buffer& buffer);
// What every way of taking a content lock needs: a pin, and no content lock yet.
void require_lockable(Buffer& buffer);

// ProcSendSignal. A signal that comes before the wait is kept.
void proc_send_signal(Backends& backends, int backend);
// ProcWaitForSignal: waits for this backend's latch, then resets it.
void proc_wait_for_signal(Machine& machine, Backends& backends);

void define_event_operations(World& world);

}  // namespace pinproof::model
