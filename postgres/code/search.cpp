#include "postgres/code/search.hpp"

#include <fmt/core.h>

#include "cli/agreement.hpp"
#include "postgres/code/bitcode_program.hpp"

namespace pinproof::bitcode {
namespace {

using checker::Answer;
using checker::MemoryModel;
using checker::Verdict;

// Every sequentially consistent execution is one under full barriers, and every one of those is an execution
// under acquire and release. So where the two ends agree, the fences could change nothing. That does not
// hold of a race or a history, which are judged by happens-before, and fences add to it.
bool holds_with_fences(const Answer& answer) {
  if (answer.fault.verdict == Verdict::race || answer.fault.verdict == Verdict::not_linearizable) {
    return false;
  }
  if (answer.counterexample) {
    return answer.counterexample->under_sc == checker::UnderSc::yes;
  }
  return answer.fault.verdict >= Verdict::incomplete || answer.outcomes == answer.sc_outcomes;
}

// Our code has its own, weaker orders, so only what happens under sequential consistency must be the same.
void compare_with_ours(cli::Subject& subject, checker::Budget& budget, Answer& answer, cli::Json& result) {
  checker::Question question = subject.question(MemoryModel::sc);
  question.required_paths.clear();
  const Answer ours = explore(subject.program(), question, budget);
  const bool has_passed = answer.fault.verdict == Verdict::pass;
  if (ours.fault.verdict >= Verdict::incomplete) {
    if (has_passed) {
      answer.fault = ours.fault;
      answer.message = "The bitcode passed, but our own code could not be compared with it: " + ours.message;
    }
    return;
  }
  const bool are_both_complete = answer.sc_outcomes && ours.sc_outcomes;
  const bool is_identical =
      answer.fault == ours.fault && (!are_both_complete || answer.sc_outcomes == ours.sc_outcomes);
  result["agreement"] = is_identical ? "identical" : "differs";
  if (is_identical || !has_passed) {
    return;
  }
  answer.fault = {Verdict::mismatch};
  if (!are_both_complete || answer.sc_outcomes == ours.sc_outcomes) {
    answer.message = fmt::format("The bitcode passes, but our own code gets {}", to_string(ours.fault.verdict));
    return;
  }
  const auto& names = subject.scenario().test.observed;
  result["only_in_postgres"] = cli::outcomes_to_json(names, cli::without(*answer.sc_outcomes, *ours.sc_outcomes));
  result["only_in_impl"] = cli::outcomes_to_json(names, cli::without(*ours.sc_outcomes, *answer.sc_outcomes));
  answer.message = fmt::format("The outcomes differ. Only in PostgreSQL: {}. Only in our own code: {}",
                               cli::dump(result["only_in_postgres"]), cli::dump(result["only_in_impl"]));
}

}  // namespace

Answer search_bitcode(const Installation& installation, const SearchOptions& options, cli::Subject& subject,
                      checker::Budget& budget, cli::Json& result) {
  const scenario::Scenario& scenario = subject.scenario();
  if (const std::optional<std::string> obstacle = find_obstacle(installation.module, scenario)) {
    throw std::runtime_error("this scenario cannot be run on PostgreSQL: " + *obstacle);
  }
  std::set<std::string> racy_fields;
  for (const auto& [name, reason] : installation.racy_fields) {
    racy_fields.insert(name);
  }
  const World world =
      set_up_world(installation.module, scenario.settings, scenario.test.script->thread_count(), racy_fields);

  const MemoryModel model = options.is_sequentially_consistent ? MemoryModel::sc : MemoryModel::cxx20;
  const auto run = [&](Locking locking) {
    BitcodeProgram program(installation.module, world, scenario, locking);
    Answer answer = options.token
                        ? replay_token(program, *options.token, subject.question(options.token->model), budget)
                        : explore(program, subject.question(model), budget);
    result["fences"] = locking == Locking::full_barrier;
    result["functions"] = program.called(Function::Origin::postgres);
    result["stubs"] = program.called(Function::Origin::stub);
    return answer;
  };

  Answer answer = run(options.uses_fences ? Locking::full_barrier : Locking::acquire_release);
  if (!options.token && !options.uses_fences && !holds_with_fences(answer)) {
    answer = run(Locking::full_barrier);
  }
  if (answer.counterexample) {
    // Each locked instruction has two, which would be most of the rows.
    std::erase_if(answer.counterexample->trace.steps,
                  [](const checker::Trace::Row& row) { return row.text.starts_with("fence (seq_cst)"); });
  }
  if (options.token) {
    // One execution can show a failure, but never a pass.
    answer.fault = answer.fault.verdict == Verdict::pass ? checker::Fault{Verdict::incomplete} : answer.fault;
  } else if (answer.fault.verdict < Verdict::incomplete) {
    compare_with_ours(subject, budget, answer, result);
  }
  return answer;
}

}  // namespace pinproof::bitcode
