#include "api/programs.h"
#include "archive/describe.h"
#include "ir/graph.h"
#include "runtime/error.h"

namespace taper {

Outcome inspect(const std::string& path, bool code) {
  return api::protectedCall([&] {
    archive::Content content;
    if (!rt::guarded([&] { content = archive::Content::ofFile(path); })) {
      rt::takePending();
      api::readSource({path});  // Words the failure as the other commands do.
    }
    if (code) return Outcome{0, archive::listCode(path, content)};
    frontend::Program program(api::optionsFor({}));
    return Outcome{0, archive::describe(path, content, std::bind_front(&ir::Linker::hasFunction, &program.linker()))};
  });
}

}  // namespace taper
