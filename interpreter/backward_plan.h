// Turns the tape into a backward pass: a straight line of calls to `torch.autograd._rules`. The calls depend only on
// the tape's structure. Every tensor, size and number is among the values that they are given.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/tensor/tape.h"

namespace taper::interpreter {

struct BackwardRequest {
  std::span<const rt::Value> outputs;
  std::span<const rt::Value> seeds;
  std::span<const rt::Value> inputs;
  bool accumulates;
  bool retains;
  bool records;
};

struct BackwardPlan {
  struct Argument {
    enum class Kind : std::uint8_t { None, Int, Rule, Given, Result };

    bool operator==(const Argument&) const = default;

    Kind kind = Kind::None;
    std::uint32_t index = 0;  // The int itself, or a place in `rules`, `given` or `calls`.
  };

  // Calls its first argument with the others. If that is None it makes a tuple of them.
  using Call = std::vector<Argument>;

  // Raises if a saved tensor is gone or has changed. Otherwise it takes them off the tape, unless that is retained.
  explicit BackwardPlan(const BackwardRequest& request);

  // Equal for plans that differ only in what they are given.
  std::string signature() const;

  std::vector<std::string_view> rules;
  std::vector<rt::Value> given;
  std::vector<Call> calls;        // The last makes the tuple of the targets' gradients.
  std::vector<rt::Edge> targets;  // Those that the outputs depend on.
};

}  // namespace taper::interpreter
