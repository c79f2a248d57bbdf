// The `taper` command.
#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "taper/taper.h"

namespace {

constexpr int kUsageStatus = 2;

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& description, taper::Source& source) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("FILE", source.path, "The program")->required()->type_name("");
  command.add_option("-I", source.importPaths, "Also look for modules in this folder")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
  return command;
}

// The names are those of the enumerators, in order.
template <typename Enum>
void addChoice(CLI::App& command, const std::string& flag, Enum& target, const std::vector<std::string>& names,
               const std::string& description) {
  const auto choose = [&target, names](const std::string& name) {
    target = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  command.add_option_function<std::string>(flag, choose, description)
      ->check(CLI::IsMember(names))
      ->option_text(CLI::detail::join(names, "|"))
      ->take_last();
}

// What follows `run FILE` is the program's, except for Taper's own flags directly after it. `--` ends those.
std::vector<std::string> takeProgramArguments(std::vector<std::string>& words) {
  if (words.empty() || words.front() != "run") return {};
  auto word = words.begin() + 1;
  const auto skipFlags = [&](bool any) {
    for (; word != words.end() && (any ? word->starts_with('-') : word->starts_with("--jit")); ++word) {
      if ((*word == "-I" || *word == "--jit") && word + 1 != words.end()) ++word;
    }
  };
  skipFlags(true);
  if (word != words.end()) ++word;
  skipFlags(false);
  std::vector<std::string> arguments(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  words.erase(word, words.end());
  return arguments;
}

// The first Ctrl-C raises KeyboardInterrupt. One that comes while that is still pending ends the process.
void handleSignals() {
  struct sigaction action{};
  action.sa_handler = [](int number) {
    if (taper::interrupt()) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

int report(const taper::Outcome& outcome) {
  const bool written = std::fwrite(outcome.output.data(), 1, outcome.output.size(), stdout) == outcome.output.size() &&
                       std::fflush(stdout) == 0;
  std::fwrite(outcome.errors.data(), 1, outcome.errors.size(), stderr);
  if (written || outcome.status != 0) return outcome.status;
  std::perror("error: cannot write the output");
  return 1;
}

int runCommand(std::vector<std::string> words) {
  CLI::App app("Taper compiles and runs typed Python with tensors.", "taper");
  app.set_version_flag("--version", "taper " + std::string(taper::version()));
  app.require_subcommand(0, 1);
  taper::Source source;

  taper::RunOptions running{.arguments = takeProgramArguments(words)};
  CLI::App& run = addCommand(app, "run", "Check a program, then run it. What follows FILE goes to sys.argv", source);
  addChoice(run, "--jit", running.jit, {"off", "auto", "eager"},
            "Compile nothing, what is hot (the default), or everything");
  run.add_flag("--jit-stats", running.statistics, "At the end, print how much was compiled and run");
  run.add_flag("--verify", running.verify, "Verify the IR after every pass");

  bool strict = false;
  CLI::App& check = addCommand(app, "check", "Report a program's errors without running it", source);
  check.add_flag("--strict", strict, "Also report what may fail in code that is not fully annotated");

  taper::ListOptions listing;
  CLI::App& opt = addCommand(app, "opt", "Print a stage of compilation, from a program or from IR text (.tir)", source);
  addChoice(opt, "--emit", listing.stage, {"ast", "types", "ir", "bytecode", "loops", "llvm", "asm"},
            "The stage to print (the default is ir)");
  opt.add_option("--pass", listing.passes, "Run this pass, in place of the usual ones; repeatable")
      ->check(CLI::IsMember(taper::passNames()))
      ->option_text(CLI::detail::join(taper::passNames(), "|"))
      ->allow_extra_args(false);
  opt.add_option("--entry", listing.entry, "Specialise this function, without running it")->type_name("NAME");
  const auto addInput = [&](const std::string& input) { listing.inputs.push_back(input); };
  opt.add_option_function<std::string>("--input", addInput,
                                       "The entry's next argument: a type such as 'float32[128,64]', or a literal")
      ->type_name("TYPE")
      ->trigger_on_parse();

  try {
    std::ranges::reverse(words);
    app.parse(words);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (run, check or opt)");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  if (run) handleSignals();
  return report(run     ? taper::run(source, running)
                : check ? taper::check(source, strict)
                        : taper::list(source, listing));
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return runCommand({arguments + std::min(count, 1), arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "internal error in Taper: %s\n", error.what());
    return 1;
  }
}
