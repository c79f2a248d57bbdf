// Taper's public interface. To call a model, see model.h. The functions here do what the `taper` command does: none of
// them throws, and each may be called from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "taper/error.h"
#include "taper/model.h"
#include "taper/operators.h"
#include "taper/source.h"

namespace taper {

TAPER_API std::string_view version();

// What a command line tool would exit with, and print.
struct Outcome {
  int status = 0;      // 1 after an error in the program; 2 if the options make no sense.
  std::string output;  // A listing. A running program prints to the process's own streams.
  std::string errors;
};

struct RunOptions {
  std::vector<std::string> arguments;  // sys.argv, after the path.
  Jit jit = Jit::Auto;
  bool verify = false;       // Verify the IR after every pass.
  bool statistics = false;   // Add a line about the compiled tier to `errors`.
  bool colour = false;       // In compile errors, by ANSI codes.
  bool explain = false;      // Add to `errors` what became of each line that works on tensors.
  bool profile = false;      // Add to `errors` the time that each line and kernel took.
  std::string trace;         // A file to write a Chrome trace to.
  bool endsProcess = false;  // The caller will use std::_Exit, so unfinished compilations are not waited for.
};

TAPER_API Outcome run(const Source& source, const RunOptions& options = {});

// Runs a program in both tiers, and lists in `output` how well their tensors agree. The status is 1 if one diverges: if
// its signal-to-noise ratio is below `leastSqnr`, in dB, or without that below a limit for its dtype.
TAPER_API Outcome compare(const Source& source, const RunOptions& options = {}, std::optional<double> leastSqnr = {});

// If `strict`, what only may fail is reported everywhere in the user's code.
TAPER_API Outcome check(const Source& source, bool strict = false);

struct CheckOptions {
  bool strict = false;
  bool colour = false;
  bool json = false;  // List the errors in `output` as a JSON array, or with an entry in an object with the results.

  // An expression for something to call, such as a function's name, and its arguments: tensor types such as
  // "float32[2,3]", or literals. The shapes of its results are listed in `output`.
  std::string entry;
  std::vector<std::string> inputs;
};

// Checks each source as a main file, and lists every error once.
TAPER_API Outcome checkAll(const std::vector<Source>& sources, const CheckOptions& options = {});

enum class Stage : std::uint8_t { Ast, Types, Ir, Bytecode, Loops, Llvm, Assembly, Dot, Plan, Cuda, Ptx };

struct ListOptions {
  Stage stage = Stage::Ir;
  std::vector<std::string> passes;  // To run on the IR, in order.
  std::string entry;                // A function to specialise, without running it.
  std::vector<std::string> inputs;  // Its arguments: tensor types such as "float32[2,3]", or literals.
  bool colour = false;
};

// The source may also be IR text, in a .tir file.
TAPER_API Outcome list(const Source& source, const ListOptions& options = {});

TAPER_API std::vector<std::string> passNames();

// Runs a source's top level, as an import would, and saves a bundle of the expression `entry`, or of the whole module.
TAPER_API Outcome build(const Source& source, const std::string& output, const std::string& entry = "");

// The public modules of the library, and whether a module has a name. With no name, whether there is such a module.
TAPER_API std::vector<std::string> libraryModules();
TAPER_API bool libraryHas(const std::string& module, const std::string& name = "");

// Lists what a bundle, a TorchScript archive, a file from `torch.save` or a safetensors file holds, or its code.
TAPER_API Outcome inspect(const std::string& path, bool code = false);

// Makes a running program raise KeyboardInterrupt. False if the last request is still waiting to be noticed.
// Safe in a signal handler.
TAPER_API bool interrupt();

}  // namespace taper
