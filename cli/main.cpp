// The `taper` command.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <sstream>

#include "cli/process.h"
#include "cli/repl.h"

namespace {

// The sanitizer looks for leaks at an ordinary exit.
#ifdef TAPER_SANITIZE
constexpr bool kEndsAbruptly = false;
#else
constexpr bool kEndsAbruptly = true;
#endif

using taper::cli::report;

constexpr int kUsageStatus = 2;

void addImportPaths(CLI::App& command, taper::Source& source) {
  command.add_option("-I", source.importPaths, "Also look for modules in this folder")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
}

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& description, taper::Source& source) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("FILE", source.path, "The program")->required()->type_name("");
  addImportPaths(command, source);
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

template <typename Options>
void addEntry(CLI::App& command, Options& options, const std::string& description) {
  command.add_option("--entry", options.entry, description)->type_name("NAME");
  const auto addInput = [&options](const std::string& input) { options.inputs.push_back(input); };
  command
      .add_option_function<std::string>("--input", addInput,
                                        "The entry's next argument: a type such as 'float32[128,64]', or a literal")
      ->type_name("TYPE")
      ->trigger_on_parse();
}

void addRunOptions(CLI::App& command, taper::RunOptions& options, bool& isInteractive) {
  addChoice(command, "--jit", options.jit, {"off", "auto", "eager", "blocking"},
            "Compile nothing, what is hot (the default), everything, or what is hot but not in the background");
  command.add_flag("--explain", options.explain, "At the end, say what was fused on each line, what was not, and why");
  command.add_flag("--profile", options.profile, "At the end, print the time that each line and kernel took");
  command.add_option("--trace", options.trace, "Write a Chrome trace, which Perfetto opens")->type_name("FILE");
  command.add_flag("--jit-stats", options.statistics, "At the end, print how much was compiled and run");
  command.add_flag("--verify", options.verify, "Verify the IR after every pass");
  command.add_flag("-i", isInteractive, "Go on at the prompt afterwards");
}

// What follows `run FILE` or `-c CODE` is the program's, except for Taper's own flags directly after it. `--` ends
// those.
std::vector<std::string> takeProgramArguments(std::vector<std::string>& words) {
  auto word = words.begin();
  const auto skipFlags = [&](bool any) {
    for (; word != words.end() && (any ? word->starts_with('-') && *word != "-c" : word->starts_with("--jit"));
         ++word) {
      if ((*word == "-I" || *word == "--jit" || *word == "--trace" || *word == "--min-sqnr") && word + 1 != words.end())
        ++word;
    }
  };
  skipFlags(true);
  if (word == words.end() || (*word != "run" && *word != "compare" && *word != "-c")) return {};
  if (*word++ != "-c") skipFlags(true);
  if (word != words.end()) ++word;
  skipFlags(false);
  std::vector<std::string> arguments(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  words.erase(word, words.end());
  return arguments;
}

int runCommand(std::vector<std::string> words) {
  CLI::App app("Taper compiles and runs typed Python with tensors. With no command it starts a prompt.", "taper");
  app.set_version_flag("--version", "taper " + std::string(taper::version()));
  app.require_subcommand(0, 1);
  const bool colour = taper::cli::wantsColour();
  taper::Source source;

  taper::RunOptions running{.arguments = takeProgramArguments(words), .colour = colour};
  bool isInteractive = false;
  const auto takeCode = [&](const std::string& code) { source.path = "<string>", source.text = code; };
  app.add_option_function<std::string>("-c", takeCode, "Run this code. What follows it goes to sys.argv")
      ->type_name("CODE");
  addImportPaths(app, source);
  addRunOptions(app, running, isInteractive);
  CLI::App& run = addCommand(app, "run", "Check a program, then run it. What follows FILE goes to sys.argv", source);
  addRunOptions(run, running, isInteractive);

  std::optional<double> leastSqnr;
  CLI::App& compare =
      addCommand(app, "compare", "Run a program compiled and interpreted, and say how well its tensors agree", source);
  compare
      .add_option_function<double>(
          "--min-sqnr", [&](double limit) { leastSqnr = limit; }, "A value diverges below this signal-to-noise ratio")
      ->type_name("DB");

  taper::CheckOptions checking{.colour = colour};
  std::vector<std::string> paths;
  CLI::App& check = *app.add_subcommand("check", "Report the errors in programs without running them");
  check.add_option("FILE", paths, "The programs")->required()->type_name("");
  addImportPaths(check, source);
  check.add_flag("--strict", checking.strict, "Also report what may fail in code that is not fully annotated");
  addChoice(check, "--format", checking.json, {"text", "json"},
            "Print the errors for people (the default), or list them on standard output");
  addEntry(check, checking, "Print the shapes of what this function, module or class returns");

  taper::ListOptions listing{.colour = colour};
  CLI::App& opt = addCommand(app, "opt", "Print a stage of compilation, from a program or from IR text (.tir)", source);
  addChoice(opt, "--emit", listing.stage,
            {"ast", "types", "ir", "bytecode", "loops", "llvm", "asm", "dot", "plan", "cuda", "ptx"},
            "The stage to print (the default is ir)");
  opt.add_option("--pass", listing.passes, "Run this pass, in place of the usual ones; repeatable")
      ->check(CLI::IsMember(taper::passNames()))
      ->option_text(CLI::detail::join(taper::passNames(), "|"))
      ->allow_extra_args(false);
  addEntry(opt, listing, "Specialise this function, without running it");

  std::string output;
  std::string entry;
  CLI::App& build = addCommand(app, "build", "Run a module's top level, and save it as a bundle", source);
  build.add_option("-o,--output", output, "The bundle (the default is FILE with the suffix .taper)")
      ->type_name("BUNDLE");
  build.add_option("--entry", entry, "Save the value of this expression, such as 'Net().eval()', and not the module")
      ->type_name("EXPRESSION");

  bool listsCode = false;
  CLI::App& inspect = *app.add_subcommand("inspect", "List the modules, methods and weights in a saved model");
  inspect
      .add_option("FILE", source.path, "A bundle, a TorchScript archive, a file from torch.save or a safetensors file")
      ->required()
      ->type_name("");
  inspect.add_flag("--code", listsCode, "Print the code of a bundle or an archive instead");

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    std::ostringstream output;
    std::ostringstream errors;
    const int status = app.exit(error, output, errors) == 0 ? 0 : kUsageStatus;
    return report({status, output.str(), errors.str()});
  }
  if (inspect) return report(taper::inspect(source.path, listsCode));
  if (build) {
    if (output.empty()) output = std::filesystem::path(source.path).replace_extension(".taper");
    return report(taper::build(source, output, entry));
  }
  if (opt) return report(taper::list(source, listing));
  if (check) {
    std::vector<taper::Source> sources;
    sources.reserve(paths.size());
    for (const std::string& path : paths) sources.push_back({path, source.importPaths});
    return report(taper::checkAll(sources, checking));
  }
  taper::cli::handleInterrupts();
  running.endsProcess = kEndsAbruptly;
  if (compare) return report(taper::compare(source, running, leastSqnr));
  return isInteractive || (!run && !source.text) ? taper::cli::runRepl(source, running)
                                                 : report(taper::run(source, running));
}

}  // namespace

int main(int count, char** arguments) {
  taper::cli::guardStreams();
  int status = 1;
  try {
    status = runCommand({arguments + std::min(count, 1), arguments + count});
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "internal error in Taper: %s\n", error.what());
  }
  // Files that the program left open are written here at the latest.
  if (std::fflush(nullptr) != 0 && status == 0) std::perror("error: cannot write a file"), status = 1;
  if (kEndsAbruptly) std::_Exit(status);
  return status;
}
