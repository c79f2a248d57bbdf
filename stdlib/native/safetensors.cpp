#include "archive/safetensors.h"

#include <functional>

#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/cpu/blocks.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/repr.h"
#include "runtime/text/codecs.h"
#include "stdlib/archives.h"
#include "stdlib/native/bindings.h"
#include "stdlib/process.h"

namespace taper::stdlib {
namespace {

using rt::Tag;

void forEachEntry(const rt::Dict& dict, Tag valueTag, const std::function<void(std::string, const rt::Value&)>& visit) {
  for (const rt::Dict::Entry& entry : dict.entries()) {
    if (!entry.key.isBound()) continue;
    if (!entry.key.is(Tag::Str) || !entry.value.is(valueTag)) {
      rt::raise(rt::ErrorKind::ValueError, "expected a dict of str to {}, but found {} to {}", rt::tagName(valueTag),
                rt::typeName(entry.key), rt::typeName(entry.value));
    }
    visit(std::string(rt::textOf(entry.key)), entry.value);
  }
}

rt::Ref<rt::Dict> dictOf(const archive::NamedTensors& tensors) {
  rt::Ref<rt::Dict> dict = rt::Dict::make();
  for (const auto& [name, tensor] : tensors) dict->set(rt::Str::make(name), tensor);
  return dict;
}

archive::NamedTensors tensorsIn(const rt::Dict& dict) {
  archive::NamedTensors tensors;
  forEachEntry(dict, Tag::Tensor, [&](std::string name, const rt::Value& value) {
    const auto& tensor = value.as<rt::Tensor>();
    tensors.emplace_back(std::move(name), rt::movedTo(tensor, rt::Device::Cpu));
  });
  return tensors;
}

archive::Metadata metadataIn(const rt::Dict& dict) {
  archive::Metadata metadata;
  forEachEntry(dict, Tag::Str,
               [&](std::string name, const rt::Value& value) { metadata[std::move(name)] = rt::textOf(value); });
  return metadata;
}

archive::Writing writing(const rt::Dict& tensors, const rt::Dict& metadata) {
  return
      [&](const archive::Sink& write) { archive::writeSafetensors(tensorsIn(tensors), metadataIn(metadata), write); };
}

}  // namespace

void addSafetensorsBindings(ir::Registry& ops) {
  constexpr ir::Effects kUsesFiles = ir::kWorld | ir::kComputes;
  define(ops, "safetensors.load(file: str | bytes) -> dict[str, Tensor]", kUsesFiles,
         [](const rt::Value& file) { return dictOf(archive::readSafetensors(nameOfFile(file), contentOfFile(file))); });
  define(ops, "safetensors.save(tensors: dict, path: str, metadata: dict) -> None", kUsesFiles,
         [](rt::Dict& tensors, std::string_view path, rt::Dict& metadata) {
           requireChange();
           archive::replaceFile(rt::encodeSystemText(path), writing(tensors, metadata));
         });
  define(ops, "safetensors.encode(tensors: dict, metadata: dict) -> bytes", kUsesFiles,
         [](rt::Dict& tensors, rt::Dict& metadata) {
           return rt::Bytes::make(archive::collect(writing(tensors, metadata)));
         });
}

}  // namespace taper::stdlib
