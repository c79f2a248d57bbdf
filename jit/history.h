// What earlier versions of a region assumed, so that the next can assume less.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "jit/liberty.h"
#include "runtime/tensor/layout.h"

namespace taper::jit {

// A hash that names where a tensor was read or made. A collision costs only speed.
using Place = std::uint64_t;

constexpr Place within(Place outer, std::uint64_t part) {
  return (std::rotl(outer, 23) ^ (part + 1)) * 0x9E3779B97F4A7C15;
}

// A value from outside is named by the path that reads it from the region's inputs.
class History {
 public:
  struct Shapes {
    rt::Layout merged;  // With ir::kVaries wherever two differed.
    int firstAttempt;
  };

  // Of a number or a string.
  bool hasVaried(const std::string& path, const rt::Value& example);

  // Adds a layout to those of its kind at this place: of the same dtype, order and sizes below 2.
  Shapes& merge(Place place, const rt::Layout& layout);

  int attempts = 0;
  Liberty liberty = Liberty::Winograd;
  std::set<std::string> restless;  // The tensors that were taken for weights, and kept changing.

 private:
  std::map<std::string, rt::Value> assumed_;
  std::set<std::string> varying_;
  std::unordered_map<Place, Shapes> shapes_;
};

// One site may serve layers of several sizes. Each set of parameters' layouts has its own history, so that a size which
// only differs from layer to layer is not taken to vary.
using Histories = std::map<Place, History>;

}  // namespace taper::jit
