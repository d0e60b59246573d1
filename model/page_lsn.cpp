#include "model/page_lsn.hpp"

#include "model/engine/cells.hpp"

namespace pinproof::model {
namespace {

// PageXLogRecPtr.
template <class Cell>
class Halves final : public PageLsn {
 public:
  // `name` is given if a Cell has one.
  Halves(Machine& machine, Lsn initial, const auto&... name)
      : high_(machine, name..., high_half(initial)), low_(machine, name..., low_half(initial)) {}

  [[nodiscard]] bool can_tear() const override { return true; }

  Lsn get() override {
    const Lsn high = high_.read();
    return join_halves(high, low_.read());
  }

  void set(Lsn lsn) override {
    high_.write(high_half(lsn));
    low_.write(low_half(lsn));
  }

  [[nodiscard]] Lsn final_value() const override {
    return join_halves(high_.final_value(), low_.final_value());
  }

 private:
  Cell high_;
  Cell low_;
};

// Any chance of tearing these shows as a race.
using PlainHalves = Halves<Plain<std::uint32_t>>;

class OneWord final : public PageLsn {
 public:
  OneWord(Machine& machine, Lsn initial) : word_(machine, initial) {}

  [[nodiscard]] bool can_tear() const override { return false; }
  Lsn get() override { return word_.read(); }
  void set(Lsn lsn) override { word_.write(lsn); }
  [[nodiscard]] Lsn final_value() const override { return word_.final_value(); }

 private:
  Atomic word_;
};

class DescriptorCopy final : public PageLsn {
 public:
  DescriptorCopy(Machine& machine, Lsn initial, const std::string& name)
      : page_(machine, initial, name), copy_(machine, initial) {}

  [[nodiscard]] bool can_tear() const override { return false; }
  Lsn get() override { return copy_.get(); }

  void set(Lsn lsn) override {
    page_.set(lsn);
    copy_.set(lsn);
  }

  [[nodiscard]] Lsn final_value() const override { return page_.final_value(); }

 private:
  PlainHalves page_;
  OneWord copy_;
};

}  // namespace

std::unique_ptr<PageLsn> make_page_lsn(Machine& machine, const std::string& name, scenario::LsnForm form,
                                       Lsn initial) {
  switch (form) {
    case scenario::LsnForm::word:
      return std::make_unique<OneWord>(machine, initial);
    case scenario::LsnForm::descriptor:
      return std::make_unique<DescriptorCopy>(machine, initial, name);
    case scenario::LsnForm::halves:
      break;
  }
  return std::make_unique<PlainHalves>(machine, initial, name);
}

std::unique_ptr<PageLsn> make_racy_halves(Machine& machine) {
  return std::make_unique<Halves<Atomic>>(machine, scenario::first_lsn);
}

}  // namespace pinproof::model
