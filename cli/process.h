// The command's dealings with its process: signals and the standard streams.
#pragma once

#include <array>
#include <csignal>

#include "taper/taper.h"

namespace taper::cli {

// Makes every failed write an error that can be reported, and not a signal or a write to the wrong file.
void guardStreams();

// Ctrl-C raises KeyboardInterrupt, and one that comes while that is still pending ends the process.
void handleInterrupts();

// While one exists, the signals that concern a prompt only queue for `awaitInput`, so that none is lost between reads.
class PromptSignals {
 public:
  PromptSignals();
  PromptSignals(const PromptSignals&) = delete;
  PromptSignals& operator=(const PromptSignals&) = delete;
  ~PromptSignals();

 private:
  static constexpr std::array kNumbers{SIGINT, SIGCONT, SIGWINCH};
  std::array<struct sigaction, kNumbers.size()> earlier_{};
};

// The next of those signals, or 0 as soon as standard input can be read.
int awaitInput();

// Whether errors go to a terminal that wants colour.
bool wantsColour();

// Prints the outcome, and returns the exit status.
int report(const Outcome& outcome);

}  // namespace taper::cli
