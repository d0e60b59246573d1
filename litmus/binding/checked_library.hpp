#include "litmus/binding/checked_world.hpp"

#include "checker/cxx/checked_platform.hpp"
#include "litmus/binding/final_state.hpp"
#include "litmus/binding/names.hpp"
#include "litmus/binding/operations.hpp"

namespace pinproof::binding {
namespace {

template <template <class> class LsnForm>
class CheckedWorld : public checker::Library {
 public:
  explicit CheckedWorld(const scenario::Scenario& scenario) {
    const checker::Run set_up(memory);
    world_ = std::make_unique<ItsWorld>(scenario.settings);
    label_world(*world_);
    const Operations<ItsWorld> operations = bind_operations<ItsWorld>(scenario.variant);
    for (const litmus::Signature& signature : scenario.vocabulary.operations) {
      functions_.push_back(operations.at(signature.name));
    }
    for (const checker::Location& location : scenario.test.script->locations()) {
      observables_.push_back(scenario::find_observable(scenario.settings, location.name).value());
    }
  }

  [[nodiscard]] std::string initial_private_state(checker::ThreadId thread) const override {
    return checker::to_bytes(PrivateState(thread));
  }

  checker::Value run(const checker::Call& call, std::span<char> private_state) override {
    auto& me = *std::launder(reinterpret_cast<PrivateState*>(private_state.data()));
    return functions_[call.operation]({*world_, me, call.arguments});
  }

  void check_thread_end(std::string_view private_state) override {
    check_nothing_leaked<checker::CheckedPlatform>(checker::from_bytes<PrivateState>(private_state));
  }

  void finish(std::span<const std::string_view> private_states,
              std::vector<checker::Value>& observed) override {
    backends_.clear();
    std::ranges::transform(private_states, std::back_inserter(backends_), checker::from_bytes<PrivateState>);
    check_final_state(*world_, backends_);
    for (std::size_t index = 0; index < observables_.size(); ++index) {
      observed[index] = observe(*world_, observables_[index]);
    }
  }

 private:
  using ItsWorld = World<checker::CheckedPlatform, LsnForm>;

  std::unique_ptr<ItsWorld> world_;
  std::vector<typename Operations<ItsWorld>::Function> functions_;
  std::vector<scenario::Observable> observables_;
  std::vector<PrivateState> backends_;  // a member, since a failed check abandons the locals
};

}  // namespace

std::unique_ptr<checker::Library> make_checked_world(const scenario::Scenario& scenario) {
  switch (scenario.settings.lsn) {
    case scenario::LsnForm::word:
      return std::make_unique<CheckedWorld<impl::AtomicLsn>>(scenario);
    case scenario::LsnForm::descriptor:
      return std::make_unique<CheckedWorld<impl::DescriptorLsn>>(scenario);
    default:
      return std::make_unique<CheckedWorld<impl::HeaderLockedLsn>>(scenario);
  }
}

}  // namespace pinproof::binding
