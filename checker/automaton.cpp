#include "checker/automaton.hpp"

namespace pinproof::checker {

void Automaton::fetch_action(LocalState state) {
  if (state >= actions_.size()) {
    actions_.resize(state + 1);
  }
  actions_[state] = program_.action(state);
}

Resumed Automaton::next(LocalState state, Reply reply) {
  const std::tuple key{state, reply.wrote, reply.value};
  if (const auto found = edges_.find(key); found != edges_.end()) {
    return found->second;
  }
  // A step of a front end can run far longer than a step of the search.
  constexpr std::size_t work_of_a_new_edge = 8;
  budget_.spend(work_of_a_new_edge);
  return edges_.emplace(key, program_.resume(state, reply)).first->second;
}

Value Automaton::updated(const Action& action, Value old) const {
  const unsigned bits = program_.locations()[action.location].bits;
  const Value mask = bits >= 64 ? ~Value{0} : (Value{1} << bits) - 1;
  switch (action.update) {
    case Update::exchange:
      return action.operand & mask;
    case Update::add:
      return (old + action.operand) & mask;
    case Update::subtract:
      return (old - action.operand) & mask;
    case Update::bit_and:
      return old & action.operand;
    case Update::bit_or:
      return (old | action.operand) & mask;
    case Update::bit_xor:
      return (old ^ action.operand) & mask;
  }
  throw std::logic_error("unknown update");
}

}  // namespace pinproof::checker
