#include "stdlib/archives.h"

#include "interpreter/machine.h"
#include "runtime/bytes.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"
#include "stdlib/process.h"

namespace taper::stdlib {

std::string nameOfFile(const rt::Value& file) {
  return file.is(rt::Tag::Str) ? std::string(rt::decodeLeniently(rt::textOf(file))->view()) : "<bytes>";
}

archive::Content contentOfFile(const rt::Value& file) {
  if (!file.is(rt::Tag::Str)) return archive::Content::ofBytes(file.as<rt::Bytes>().data);
  requireAccess();
  return archive::Content::ofFile(rt::encodeSystemText(rt::textOf(file)));
}

rt::Value startArchive(archive::torchscript::Archive& archive, const std::vector<rt::Value>& constants) {
  ir::Linker& linker = dynamic_cast<interpreter::Machine&>(rt::currentHost()).linker();
  const rt::Value module =
      linker.addModule(archive.translate(std::bind_front(&ir::Linker::hasFunction, &linker), constants).module);
  rt::currentHost().perform("intrinsic", "start", {&module, 1});
  return module;
}

}  // namespace taper::stdlib
