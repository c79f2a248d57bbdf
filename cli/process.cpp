#include "cli/process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace taper::cli {
namespace {

// The ends of a pipe of signal numbers, which wakes the reader whichever thread a signal lands on.
std::array<int, 2> signalQueue{-1, -1};

void enqueue(int number) {
  const int error = errno;
  std::ignore = write(signalQueue[1], &number, sizeof number);
  errno = error;
}

}  // namespace

void guardStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // The next file to be opened would take a closed stream's number, and get all that is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) std::ignore = open("/dev/null", O_RDONLY);
  }
}

void handleInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int number) {
    if (interrupt()) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  sigaction(SIGINT, &action, nullptr);
}

PromptSignals::PromptSignals() {
  if (signalQueue[0] < 0) std::ignore = pipe2(signalQueue.data(), O_CLOEXEC | O_NONBLOCK);
  struct sigaction action{};
  action.sa_handler = enqueue;
  action.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < kNumbers.size(); ++index) sigaction(kNumbers[index], &action, &earlier_[index]);
}

PromptSignals::~PromptSignals() {
  for (std::size_t index = 0; index < kNumbers.size(); ++index) sigaction(kNumbers[index], &earlier_[index], nullptr);
}

int awaitInput() {
  std::array<pollfd, 2> sources{{{signalQueue[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  while (poll(sources.data(), sources.size(), -1) < 0 && errno == EINTR) continue;
  int number = 0;
  return sources[0].revents != 0 && read(signalQueue[0], &number, sizeof number) > 0 ? number : 0;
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
