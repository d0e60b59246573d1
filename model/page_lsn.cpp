#include "model/page_lsn.hpp"

#include "model/engine/cells.hpp"

namespace pinproof::model {
namespace {

// PageXLogRecPtr. The halves are plain, so any chance of tearing shows as a race.
class Halves final : public PageLsn {
 public:
  Halves(Machine& machine, const std::string& name)
      : high_(machine, name, high_half(scenario::first_lsn)),
        low_(machine, name, low_half(scenario::first_lsn)) {}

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
  Plain<std::uint32_t> high_;
  Plain<std::uint32_t> low_;
};

class OneWord final : public PageLsn {
 public:
  explicit OneWord(Machine& machine) : word_(machine, scenario::first_lsn) {}

  [[nodiscard]] bool can_tear() const override { return false; }
  Lsn get() override { return word_.read(); }
  void set(Lsn lsn) override { word_.write(lsn); }
  [[nodiscard]] Lsn final_value() const override { return word_.final_value(); }

 private:
  Atomic word_;
};

class DescriptorCopy final : public PageLsn {
 public:
  DescriptorCopy(Machine& machine, const std::string& name) : page_(machine, name), copy_(machine) {}

  [[nodiscard]] bool can_tear() const override { return false; }
  Lsn get() override { return copy_.get(); }

  void set(Lsn lsn) override {
    page_.set(lsn);
    copy_.set(lsn);
  }

  [[nodiscard]] Lsn final_value() const override { return page_.final_value(); }

 private:
  Halves page_;
  OneWord copy_;
};

}  // namespace

std::unique_ptr<PageLsn> make_page_lsn(Machine& machine, const std::string& name, scenario::LsnForm form) {
  switch (form) {
    case scenario::LsnForm::word:
      return std::make_unique<OneWord>(machine);
    case scenario::LsnForm::descriptor:
      return std::make_unique<DescriptorCopy>(machine, name);
    case scenario::LsnForm::halves:
      break;
  }
  return std::make_unique<Halves>(machine, name);
}

}  // namespace pinproof::model
