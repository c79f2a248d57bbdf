#include "api/engine.h"
#include "runtime/error.h"

namespace taper {

Outcome run(const Source& source, const RunOptions& options) {
  return api::protectedCall([&] {
    const std::unique_ptr<frontend::Program> program = api::load(source, options.colour);
    api::Engine engine(*program, source, options);
    return engine.finish(engine.run(program->main()));
  });
}

bool interrupt() { return !rt::interruptRequested.exchange(true); }

}  // namespace taper
