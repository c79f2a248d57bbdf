// `torch.jit.save`, and `torch.jit.load` of a bundle. Each file is a path, or else its bytes.
#include "archive/bundle/file.h"
#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/host.h"
#include "runtime/text/codecs.h"
#include "snapshot/restore.h"
#include "snapshot/snapshot.h"
#include "stdlib/archives.h"
#include "stdlib/process.h"

namespace taper::snapshot {
namespace {

using rt::Tag;
using rt::Value;

archive::Writing writing(const Value& root, const rt::Dict& extraFiles) {
  archive::bundle::Image image = capture(root, Purpose::File);
  for (const rt::Dict::Entry& entry : extraFiles.entries()) {
    if (!entry.key.isBound()) continue;
    if (!entry.key.is(Tag::Str) || (!entry.value.is(Tag::Str) && !rt::isBinary(entry.value)))
      rt::raise(rt::ErrorKind::TypeError, "_extra_files must map each name to a str or to bytes");
    image.extraFiles[std::string(rt::textOf(entry.key))] =
        entry.value.is(Tag::Str) ? rt::textOf(entry.value) : entry.value.as<rt::Bytes>().data;
  }
  return std::bind_front(archive::bundle::write, std::move(image));
}

Value load(const Value& file, const Value& loader, bool allowsFiles) {
  const archive::bundle::Image image = archive::bundle::read(stdlib::nameOfFile(file), stdlib::contentOfFile(file));
  const auto locate = [&](const std::string& device) {
    const Value place =
        rt::currentHost().perform("method", "locate", std::array<Value, 2>{loader, rt::decodeLeniently(device)});
    return ir::choice(place.asInt(), rt::Device::Cuda);
  };
  const Value root = restore(image, {.isSealed = !allowsFiles, .locate = locate});
  const rt::Ref<rt::Dict> extraFiles = rt::Dict::make();
  for (const auto& [name, bytes] : image.extraFiles) extraFiles->set(rt::decodeLeniently(name), rt::Bytes::make(bytes));
  return rt::Tuple::of({root, extraFiles});
}

}  // namespace

void addBundleOps(ir::Registry& ops) {
  constexpr ir::Effects kRunsScript = ir::kWorld | ir::kRaises | ir::kCallsScript;
  define(ops, "bundle.restore(slot: int) -> None", kRunsScript, [](ir::Int slot) { restoreVariable(slot); });
  define(ops, "bundle.recognise(file: str | bytes) -> bool", kRunsScript, [](const Value& file) {
    return archive::bundle::isBundle(stdlib::nameOfFile(file), stdlib::contentOfFile(file));
  });
  define(ops, "bundle.load(file: str | bytes, loader: Any, allow_files: bool) -> tuple[Any, Any]", kRunsScript,
         [](const Value& file, const Value& loader, bool allowsFiles) { return load(file, loader, allowsFiles); });
  define(ops, "bundle.save(value: Any, path: str, extra_files: dict) -> None", kRunsScript,
         [](const Value& value, std::string_view path, rt::Dict& extraFiles) {
           stdlib::requireChange();
           archive::replaceFile(rt::encodeSystemText(path), writing(value, extraFiles));
         });
  define(ops, "bundle.encode(value: Any, extra_files: dict) -> bytes", kRunsScript,
         [](const Value& value, rt::Dict& extraFiles) {
           return rt::Bytes::make(archive::collect(writing(value, extraFiles)));
         });
}

}  // namespace taper::snapshot
