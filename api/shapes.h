// Finds the shapes of an entry's results without computing any of their elements.
// The call runs on abstract tensors, for which each kernel is its own shape rule.
#pragma once

#include "api/entry.h"

namespace taper::api {

class ShapeFinder {
 public:
  struct Result {
    std::string name;  // Such as "result[0].boxes".
    std::string type;  // Such as "float32[100, 4]".
  };

  // Throws Failure. The diagnostics point into files that this object owns.
  ShapeFinder(const Source& source, const CheckOptions& options);

  const std::vector<Result>& results() const { return results_; }
  const lang::Diagnostics& diagnostics() const { return program_.diagnostics(); }

 private:
  EntryProgram program_;
  std::vector<Result> results_;
};

}  // namespace taper::api
