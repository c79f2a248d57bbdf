#include <algorithm>

#include "jit/inspect/inspector.h"

namespace taper::jit {
namespace {

class Panel final : public Inspector {
 public:
  explicit Panel(std::vector<std::unique_ptr<Inspector>> members) : members_(std::move(members)) {}

  void enter(const ir::Function& function) override {
    callers_.push_back(place());
    each(&Inspector::enter, function);
  }

  void leave() override {
    each(&Inspector::leave);
    returnToCaller();
  }

  void reach(lang::Span next) override {
    if (!next.original().file || next.file->isStandard()) return;
    Inspector::reach(next);
    each(&Inspector::reach, next);
  }

  void beginKernel() override { each(&Inspector::beginKernel); }
  void endKernel(const ir::Node& node, std::span<const rt::Value> results) override {
    each(&Inspector::endKernel, node, results);
  }
  void beginCompiling() override { each(&Inspector::beginCompiling); }
  void endCompiling() override { each(&Inspector::endCompiling); }

  void compiled(lang::Span site, const Region& region, const Obstacle& end, const std::string& cause) override {
    each(&Inspector::compiled, site, region, end, cause);
  }

  void declined(lang::Span site, const Obstacle& obstacle, bool isLoneOperator) override {
    each(&Inspector::declined, site, obstacle, isLoneOperator);
  }

  bool allowsRegions() const override { return std::ranges::all_of(members_, &Inspector::allowsRegions); }

  void beginRegion(const Region& region) override {
    callers_.push_back(place());
    each(&Inspector::beginRegion, region);
  }

  bool endRegion(const Region& region, bool succeeded) override {
    returnToCaller();
    return std::ranges::count_if(members_, [&](const auto& member) { return !member->endRegion(region, succeeded); }) ==
           0;
  }

  Report finish() override {
    Report all;
    for (const auto& member : members_) {
      const Report own = member->finish();
      all.text += (all.text.empty() || own.text.empty() ? "" : "\n") + own.text;
      all.isFailure = all.isFailure || own.isFailure;
    }
    return all;
  }

 private:
  void each(auto event, const auto&... arguments) {
    for (const auto& member : members_) std::invoke(event, *member, arguments...);
  }

  void returnToCaller() {
    if (callers_.empty()) return;
    reach(callers_.back());
    callers_.pop_back();
  }

  std::vector<std::unique_ptr<Inspector>> members_;
  std::vector<lang::Span> callers_;
};

}  // namespace

std::unique_ptr<Inspector> combine(std::vector<std::unique_ptr<Inspector>> inspectors) {
  return inspectors.empty() ? nullptr : std::make_unique<Panel>(std::move(inspectors));
}

}  // namespace taper::jit
