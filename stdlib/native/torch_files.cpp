// `torch.load`, `torch.save` and `torch.jit.load`. Each file is a path, or else its bytes.
#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/text/codecs.h"
#include "stdlib/archives.h"
#include "stdlib/native/bindings.h"
#include "stdlib/process.h"

namespace taper::stdlib {
namespace {

using archive::torchscript::Definition;
using rt::Value;

// Leaves the making to a loader in the library; see torch/_serialization.ts.
class Loader : public archive::pickle::Objects {
 public:
  explicit Loader(Value loader) : loader_(std::move(loader)) {}

  Value make(std::string_view name, const Value& arguments) override {
    return ask("make", {rt::Str::make(name), arguments});
  }
  rt::Device locate(const Value& name) override { return ir::choice(ask("locate", {name}).asInt(), rt::Device::Cuda); }

 protected:
  Value ask(std::string_view method, std::vector<Value> arguments) const {
    arguments.insert(arguments.begin(), loader_);
    return rt::currentHost().perform("method", method, arguments);
  }

 private:
  Value loader_;
};

class ArchiveLoader final : public Loader {
 public:
  ArchiveLoader(Value loader, archive::torchscript::Archive& archive) : Loader(std::move(loader)), archive_(archive) {}

  Value load() {
    const std::vector<Value> constants = archive_.readConstants(*this);
    module_ = startArchive(archive_, constants);
    ask("begin", {rt::List::make(constants)});
    return archive_.readData(*this);
  }

  Value allocate(std::string_view name) override {
    const Value type = classNamed(name, {Definition::Kind::Module, Definition::Kind::Class});
    return type.isBound() ? rt::Instance::make(type.as<rt::Class>()) : type;
  }

  Value member(std::string_view name, const Value& value) override {
    const Value type = classNamed(name, {Definition::Kind::Enum});
    return type.isBound() ? ask("member", {type, value}) : type;
  }

  void restore(const Value& object, const Value& state) override { ask("restore", {object, state}); }

 private:
  Value classNamed(std::string_view name, std::initializer_list<Definition::Kind> kinds) const {
    const Definition* definition = module_.isBound() ? archive_.code().find(name) : nullptr;
    if (!definition || std::ranges::count(kinds, definition->kind) == 0) return {};
    return rt::currentHost().perform("get", generatedName(*definition), {&module_, 1});
  }

  archive::torchscript::Archive& archive_;
  Value module_;
};

Value loadArchive(const Value& file, const Value& loader, const Value& extraNames) {
  archive::torchscript::Archive archive(nameOfFile(file), contentOfFile(file));
  const Value root = ArchiveLoader(loader, archive).load();
  const rt::Ref<rt::List> extras = rt::List::make();
  for (const Value& name : rt::itemsOf(extraNames))
    extras->append(rt::Bytes::make(name.is(rt::Tag::Str) ? archive.extraFile(rt::textOf(name)) : ""));
  return rt::Tuple::of({root, extras});
}

}  // namespace

void addTorchFileBindings(ir::Registry& ops) {
  constexpr ir::Effects kUsesFiles = ir::kWorld | ir::kRaises | ir::kCallsScript;
  define(ops, "torchscript.load(file: str | bytes, loader: Any, extra_names: list) -> tuple[Any, list[bytes]]",
         kUsesFiles, [](const Value& file, const Value& loader, const Value& extraNames) {
           return loadArchive(file, loader, extraNames);
         });
  define(ops, "torchscript.is_archive(file: str | bytes) -> bool", kUsesFiles, [](const Value& file) {
    const archive::Content content = contentOfFile(file);
    return archive::zip::isZip(content) && archive::torchscript::isArchive({nameOfFile(file), content});
  });
  define(ops, "checkpoint.load(file: str | bytes, loader: Any, maps: bool) -> Any", kUsesFiles,
         [](const Value& file, const Value& loader, bool maps) {
           Loader objects(loader);
           return archive::readCheckpoint(nameOfFile(file), contentOfFile(file), objects,
                                          maps ? archive::Loading::Mapped : archive::Loading::Copied);
         });
  define(ops, "checkpoint.save(value: Any, path: str) -> None", kUsesFiles,
         [](const Value& value, std::string_view path) {
           requireChange();
           archive::replaceFile(rt::encodeSystemText(path), std::bind_front(archive::writeCheckpoint, value));
         });
  define(ops, "checkpoint.encode(value: Any) -> bytes", kUsesFiles, [](const Value& value) {
    return rt::Bytes::make(archive::collect(std::bind_front(archive::writeCheckpoint, value)));
  });
}

}  // namespace taper::stdlib
