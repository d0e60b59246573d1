#include "checker/explorer.hpp"

#include <fmt/format.h>

#include <utility>

#include "checker/history/happens_before_monitor.hpp"
#include "checker/history/real_time_monitor.hpp"
#include "checker/reductions/lockstep.hpp"
#include "checker/search/search.hpp"
#include "checker/search/walks.hpp"

namespace pinproof::checker {
namespace {

void report(Answer& answer, const Program& program, const Question& question, const Fault& fault, Token token,
            Execution execution) {
  answer.fault = fault;
  answer.message = explain(program, execution, fault);
  if (const std::optional<Failure> failure = failure_of(execution, fault)) {
    answer.site = failure->site;
  }
  Trace trace = make_trace(program, execution, fault, question.file);
  answer.counterexample = {std::move(token), std::move(execution), std::move(trace)};
}

class Explorer {
 public:
  Explorer(Program& program, const Question& question, const Reductions& reductions, Budget& budget)
      : program_(program),
        question_(question),
        reductions_(reductions),
        automaton_(program, budget),
        knowledge_(automaton_) {
    if (question.specification != nullptr) {
      real_time_.emplace(spec_.emplace(*question.specification, automaton_));
      if (reductions.symmetry) {
        spec_->expect_symmetry(interchangeable_threads(program));
      }
    }
  }

  Answer run() {
    result_ = scout(knowledge_, reductions_, question_.expected);
    search_everything();
    if (reductions_.eager_steps && must_look_past_race()) {
      reductions_.eager_steps = false;
      search_everything();
    }
    answer_.states = result_.states;
    if (result_.is_exhaustive && !result_.faults.contains({Verdict::incomplete})) {
      answer_.outcomes = result_.outcomes;
      answer_.sc_outcomes = result_.sc_outcomes;
    }
    settle_linearizability();
    decide();
    if (answer_.fault.verdict == Verdict::pass && !answer_.outcomes) {
      throw std::logic_error("a search ended early with no fault and no limit");
    }
    const std::vector<std::string> names = program_.path_names();
    for (std::size_t path = 0; path < names.size(); ++path) {
      if (((result_.paths >> path) & 1U) != 0) {
        answer_.paths_taken.push_back(names[path]);
      }
    }
    return std::move(answer_);
  }

 private:
  SearchOptions main_options(MemoryModel model) {
    return {.model = model,
            .reductions = reductions_,
            .is_forbidden = question_.is_forbidden,
            .sought = question_.expected};
  }

  // Replaces the last search's result, but keeps its faults if this one is cut short.
  void search_everything() {
    SearchOptions options = main_options(question_.model);
    options.screen = real_time_ ? &*real_time_ : nullptr;
    SearchResult earlier = std::exchange(result_, search(knowledge_, options));
    if (result_.limit) {
      result_.faults.merge(earlier.faults);
    }
  }

  // Eager steps leave out interleavings of racing accesses, and the expected fault may lie among them.
  [[nodiscard]] bool must_look_past_race() const {
    const std::vector<Fault> faults = ranked_faults();
    if (!question_.expected || result_.limit ||
        std::ranges::count(faults, Verdict::race, &Fault::verdict) == 0) {
      return false;
    }
    // These two are shown by one execution, whatever the others do.
    const Fault& first = faults.front();
    return !first.meets(*question_.expected) ||
           (first.verdict != Verdict::race && first.verdict != Verdict::assertion);
  }

  [[nodiscard]] std::vector<Fault> ranked_faults() const {
    std::vector<Fault> faults;
    faults.reserve(result_.faults.size());
    for (const auto& [fault, steps] : result_.faults) {
      faults.push_back(fault);
    }
    return by_rank(std::move(faults), question_.expected);
  }

  // Happens-before never contradicts the order in which the search runs events. So a history that is
  // linearizable in that order needs no more. If one is not, a search with the exact monitor decides.
  void settle_linearizability() {
    const Fault not_linearizable{Verdict::not_linearizable};
    std::vector<Fault> faults = ranked_faults();
    faults.push_back(not_linearizable);
    if (!result_.fails_screen || by_rank(faults, question_.expected).front() != not_linearizable) {
      return;
    }
    HappensBeforeMonitor happens_before(*spec_);
    HistoryMonitor* monitor = &happens_before;
    if (question_.model == MemoryModel::sc) {
      monitor = &*real_time_;
    }
    SearchResult exact = search(knowledge_, {.model = question_.model,
                                             .reductions = reductions_,
                                             .detects_races = false,
                                             .monitor = monitor,
                                             .sought = not_linearizable});
    result_.faults.insert(exact.faults.extract(not_linearizable));
    result_.limit = exact.limit;
    answer_.states += exact.states;
  }

  void decide() {
    std::vector<Fault> faults = ranked_faults();
    // What has no execution to show can still outrank a fault, if it is the one expected.
    const bool expects_condition = question_.expected && question_.expected->verdict == Verdict::condition;
    if (expects_condition && !result_.faults.contains({Verdict::condition}) && misses_requirement()) {
      answer_.other_faults = faults;
      return;
    }
    while (!faults.empty()) {
      const Fault fault = faults.front();
      faults.erase(faults.begin());
      if (confirm(fault)) {
        answer_.other_faults = result_.limit ? std::vector<Fault>{} : faults;
        return;
      }
      if (!result_.limit) {
        throw std::logic_error(
            fmt::format("a {} that the search found did not replay", to_string(fault.verdict)));
      }
    }
    if (!misses_requirement() && result_.limit) {
      answer_.fault = {Verdict::incomplete};
      answer_.message = *result_.limit;
    }
  }

  std::optional<Execution> reproduce(const Fault& fault, const std::vector<Step>& steps) {
    const Budget::Waiver waiver(automaton_.budget());
    try {
      Execution execution = replay(
          automaton_, steps,
          {.model = question_.model,
           .specification = fault.verdict == Verdict::not_linearizable ? question_.specification : nullptr,
           .is_forbidden = question_.is_forbidden,
           .looks_for_hang = fault.verdict == Verdict::hang});
      return std::ranges::binary_search(execution.faults, fault) ? std::optional(std::move(execution))
                                                                 : std::nullopt;
    } catch (const ImpossibleStep&) {
      return std::nullopt;
    }
  }

  // Reductions that run an access as early as they can cost switches of thread. Where the search was small,
  // one without them finds an execution that is easier to follow.
  void find_unhurried_execution(const Fault& fault, std::vector<Step>& steps, Execution& execution) {
    constexpr std::uint64_t most_states = 2000;
    if (answer_.states > most_states) {
      return;
    }
    SearchOptions options = main_options(question_.model);
    options.reductions.parking = false;
    options.reductions.uncontended_steps = false;
    options.reductions.ordered_atomics = false;
    options.sought = fault;
    std::optional<HappensBeforeMonitor> happens_before;
    if (fault.verdict == Verdict::not_linearizable) {
      options.monitor = &happens_before.emplace(*spec_);
      options.detects_races = false;
    }
    Knowledge knowledge(automaton_);
    const SearchResult unhurried = search(knowledge, options);
    const auto found = unhurried.faults.find(fault);
    if (unhurried.limit || found == unhurried.faults.end()) {
      return;
    }
    if (std::optional<Execution> plainer = reproduce(fault, found->second)) {
      steps = found->second;
      execution = std::move(*plainer);
    }
  }

  bool confirm(const Fault& fault) {
    std::vector<Step> steps = result_.faults.at(fault);
    std::optional<Execution> execution = reproduce(fault, steps);
    if (!execution) {
      return false;
    }
    // Whether two accesses race depends on the model even when no load is stale.
    const bool may_need_weak_memory =
        fault.verdict == Verdict::race ||
        std::ranges::any_of(steps, [](const Step& step) { return step.staleness > 0; });
    // A sleep that was put off costs a switch of thread. Under sc none is.
    const bool may_sleep_late =
        reductions_.late_sleeps && std::ranges::any_of(execution->events, &Event::sleeps);
    UnderSc under_sc_too = UnderSc::yes;
    if (question_.model != MemoryModel::sc && (may_need_weak_memory || may_sleep_late)) {
      SearchOptions options = main_options(MemoryModel::sc);
      options.sought = fault;
      options.monitor = fault.verdict == Verdict::not_linearizable ? &*real_time_ : nullptr;
      const SearchResult under_sc = search(knowledge_, options);
      const auto found = under_sc.faults.find(fault);
      if (under_sc.limit) {
        under_sc_too = may_need_weak_memory ? UnderSc::unknown : UnderSc::yes;
      } else if (found == under_sc.faults.end()) {
        under_sc_too = may_need_weak_memory ? UnderSc::no : UnderSc::yes;
      } else if (std::optional<Execution> plainer = reproduce(fault, found->second)) {
        // An execution with no stale load is easier to follow.
        steps = found->second;
        execution = std::move(plainer);
      }
    }
    if (under_sc_too == UnderSc::no) {
      find_unhurried_execution(fault, steps, *execution);
    }
    report(answer_, program_, question_, fault, {question_.model, std::move(steps)}, std::move(*execution));
    answer_.counterexample->under_sc = under_sc_too;
    return true;
  }

  // If a required outcome or path is known to be unreachable, says so in the answer.
  bool misses_requirement() {
    if (!answer_.outcomes) {
      return false;
    }
    if (question_.is_required && std::ranges::none_of(*answer_.outcomes, question_.is_required)) {
      answer_.fault = {Verdict::condition};
      answer_.message = "No execution ends in the outcome that the condition asks for";
      return true;
    }
    const std::vector<std::string> missing = missing_paths();
    if (missing.empty() || result_.limit) {
      return false;
    }
    answer_.fault = {Verdict::condition};
    answer_.message = fmt::format("No execution takes the path {}", fmt::join(missing, " or "));
    return true;
  }

  std::vector<std::string> missing_paths() {
    const auto bit_of = [&](const std::string& path) {
      const std::vector<std::string> names = program_.path_names();
      const auto found = std::ranges::find(names, path);
      return found == names.end() ? 0 : PathSet{1} << (found - names.begin());
    };
    PathSet required = 0;
    for (const std::string& path : question_.required_paths) {
      required |= bit_of(path);
    }
    look_for_paths(MemoryModel::sc, required);
    // One at a time: a spin that writes on a path already found would lengthen its list for ever.
    if (question_.model != MemoryModel::sc) {
      for (const std::string& path : question_.required_paths) {
        look_for_paths(question_.model, bit_of(path));
      }
    }
    std::vector<std::string> missing;
    std::ranges::copy_if(question_.required_paths, std::back_inserter(missing),
                         [&](const std::string& path) { return (bit_of(path) & result_.paths) == 0; });
    return missing;
  }

  // A collapsed loop never retries, so look for what is left with the loops as they are written.
  void look_for_paths(MemoryModel model, PathSet paths) {
    SearchOptions options{.model = model,
                          .reductions = reductions_,
                          .detects_races = false,
                          .sought = question_.expected,
                          .sought_paths = paths & ~result_.paths};
    options.reductions.loop_collapse = false;
    options.reductions.uncontended_steps = false;
    if (options.sought_paths == 0 || result_.limit) {
      return;
    }
    // A named path is seldom rare, and a walk gets deep sooner than a search.
    if (model == MemoryModel::sc) {
      result_.paths |= walk_to_paths(automaton_, options.sought_paths);
      options.sought_paths &= ~result_.paths;
      if (options.sought_paths == 0) {
        return;
      }
    }
    Knowledge knowledge(automaton_);
    const SearchResult uncollapsed = search(knowledge, options);
    result_.limit = uncollapsed.limit;
    result_.paths |= uncollapsed.limit ? 0 : uncollapsed.paths;
  }

  Program& program_;
  const Question& question_;
  Reductions reductions_;
  Automaton automaton_;
  Knowledge knowledge_;
  std::optional<SpecAutomaton> spec_;
  std::optional<RealTimeMonitor> real_time_;
  SearchResult result_;
  Answer answer_;
};

}  // namespace

Answer explore(Program& program, const Question& question, Budget& budget) {
  Reductions reductions = question.reductions;
  if (question.specification != nullptr) {
    reductions.symmetry &= can_rename(*question.specification, program.thread_count());
  }
  ThreadClasses roles = reductions.symmetry ? classes_by_role(program) : ThreadClasses{};
  while (true) {
    try {
      std::optional<Lockstep> lockstep;
      Program& searched = roles.empty() ? program : lockstep.emplace(program, roles);
      return Explorer(searched, question, reductions, budget).run();
    } catch (const NotSymmetric& difference) {
      reductions.symmetry = difference.thread.has_value();
      std::erase_if(roles, [&](const auto& members) {
        return difference.thread.value_or(members.front()) == members.front();
      });
    }
  }
}

Answer replay_token(Program& program, const Token& token, const Question& question, Budget& budget) {
  Automaton automaton(program, budget);
  ReplayOptions options{
      .model = token.model, .specification = question.specification, .is_forbidden = question.is_forbidden};
  Execution execution = replay(automaton, token.steps, options);
  if (execution.faults.empty() || (question.expected && question.expected->verdict == Verdict::hang)) {
    options.looks_for_hang = true;
    execution = replay(automaton, token.steps, options);
  }
  const std::vector<Fault> faults = by_rank(execution.faults, question.expected);
  Answer answer;
  report(answer, program, question, faults.empty() ? Fault{} : faults.front(), token, std::move(execution));
  if (faults.empty()) {
    answer.message = "This one execution shows no failure";
  }
  return answer;
}

}  // namespace pinproof::checker
