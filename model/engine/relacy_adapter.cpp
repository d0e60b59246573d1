#include "model/engine/relacy_adapter.hpp"

#include <array>
#include <limits>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

// Without its own checks, Relacy reports success for a model that is not deterministic.
#define RL_DO_ASSERT 1

// Relacy replaces the global allocator and frees what a simulation allocated. Results must outlive
// the simulation, so the allocator alone is told that none is running.
// clang-format off
#include <relacy/base.hpp>
#include <relacy/thread_local_ctx.hpp>
#include <relacy/context_base.hpp>
namespace rl {
inline bool allocator_sees_context() {
  return false;
}
}  // namespace rl
#define is_ctx allocator_sees_context
#include <relacy/relacy.hpp>
// clang-format on
#undef is_ctx
#undef new
#undef delete

namespace pinproof::model::relacy {
namespace {

struct Simulation {
  Client* client = nullptr;
  std::array<std::optional<rl::atomic<Word>>, max_locations> atomics;
  std::array<rl::var_data*, max_locations> variables{};
  std::vector<LocationId> in_use;
};

Simulation simulation;
const rl::debug_info no_site;

rl::memory_order to_relacy(Order order) {
  switch (order) {
    case Order::plain:
    case Order::relaxed:
      return rl::mo_relaxed;
    case Order::acquire:
      return rl::mo_acquire;
    case Order::release:
      return rl::mo_release;
    case Order::acq_rel:
      return rl::mo_acq_rel;
    case Order::seq_cst:
      break;
  }
  return rl::mo_seq_cst;
}

// This is the part of rl::var that detects races. rl::var itself would end the search at the first
// one, and name the location only by its address.
rl::var_data& variable(LocationId location) {
  rl::var_data*& data = simulation.variables[location];
  if (data == nullptr) {
    data = rl::ctx().var_ctor();
    simulation.in_use.push_back(location);
  }
  return *data;
}

void destroy_locations() {
  for (const LocationId location : simulation.in_use) {
    simulation.atomics[location].reset();
    if (rl::var_data*& data = simulation.variables[location]; data != nullptr) {
      rl::ctx().var_dtor(data);
      data = nullptr;
    }
  }
  simulation.in_use.clear();
}

template <int Threads>
struct Suite : rl::test_suite<Suite<Threads>, Threads> {
  void before() {
    if (simulation.client->should_stop()) {
      rl::ctx().rl_until("stopped", no_site);
    }
    simulation.client->begin_iteration();
  }

  // Relacy would otherwise also switch at each fence, which multiplies the schedules for nothing.
  void thread(unsigned index) {
    rl::ctx().disable_preemption();
    simulation.client->run_thread(static_cast<int>(index));
    rl::ctx().enable_preemption();
  }

  void after() { destroy_locations(); }
};

template <int Threads>
class DirectedScheduler
    : public rl::scheduler<DirectedScheduler<Threads>, rl::scheduler_thread_info, Threads> {
 public:
  using rl::scheduler<DirectedScheduler, rl::scheduler_thread_info, Threads>::scheduler;
  struct task_t {};  // NOLINT(readability-identifier-naming): Relacy looks for this name

  rl::thread_id_t iteration_begin_impl() { return 0; }
  bool iteration_end_impl() { return !simulation.client->has_next_iteration(); }
  rl::thread_id_t schedule_impl(rl::unpark_reason& /*reason*/, unsigned /*yield*/) {
    return simulation.client->chosen_thread();
  }
  // Relacy asks only when a load may be stale, and a directed search would not try the other answer.
  unsigned rand_impl(unsigned /*limit*/, rl::sched_type /*type*/) { std::abort(); }

  // Progress reports, replay and fairness are not used.
  rl::iteration_t iteration_count_impl() { return this->iter_; }
  void get_state_impl(std::ostream& /*stream*/) {}
  void set_state_impl(std::istream& /*stream*/) {}
  void on_thread_block(rl::thread_id_t /*thread*/, bool /*yield*/) {}
};

// rl::simulate() would also compile the random scheduler, and run a stopped search a second time.
template <int Threads>
rl::test_result_e run(int threads, Scheduler scheduler, rl::test_params& params) {
  if constexpr (Threads < max_threads) {
    if (threads > Threads) {
      return run<Threads + 1>(threads, scheduler, params);
    }
  }
  std::ostream& log = *params.output_stream;
  switch (scheduler) {
    case Scheduler::full:
      return rl::run_test<Suite<Threads>, rl::full_search_scheduler<Threads>>(params, log, false);
    case Scheduler::context_bound:
      return rl::run_test<Suite<Threads>, rl::context_bound_scheduler<Threads>>(params, log, false);
    case Scheduler::directed:
      break;
  }
  return rl::run_test<Suite<Threads>, DirectedScheduler<Threads>>(params, log, false);
}

}  // namespace

bool simulate(Client& client, int threads, Scheduler scheduler, int preemption_bound) {
  std::ostream discard(nullptr);
  rl::test_params params;
  params.output_stream = &discard;
  params.progress_stream = &discard;
  params.search_type = scheduler == Scheduler::context_bound ? rl::sched_bound : rl::sched_full;
  params.context_bound = static_cast<unsigned>(preemption_bound);
  params.execution_depth_limit = std::numeric_limits<unsigned>::max();

  simulation.client = &client;
  const rl::test_result_e result = run<1>(threads, scheduler, params);
  if (result != rl::test_result_success && result != rl::test_result_until_condition_hit) {
    throw std::runtime_error(std::string("Relacy gave up: ") + rl::test_result_str(result));
  }
  return result == rl::test_result_success;
}

void offer_switch() {
  rl::context& context = rl::ctx();
  context.enable_preemption();
  context.sched();
  context.disable_preemption();
}

void park() {
  rl::ctx().park_current_thread(/*is_timed=*/false, /*allow_spurious_wakeup=*/false, /*do_switch=*/false,
                                no_site);
}

void unpark(int thread) {
  rl::ctx().unpark_thread(thread, /*do_switch=*/false, no_site);
}

void create_atomic(LocationId location, Word initial) {
  simulation.atomics[location].emplace().store(initial, rl::mo_seq_cst, no_site);
  simulation.in_use.push_back(location);
}

Word load(LocationId location, Order order) {
  return simulation.atomics[location]->load(to_relacy(order), no_site);
}

Word load_newest(LocationId location, Order order) {
  // Relacy offers no stale value that the thread could have seen before it last yielded.
  rl::timestamp_t& last_yield = rl::ctx().threadx_->last_yield_;
  const rl::timestamp_t saved = last_yield;
  last_yield = std::numeric_limits<rl::timestamp_t>::max();
  const Word value = load(location, order);
  last_yield = saved;
  return value;
}

void store(LocationId location, Word value, Order order) {
  simulation.atomics[location]->store(value, to_relacy(order), no_site);
}

Word exchange(LocationId location, Word value, Order order) {
  return simulation.atomics[location]->exchange(value, to_relacy(order), no_site);
}

bool compare_exchange(LocationId location, Word& expected, Word desired, Order order) {
  return simulation.atomics[location]->compare_exchange_strong(expected, desired, to_relacy(order), no_site);
}

void fence(Order order) {
  rl::atomic_thread_fence(to_relacy(order), no_site);
}

bool read_races(LocationId location) {
  return !variable(location).load(*rl::ctx().threadx_);
}

bool write_races(LocationId location) {
  return !variable(location).store(*rl::ctx().threadx_);
}

}  // namespace pinproof::model::relacy
