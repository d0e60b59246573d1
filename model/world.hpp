// Where each protocol registers its shared state, operations, observables and final checks.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "model/engine/machine.hpp"
#include "scenario/settings.hpp"

namespace pinproof::model {

using Arguments = std::span<const std::int64_t>;

class World {
 public:
  using Operation = std::function<std::int64_t(Arguments)>;
  using Observable = std::function<std::int64_t()>;
  using Check = std::function<void()>;

  World(Machine& machine, scenario::Settings settings) : machine_(machine), settings_(std::move(settings)) {}

  [[nodiscard]] Machine& machine() const { return machine_; }
  [[nodiscard]] const scenario::Settings& settings() const { return settings_; }

  // The one Part of this world, constructed from it on first use. Not for use during a search.
  template <class Part>
  Part& part() {
    std::shared_ptr<void>& slot = parts_[typeid(Part)];
    if (!slot) {
      slot = std::make_shared<Part>(*this);
    }
    return *static_cast<Part*>(slot.get());
  }

  // `body` takes Arguments, and may return nothing. A variant defines an operation a second time.
  template <class Body>
  void define_operation(const std::string& name, Body body) {
    operations_[name] = [body](Arguments arguments) -> std::int64_t {
      if constexpr (std::is_void_v<decltype(body(arguments))>) {
        body(arguments);
        return 0;
      } else {
        return static_cast<std::int64_t>(body(arguments));
      }
    };
  }

  void define_observable(const std::string& name, Observable read) { observables_[name] = std::move(read); }
  // Run by each backend that reaches the end of its body, and so not by an idle one.
  void add_exit_check(Check check) { exit_checks_.push_back(std::move(check)); }
  // Run when every backend has ended or is idle.
  void add_final_check(Check check) { final_checks_.push_back(std::move(check)); }

  [[nodiscard]] const std::map<std::string, Operation>& operations() const { return operations_; }
  [[nodiscard]] const std::map<std::string, Observable>& observables() const { return observables_; }
  [[nodiscard]] const std::vector<Check>& exit_checks() const { return exit_checks_; }
  [[nodiscard]] const std::vector<Check>& final_checks() const { return final_checks_; }

 private:
  Machine& machine_;
  scenario::Settings settings_;
  std::map<std::type_index, std::shared_ptr<void>> parts_;
  std::map<std::string, Operation> operations_;
  std::map<std::string, Observable> observables_;
  std::vector<Check> exit_checks_;
  std::vector<Check> final_checks_;
};

}  // namespace pinproof::model
