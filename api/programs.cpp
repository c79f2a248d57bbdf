#include "api/programs.h"

#include "archive/zip/format.h"
#include "stdlib/stdlib.h"

namespace taper::api {

frontend::Options optionsFor(const Source& source, bool strict) {
  return {stdlib::findSource, stdlib::moduleNames(), source.importPaths, false, strict};
}

std::string readSource(const Source& source) {
  std::string problem;
  std::optional<std::string> bytes = source.text ? source.text : lang::readFile(source.path, problem);
  if (!bytes) throw Failure{fmt::format("error: cannot read '{}': {}\n", source.path, problem)};
  if (bytes->starts_with(archive::zip::kLocalHeader)) {
    throw Failure{fmt::format(
        "error: '{}' is an archive, not a program. Load it with torch.jit.load, or list it with 'taper inspect'\n",
        source.path)};
  }
  return std::move(*bytes);
}

void requireNoErrors(const lang::Diagnostics& diagnostics, bool colour) {
  if (!diagnostics.empty()) throw Failure{diagnostics.render(colour)};
}

std::unique_ptr<frontend::Program> load(const Source& source, bool colour) {
  auto program = std::make_unique<frontend::Program>(optionsFor(source));
  lang::Diagnostics diagnostics;
  program->load(source.path, readSource(source), diagnostics);
  requireNoErrors(diagnostics, colour);
  return program;
}

}  // namespace taper::api
