// The native tier: decides which functions and loops to compile, enters them, and replaces those that exit too often.
#pragma once

#include <list>

#include "jit/native/compiled.h"
#include "jit/native/handover.h"
#include "jit/native/survey.h"
#include "jit/native/twins.h"
#include "jit/tier.h"
#include "runtime/worker.h"

namespace taper::jit::native {

class Tier final : public interpreter::NativeTier {
 public:
  struct Statistics {
    std::int64_t units = 0;
    std::int64_t exits = 0;  // Other than at the end of a loop.
  };

  // If the process is to end with it, and with no static destructors, it does not wait for the unit in hand.
  Tier(CompiledTier& regions, Mode mode, bool endsProcess)
      : regions_(regions), mode_(mode), endsProcess_(endsProcess) {}
  Tier(const Tier&) = delete;
  Tier& operator=(const Tier&) = delete;
  ~Tier() override;

  std::int64_t threshold(const Code& code) const override;
  void offerFunction(Code& code) override;
  std::optional<interpreter::Resumption> offerLoop(Code& code, interpreter::Hotspot& loop,
                                                   rt::Value* registers) override;

  const Statistics& statistics() const { return statistics_; }

 private:
  struct Spot {
    interpreter::Hotspot* hotspot;
    Compiled* latest = nullptr;
    bool isInUse = false;
    bool dissolves = true;
    int versions = 0;
    std::int64_t heatBefore = 0;
  };

  Spot& spotOf(interpreter::Hotspot& hotspot);
  bool isReady(Spot& spot, Code& code, rt::Value* registers);
  void start(Spot& spot, Code& code, rt::Value* registers);
  void miss(Compiled& compiled);
  interpreter::Resumption exit(Compiled& compiled, std::int32_t cause, rt::Value* registers, Husks husks);
  static interpreter::Returned finish(Compiled* compiled, std::int32_t cause) noexcept;

  CompiledTier& regions_;
  Mode mode_;
  bool endsProcess_;
  Surveys surveys_;
  Twins twins_;
  std::list<Spot> spots_;
  std::list<Compiled> compiled_;  // An old version may still be running.
  Statistics statistics_;
  std::shared_ptr<Gate> gate_ = std::make_shared<Gate>();
  std::unique_ptr<rt::Worker> worker_ = std::make_unique<rt::Worker>(mode_ != Mode::Auto);
};

}  // namespace taper::jit::native
