// Making a Model from source, a file or another Model, and saving one.
#include <filesystem>

#include "api/embedding/errors.h"
#include "api/embedding/instance.h"
#include "archive/bundle/file.h"
#include "archive/torchscript/archive.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/str.h"
#include "runtime/text/codecs.h"
#include "snapshot/program_view.h"
#include "snapshot/snapshot.h"
#include "stdlib/stdlib.h"

namespace taper {
namespace {

using api::Instance;
using archive::bundle::Image;

// `make` gives the model's object, inside the new instance. The memory limit starts after it.
Model makeModel(frontend::Options program, const Source& source, const ModelOptions& options,
                const std::function<rt::Value(Instance&)>& make) {
  return api::translatingErrors([&] {
    if (!options.device.empty() && options.device != "cpu" && options.device != "cuda")
      throw Error("ValueError", fmt::format("the device must be 'cpu' or 'cuda', not '{}'", options.device));
    const auto instance = std::make_shared<Instance>(std::move(program), source, options);
    std::optional<Model> model;
    instance->enter({}, [&] {
      model = instance->modelOf(make(*instance));
      instance->limitMemory(options.memoryLimit);
    });
    return std::move(model).value();
  });
}

rt::Value restore(Instance& instance, const Image& image) {
  const ModelOptions& options = instance.options;
  lang::Diagnostics diagnostics;
  snapshot::Restoring restoring{.isSealed = false, .diagnostics = options.checks ? &diagnostics : nullptr};
  if (!options.device.empty())
    restoring.locate = [&](const std::string&) { return options.device == "cpu" ? rt::Device::Cpu : rt::Device::Cuda; };
  instance.process().isSealed = !options.allowsFiles;
  const rt::Value root = snapshot::restore(image, restoring);
  api::requireNoErrors(diagnostics, false);
  instance.extraFiles = image.extraFiles;
  return root;
}

// `file` is its path or its bytes, as the library takes it.
rt::Value loadContent(Instance& instance, const std::string& name, const archive::Content& content,
                      const std::function<rt::Value()>& file) {
  const ModelOptions& options = instance.options;
  if (archive::bundle::isBundle(name, content)) {
    if (options.archivesOnly)
      rt::raise(rt::ErrorKind::RuntimeError, "{} is a Taper bundle, and only TorchScript archives are allowed", name);
    return restore(instance, archive::bundle::read(name, content));
  }
  if (!archive::zip::isZip(content) && archive::formatOf(content) == archive::Format::Unknown)
    rt::raise(rt::ErrorKind::RuntimeError, "{} is neither a Taper bundle nor a TorchScript archive", name);
  const rt::Value place = options.device.empty() ? rt::Value::none() : rt::Str::make(options.device);
  const rt::Value root =
      snapshot::ProgramView().callLibrary("torch.jit._loading", "_load", {file(), place, rt::Dict::make()});
  instance.extraFiles = archive::torchscript::extraFilesIn(name, content);
  instance.process().isSealed = !options.allowsFiles;
  return root;
}

std::string moduleNameFor(const Source& source) {
  const std::string stem = std::filesystem::path(source.path).stem();
  const bool isPlain = !stem.empty() && stem.find_first_of(".<") == std::string::npos;
  return isPlain && std::ranges::count(stdlib::moduleNames(), stem) == 0 ? stem : "script";
}

void checkAlone(const frontend::Options& options, const std::string& path, const std::string& text) {
  frontend::Program program(options);
  lang::Diagnostics diagnostics;
  program.load(path, text, diagnostics);
  api::requireNoErrors(diagnostics, false);
}

Image imageOf(const Model::Handle& handle, const ExtraFiles& extraFiles) {
  Image image = snapshot::capture(handle.instance->valueOf(handle), snapshot::Purpose::File);
  image.extraFiles = extraFiles;
  return image;
}

}  // namespace

Model Model::compile(std::string_view text, const ModelOptions& options) {
  return compileFile({.path = "<string>", .text = std::string(text)}, options);
}

Model Model::compileFile(const Source& source, const ModelOptions& options) {
  frontend::Options alone = api::optionsFor(source);
  alone.mainName = moduleNameFor(source);
  frontend::Options embedded = alone;
  embedded.embedsMain = true;
  return makeModel(std::move(embedded), source, options, [&](Instance& instance) {
    const std::string text = api::readSource(source);
    // Less is known of an embedded module's variables, so its mistakes are looked for as a program's are.
    checkAlone(alone, source.path, text);
    lang::Diagnostics ignored;
    instance.program().load(source.path, text, ignored);
    instance.options.allowsFiles = true;
    instance.machine().callOrThrow(instance.machine().codeOf(instance.program().main()), {});
    return instance.program().mainModule();
  });
}

Model Model::load(const std::string& path, const ModelOptions& options) {
  return makeModel(api::optionsFor({}), {path}, options, [&](Instance& instance) {
    const std::string name(rt::decodeLeniently(path)->view());
    return loadContent(instance, name, archive::Content::ofFile(path), [&] { return rt::decodeSystemText(path); });
  });
}

Model Model::loadBytes(std::string_view bytes, const ModelOptions& options) {
  return makeModel(api::optionsFor({}), {}, options, [&](Instance& instance) {
    // A storage keeps the weights as well aligned as a file does.
    const auto copy = std::make_shared<rt::Storage>(archive::copyToStorage(std::as_bytes(std::span(bytes))));
    return loadContent(instance, "<bytes>", {{copy->data(), copy->size()}, copy},
                       [&] { return rt::Bytes::make(std::string(bytes)); });
  });
}

Model Model::clone() const {
  Instance& original = *handle_->instance;
  Image image;
  ModelOptions options;
  rt::Mode mode;
  original.enter(limits_, [&] {
    const rt::Unbudgeted unlimited;
    image = snapshot::capture(original.valueOf(*handle_), snapshot::Purpose::Clone);
    options = original.options;
    mode = rt::mode;
  });
  image.extraFiles = original.extraFiles;
  options.timeout = {};
  options.device.clear();
  options.checks = false;
  Model model = makeModel(api::optionsFor({}), {}, options,
                          [&](Instance& instance) { return rt::mode = mode, restore(instance, image); });
  model.setTimeout(original.timeout);
  return model;
}

void Model::save(const std::string& path, const ExtraFiles& extraFiles) const {
  handle_->instance->enter(limits_, [&] {
    const rt::Unbudgeted unlimited;
    archive::replaceFile(path, std::bind_front(archive::bundle::write, imageOf(*handle_, extraFiles)));
  });
}

std::string Model::saveBytes(const ExtraFiles& extraFiles) const {
  std::string bytes;
  handle_->instance->enter(limits_, [&] {
    const rt::Unbudgeted unlimited;
    bytes = archive::collect(std::bind_front(archive::bundle::write, imageOf(*handle_, extraFiles)));
  });
  return bytes;
}

const ExtraFiles& Model::extraFiles() const { return handle_->instance->extraFiles; }

}  // namespace taper
