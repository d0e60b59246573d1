/*
 * The pins, lsn and cleanup workloads for Spin, under sequential consistency: -DPINS, -DLSN or -DCLEANUP, with
 * -DBACKENDS=N. Each shared access is one step. So that Spin has no more states than it needs, a spin that
 * changes nothing is a guard, and a local is cleared when it dies.
 */
#define ONE_USE 262144
#define REFERENCES(word) ((word) % ONE_USE)
#define USES(word) ((word) / ONE_USE % 16)
#define HEADER_LOCKED 4194304
#define HAS_WAITER 536870912
#define WRITER 16777216
#define IS_LOCKED(word) (((word) & HEADER_LOCKED) != 0)

int state;

inline lock_header() {
  d_step { !IS_LOCKED(state); seen = state; state = state + HEADER_LOCKED }
}

inline unlock_header(unlocked) {
  d_step { state = unlocked; seen = 0 }
}

/* The first branch is a compare-and-swap that succeeds. The second is one that fails, or the end of a wait. */
inline add_references(change) {
  seen = state;
  do
  :: atomic {
       !IS_LOCKED(seen) && state == seen;
       state = seen + (change) + ((change) > 0 && USES(seen) < 5 -> ONE_USE : 0);
       must_look = (change) < 0 && (seen & HAS_WAITER) != 0;
       seen = 0;
       break
     }
  :: d_step { state != seen && !(IS_LOCKED(seen) && IS_LOCKED(state)); seen = state }
  od
}

active proctype last_look() {
  _nr_pr == 1;
  assert(REFERENCES(state) == 0)
}

#if defined(PINS)

active [BACKENDS] proctype pin_and_unpin() {
  int seen; bool must_look;
  add_references(1);
  add_references(-1)
}

#elif defined(LSN)

bit upper, lower;

active [BACKENDS] proctype read_lsn() {
  int seen; bool must_look; bit first_half;
  add_references(1);
  lock_header();
  first_half = upper;
  d_step { assert(first_half == lower); first_half = 0 };
  unlock_header(seen);
  add_references(-1)
}

active proctype write_lsn() {
  int seen; bool must_look;
  add_references(1);
  lock_header();
  upper = 1;
  lower = 1;
  unlock_header(seen);
  add_references(-1)
}

#elif defined(CLEANUP)

int content;
bit signal, row;

inline unpin() {
  add_references(-1);
  if
  :: d_step { must_look; must_look = false };
     lock_header();
     if
     :: (seen & HAS_WAITER) != 0 && REFERENCES(seen) == 1; unlock_header(seen - HAS_WAITER); signal = 1
     :: else; unlock_header(seen)
     fi
  :: !must_look
  fi
}

active [BACKENDS] proctype read_page() {
  int seen; bool must_look; bit under_lock;
  add_references(1);
  do
  :: d_step { content < WRITER; seen = content };
     if
     :: atomic { content == seen; content++; seen = 0; break }
     :: d_step { content != seen; seen = 0 }
     fi
  od;
  under_lock = row;
  content--;
  d_step { assert(row == under_lock); under_lock = 0 };
  unpin()
}

active proctype clean_page() {
  int seen; bool must_look;
  add_references(1);
  do
  :: d_step { content == 0; content = WRITER };
     lock_header();
     if
     :: REFERENCES(seen) == 1; unlock_header(seen); break
     :: else; unlock_header(seen | HAS_WAITER); content = content - WRITER; signal == 1; signal = 0
     fi
  od;
  row = 1;
  content = content - WRITER;
  unpin()
}

#endif
