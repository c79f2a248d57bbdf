// The compiled tier: decides what to specialise and when, keeps each site's versions, and runs them.
#pragma once

#include <list>

#include "jit/executable.h"
#include "jit/inspect/inspector.h"
#include "jit/specialiser.h"

namespace taper::jit {

enum class Mode : std::uint8_t {
  Auto,      // Compiles a region once interpreting it has cost about as much as compiling it will.
  Blocking,  // The same, but waits for its kernels and packed weights.
  Eager,     // Compiles every region when it is first reached, lone operators too, and waits.
};

struct Statistics {
  std::int64_t regions = 0;
  std::int64_t kernels = 0;
  std::int64_t kernelsFromDisk = 0;
  std::int64_t launches = 0;
  std::int64_t fallbacks = 0;  // Times that a site had versions and none of them applied.
  std::int64_t replays = 0;
};

// How native code runs the versions of a site that start and end as its latest does.
class Shortcut {
 public:
  virtual ~Shortcut() = default;

  // If it is false, nothing has changed, and the site has to be entered in the usual way.
  virtual bool run(const rt::Value* given, rt::Value* results) noexcept = 0;

  std::vector<interpreter::Register> inputs;
  std::vector<interpreter::Register> outputs;
  interpreter::Address resume = 0;

  // The latest version and its groups' kernels, if it is so small that native code should do its steps itself.
  std::shared_ptr<const Region> region;
  std::vector<const fuser::Launcher*> kernels;
  std::int64_t* launches = nullptr;
  bool awaitsKernels = false;
};

class CompiledTier final : public interpreter::Tier {
 public:
  // The inspector may be null.
  CompiledTier(interpreter::Machine& machine, Mode mode, bool verify, Inspector* inspector)
      : workshop_{machine, fuser::Compiler(mode != Mode::Auto), inspector, mode == Mode::Auto},
        mode_(mode),
        verify_(verify),
        inspector_(inspector) {}

  std::int64_t threshold() const override;
  void prepare(interpreter::Code& code) override;
  std::optional<interpreter::Address> enter(interpreter::Code& code, interpreter::Address address,
                                            rt::Value* registers) override;

  // Null if the site has no version.
  std::shared_ptr<Shortcut> shortcutAt(const interpreter::Code& code, interpreter::Address address);
  bool hasReached(const interpreter::Code& code, interpreter::Address address) const;
  bool isUndecided(const interpreter::Code& code, interpreter::Address address) const;

  Statistics statistics() const;

 private:
  struct Version {
    Version(std::unique_ptr<Region> made, Workshop& workshop)
        : region(std::move(made)), executable(region->function.body, &workshop) {}

    std::shared_ptr<Region> region;
    Executable executable;
    std::int64_t successes = 0;
    std::int64_t lateFailures = 0;
  };

  struct Site {
    std::list<Version> versions;  // The one that ran last comes first.
    Histories histories;
    std::string lastMiss;  // Only if there is an inspector.
    int attempts = 0;
    std::int64_t misses = 0;  // Times that it had versions and none of them applied.
    bool wasReached = false;
    std::optional<bool> isInLoop;
    std::int64_t nextHeat = 0;
  };

  struct HotCode {
    std::vector<interpreter::RegisterSet> live;
    std::unordered_map<interpreter::Address, Site> sites;
    // The instructions of a site that has just missed. They wait for its next version, and start no regions.
    interpreter::Address missedFrom = 0;
    interpreter::Address missedTo = 0;
  };

  enum class Outcome : std::uint8_t { Ran, Missed, Interpret };

  class SiteShortcut;

  const Site* find(const interpreter::Code& code, interpreter::Address address) const;
  Outcome run(Site& site, std::list<Version>::iterator version, rt::Value* registers, interpreter::Address& resume);
  Outcome execute(Site& site, std::list<Version>::iterator version, std::span<const rt::Value> inputs,
                  std::span<rt::Value> outputs);
  void reward(Site& site, std::list<Version>::iterator version);
  bool distrust(Site& site, const Version& version) const;
  static bool isErratic(const Site& site);
  bool isDue(interpreter::Code& code, interpreter::Address address, Site& site) const;
  bool tryToAddVersion(interpreter::Code& code, HotCode& hot, interpreter::Address address, const rt::Value* registers);
  bool addVersion(interpreter::Code& code, HotCode& hot, interpreter::Address address, const rt::Value* registers);

  Workshop workshop_;
  Mode mode_;
  bool verify_;
  Inspector* inspector_;
  bool isRunning_ = false;  // A dictionary's keys can make a region call a script.
  std::unordered_map<const interpreter::Code*, HotCode> hot_;
  Statistics statistics_;
};

}  // namespace taper::jit
