// What Model, Value and Tensor throw.
#pragma once

#include <stdexcept>

#include "taper/value.h"

namespace taper {

// An exception of a script's, or a failure of Taper's that is named like one. `what()` is what Python would print.
class TAPER_API Error : public std::runtime_error {
 public:
  struct Class {
    std::string module;
    std::string name;
  };

  struct Frame {
    std::string path;
    int line = 0;
    std::string function;
    std::string text;
  };

  struct Details {
    std::vector<Class> classes;  // Its own, and then its bases.
    std::string message;
    std::vector<Frame> frames;  // Outermost first.
    List arguments;
    Fields attributes;
  };

  // Thrown by a registered operator, it is raised as the built-in class of this name.
  Error(const std::string& type, const std::string& message);
  Error(Details details, const std::string& report);

  // Besides Python's classes and the script's own: "CompileError", "TimeoutError" and "CancelledError".
  const std::string& type() const { return details_->classes.front().name; }
  bool is(std::string_view type) const;  // Or derives from it.
  const std::string& message() const { return details_->message; }
  const Details& details() const { return *details_; }

 private:
  std::shared_ptr<const Details> details_;
};

}  // namespace taper
