// The process as one program instance sees it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace taper::stdlib {

struct Process {
  // The thread's own, unless a ProcessScope says otherwise.
  static Process& current();

  std::vector<std::string> arguments;  // sys.argv.
  bool isDryRun = false;               // It prints nothing, and raises if it tries to change a file.
  bool isSealed = false;               // None of its code may use files or the environment.
  bool hasSealedCode = false;          // Some may not: see ir::Function::isSealed.
  bool sharesStandardInput = false;    // It leaves the input that it has not asked for, as a prompt needs it to.
  bool hasLostOutput = false;          // A file was dropped while open, and the rest of it could not be written.

  // If set, it gets what would go to standard output and standard error.
  std::function<void(std::string_view text, bool isError)> print;

  std::shared_ptr<void> keptPatterns;
};

class ProcessScope {
 public:
  explicit ProcessScope(Process& own);
  ProcessScope(const ProcessScope&) = delete;
  ProcessScope& operator=(const ProcessScope&) = delete;
  ~ProcessScope();

 private:
  Process* previous_;
};

// Each raises if the running code may not: use files or the environment, and change a file.
void requireAccess();
void requireChange();

}  // namespace taper::stdlib
