#include "cli/process.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace taper::cli {

void handleSignals() {
  struct sigaction action{};
  action.sa_handler = [](int number) {
    if (isReadingLine || interrupt()) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool wantsColour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && !(refusal && *refusal) && !(terminal && std::string_view(terminal) == "dumb");
}

int report(const Outcome& outcome) {
  const bool written = std::fwrite(outcome.output.data(), 1, outcome.output.size(), stdout) == outcome.output.size() &&
                       std::fflush(stdout) == 0;
  std::fwrite(outcome.errors.data(), 1, outcome.errors.size(), stderr);
  if (written || outcome.status != 0) return outcome.status;
  std::perror("error: cannot write the output");
  return 1;
}

}  // namespace taper::cli
