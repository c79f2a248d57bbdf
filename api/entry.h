// A program cut down to what one entry needs, for the commands that look at a call without making it.
//
// Code that calls the entry is appended to the source. The part of the top level that this needs runs as usual, since
// it builds the model, but it prints nothing and changes no file.
#pragma once

#include "api/engine.h"

namespace taper::api {

class EntryProgram {
 public:
  // `caller` defines a function `_caller_`, to which the entry is `_entry_`. Throws Failure.
  EntryProgram(const Source& source, std::string name, bool strict, const std::string& caller,
               std::span<const rt::Tag> parameters);

  // Null after an error. Its first argument is the module.
  interpreter::Code* caller() const { return caller_; }
  rt::Value module() const { return program_->mainModule(); }
  interpreter::Machine& machine() const { return engine_->machine(); }

  void report(const rt::Value& exception);

  // They point into files that this object owns.
  const lang::Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  void add(lang::Diagnostic error);
  bool isAppended(lang::Span span) const;

  std::string path_;
  std::string name_;
  std::string appended_;
  std::unique_ptr<frontend::Program> program_;
  std::unique_ptr<Engine> engine_;
  interpreter::Code* caller_ = nullptr;
  lang::Diagnostics diagnostics_;
};

// An input's `keyword=`, which may be empty, and the rest.
std::pair<std::string, std::string> splitInput(const std::string& input);

// That rest as an abstract tensor, or a constant. Throws Failure.
rt::Value parseInput(const std::string& text);

}  // namespace taper::api
