// Runs backward passes. A plan that keeps coming back becomes a function of the program, which the tiers then compile
// and fuse as they do any other.
#pragma once

#include <map>
#include <unordered_map>

#include "interpreter/backward_plan.h"
#include "interpreter/machine.h"

namespace taper::interpreter {

class Backward {
 public:
  explicit Backward(Machine& machine) : machine_(machine) {}

  // `rules` is the module that has them.
  rt::Value run(const rt::Value& rules, const BackwardRequest& request);

 private:
  rt::Value ruleNamed(const rt::Value& rules, std::string_view name);
  rt::Value call(std::span<const rt::Value> operands);
  rt::Value interpret(BackwardPlan& plan, std::span<const rt::Value> rules);
  Code* codeFor(const BackwardPlan& plan, std::span<const rt::Value> rules);
  void accumulate(const rt::Value& rules, const rt::Edge& target, rt::Value gradient);

  Machine& machine_;
  rt::Value operation_;
  std::map<std::string, rt::Value, std::less<>> rules_;
  std::unordered_map<std::string, Code*> resolved_;   // By the operands' dispatch keys.
  std::unordered_map<std::string, Code*> functions_;  // By signature.
  std::unordered_map<std::size_t, int> sightings_;    // By its hash.
  std::size_t builtCalls_ = 0;
};

}  // namespace taper::interpreter
