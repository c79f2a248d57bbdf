#include "cli/repl.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include "cli/input.h"
#include "cli/process.h"
#include "taper/session.h"

namespace taper::cli {
namespace {

using Progress = Session::Progress;

constexpr int kInterruptedStatus = 130;

struct Command {
  std::string_view name;
  std::string_view argument;
  std::string_view help;
};

constexpr auto kCommands = std::to_array<Command>({
    {"type", "EXPR", "print an expression's type, without running it"},
    {"ir", "FUNCTION", "print a function's IR; given a call, the IR for those arguments"},
    {"time", "EXPR", "run it, and print how long that took"},
    {"load", "FILE", "run a file, and keep what it defines"},
    {"help", "", "print this"},
    {"quit", "", "leave, as Ctrl-D does"},
});

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string helpText() {
  std::string text =
      "Type statements or expressions. An empty line ends a block, Tab completes, and _ is the last value.\n";
  for (const Command& command : kCommands) {
    std::string usage = "  :" + std::string(command.name) + " " + std::string(command.argument);
    usage.resize(18, ' ');
    text += usage + std::string(command.help) + "\n";
  }
  return text;
}

std::vector<std::string> pathsStartingWith(const std::filesystem::path& start) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(start.has_parent_path() ? start.parent_path() : ".", ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(start.filename().string())) names.push_back(entry.is_directory(ignored) ? name + "/" : name);
  }
  return names;
}

class Repl {
 public:
  explicit Repl(Session& session)
      : session_(session), input_(Input::open([this](std::string_view line) { return complete(line); })) {}

  int run(const Source& source) {
    if (source.text || !source.path.empty()) {
      note(session_.load(source));
    } else if (input_->isTerminal()) {
      report({0, "Taper " + std::string(version()) + ". Type :help for the commands, or Ctrl-D to leave.\n"});
    }
    try {
      while (!isOver_) readLine();
    } catch (const Input::Interrupted&) {
      return kInterruptedStatus;
    }
    return status_;
  }

 private:
  // With no terminal nobody saw an error go by, so the exit status tells of it.
  void note(const Outcome& outcome) {
    const int status = report(outcome);
    if (session_.hasExited() || (!input_->isTerminal() && status != 0)) status_ = status;
    const bool endsPipedInput = status == kInterruptedStatus || (status != 0 && std::ferror(stdout) != 0);
    if (session_.hasExited() || (!input_->isTerminal() && endsPipedInput)) isOver_ = true;
  }

  void runPending() {
    if (!trimmed(pending_).empty()) note(session_.evaluate(pending_));
    pending_.clear();
  }

  // On a terminal, Ctrl-C abandons the input and asks again.
  std::optional<std::string> prompt() {
    const PromptSignals signals;
    while (true) {
      try {
        return input_->readLine(pending_.empty() ? ">>> " : "... ");
      } catch (const Input::Interrupted&) {
        if (!input_->isTerminal()) throw;
        report({0, "\n", "KeyboardInterrupt\n"});
        pending_.clear();
      }
    }
  }

  // An empty line or Ctrl-D ends a block that is being typed. In pasted or piped code only a new statement does.
  void readLine() {
    const std::optional<std::string> line = prompt();
    if (!line) {
      if (input_->isTerminal()) report({0, "\n"});
      isOver_ = pending_.empty() || !input_->isTerminal();
      return runPending();
    }
    if (!pending_.empty() && Session::progressOf(pending_) == Progress::InsideBlock &&
        Session::endsBlock(pending_, *line))
      runPending();
    if (isOver_) return;
    if (pending_.empty() && trimmed(*line).starts_with(':')) return obey(trimmed(*line).substr(1));
    pending_ += *line;
    const Progress progress = Session::progressOf(pending_);
    if (progress == Progress::Complete ||
        (progress == Progress::InsideBlock && trimmed(*line).empty() && !input_->hasMore()))
      runPending();
  }

  void obey(std::string_view text) {
    const std::string name(text.substr(0, text.find_first_of(" \t")));
    const std::string argument(trimmed(text.substr(name.size())));
    const auto* command = std::ranges::find(kCommands, name, &Command::name);
    if (command == kCommands.end())
      return note({1, "", "error: there is no command ':" + name + "'; :help lists them\n"});
    if (argument.empty() != command->argument.empty())
      return note(
          {1, "", "error: usage: " + std::string(trimmed(":" + name + " " + std::string(command->argument))) + "\n"});
    isOver_ = name == "quit";
    if (name == "type") note(session_.typeOf(argument));
    if (name == "ir") note(session_.irOf(argument));
    if (name == "time") note(session_.time(argument));
    if (name == "load") note(session_.load({argument}));
    if (name == "help") note({0, helpText()});
  }

  std::vector<std::string> complete(std::string_view line) {
    std::vector<std::string> words;
    if (line.starts_with(":load ")) {
      words = pathsStartingWith(trimmed(line.substr(line.find(' '))));
    } else if (line.starts_with(':') && line.find(' ') == std::string_view::npos) {
      for (const Command& command : kCommands) {
        if (command.name.starts_with(line.substr(1))) words.emplace_back(command.name);
      }
    } else {
      words = session_.completions(line);
    }
    std::ranges::sort(words);
    return words;
  }

  Session& session_;
  std::unique_ptr<Input> input_;
  std::string pending_;  // The lines of an input that is not complete.
  int status_ = 0;
  bool isOver_ = false;
};

}  // namespace

int runRepl(const Source& source, const RunOptions& options) {
  return report(interact(source, options, [&](Session& session) { return Repl(session).run(source); }));
}

}  // namespace taper::cli
