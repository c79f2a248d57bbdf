#include "api/engine.h"
#include "runtime/error.h"
#include "runtime/heap.h"

namespace taper {

Outcome run(const Source& source, const RunOptions& options) {
  return api::protectedCall([&] {
    const std::unique_ptr<frontend::Program> program = api::load(source, options.colour);
    api::Engine engine(*program, source, options);
    return engine.finish(engine.run(program->main()));
  });
}

Outcome compare(const Source& source, const RunOptions& options, std::optional<double> leastSqnr) {
  return api::protectedCall([&] {
    const std::unique_ptr<frontend::Program> program = api::load(source, options.colour);
    RunOptions compiling = options;
    compiling.jit = Jit::Eager;
    api::Engine engine(*program, source, compiling, jit::makeComparer(leastSqnr));
    return engine.finish(engine.run(program->main()));
  });
}

bool interrupt() { return !rt::interruptRequested.exchange(true); }

}  // namespace taper
