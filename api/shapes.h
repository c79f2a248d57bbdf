// Finds the shapes of an entry's results without computing any of their elements.
//
// Code that calls the entry is appended to the source. The part of the top level that this needs runs as usual, since
// it builds the model. The call then runs on abstract tensors, for which each kernel is its own shape rule.
#pragma once

#include "api/support.h"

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
  const lang::Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  void run(const Source& source, ir::Function& describe);
  void report(const rt::Value& exception);
  void add(lang::Diagnostic error);
  bool isAppended(lang::Span span) const;

  std::string path_;
  std::string entry_;
  std::string appended_;
  std::unique_ptr<frontend::Program> program_;
  std::vector<Result> results_;
  lang::Diagnostics diagnostics_;
};

}  // namespace taper::api
