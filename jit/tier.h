// The compiled tier: decides what to specialise and when, keeps each site's versions, and runs them.
#pragma once

#include "jit/specialiser.h"

namespace taper::jit {

enum class Mode : std::uint8_t {
  Auto,   // Compiles a region once interpreting it has cost about as much as compiling it will.
  Eager,  // Compiles every region when it is first reached, lone operators too.
};

struct Statistics {
  std::int64_t regions = 0;
  std::int64_t fallbacks = 0;  // Times that a site had versions and none of them applied.
};

class CompiledTier final : public interpreter::Tier {
 public:
  CompiledTier(interpreter::Machine& machine, Mode mode, bool verify)
      : machine_(machine), mode_(mode), verify_(verify) {}

  std::int64_t threshold() const override;
  void prepare(interpreter::Code& code) override;
  std::optional<interpreter::Address> enter(interpreter::Code& code, interpreter::Address address,
                                            rt::Value* registers) override;

  const Statistics& statistics() const { return statistics_; }

 private:
  struct Version {
    std::unique_ptr<Region> region;
    interpreter::Code code;
  };

  struct Site {
    std::deque<Version> versions;  // The newest, which assumes least, comes first.
    History history;
    int attempts = 0;
    std::int64_t nextHeat = 0;
  };

  struct HotCode {
    std::vector<interpreter::RegisterSet> live;
    std::unordered_map<interpreter::Address, Site> sites;
  };

  bool run(Version& version, rt::Value* registers);
  Version* addVersion(interpreter::Code& code, HotCode& hot, interpreter::Address address, const rt::Value* registers);

  interpreter::Machine& machine_;
  Mode mode_;
  bool verify_;
  std::unordered_map<const interpreter::Code*, HotCode> hot_;
  Statistics statistics_;
};

}  // namespace taper::jit
