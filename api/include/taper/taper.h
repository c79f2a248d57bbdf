// Taper's public interface: run a program, check it, or show what the compiler makes of it.
// No function here throws, and each may be called from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace taper {

std::string_view version();

struct Source {
  std::string path;
  std::vector<std::string> importPaths;  // Searched after the file's own folder.
  std::optional<std::string> text;       // If given, the file is not read.
};

// What a command line tool would exit with, and print.
struct Outcome {
  int status = 0;      // 1 after an error in the program; 2 if the options make no sense.
  std::string output;  // A listing. A running program prints to the process's own streams.
  std::string errors;
};

enum class Jit : std::uint8_t {
  Off,       // Only interpret.
  Auto,      // Compile what turns out to be hot, in the background.
  Eager,     // Compile each region when it is first reached. For tests.
  Blocking,  // As Auto, but wait for each kernel. Results then repeat to the last bit.
};

struct RunOptions {
  std::vector<std::string> arguments;  // sys.argv, after the path.
  Jit jit = Jit::Auto;
  bool verify = false;      // Verify the IR after every pass.
  bool statistics = false;  // Add a line about the compiled tier to `errors`.
  bool colour = false;      // In compile errors, by ANSI codes.
  bool explain = false;     // Add to `errors` what became of each line that works on tensors.
  bool profile = false;     // Add to `errors` the time that each line and kernel took.
  std::string trace;        // A file to write a Chrome trace to.
};

Outcome run(const Source& source, const RunOptions& options = {});

// Runs a program in both tiers, and lists in `output` how well their tensors agree. The status is 1 if one diverges: if
// its signal-to-noise ratio is below `leastSqnr`, in dB, or without that below a limit for its dtype.
Outcome compare(const Source& source, const RunOptions& options = {}, std::optional<double> leastSqnr = {});

// If `strict`, what only may fail is reported everywhere in the user's code.
Outcome check(const Source& source, bool strict = false);

struct CheckOptions {
  bool strict = false;
  bool colour = false;
  bool json =
      false;  // List the errors in `output`, as a JSON array. With an entry, an object holds errors and results.

  // An expression for something to call, such as a function's name, and its arguments: tensor types such as
  // "float32[2,3]", or literals. The shapes of its results are listed in `output`.
  std::string entry;
  std::vector<std::string> inputs;
};

// Checks each source as a main file, and lists every error once.
Outcome checkAll(const std::vector<Source>& sources, const CheckOptions& options = {});

enum class Stage : std::uint8_t { Ast, Types, Ir, Bytecode, Loops, Llvm, Assembly, Dot, Plan };

struct ListOptions {
  Stage stage = Stage::Ir;
  std::vector<std::string> passes;  // To run on the IR, in order.
  std::string entry;                // A function to specialise, without running it.
  std::vector<std::string> inputs;  // Its arguments: tensor types such as "float32[2,3]", or literals.
  bool colour = false;
};

// The source may also be IR text, in a .tir file.
Outcome list(const Source& source, const ListOptions& options = {});

std::vector<std::string> passNames();

// Makes a running program raise KeyboardInterrupt. False if the last request is still waiting to be noticed.
// Safe in a signal handler.
bool interrupt();

}  // namespace taper
