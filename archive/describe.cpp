#include "archive/describe.h"

#include "archive/bundle/describe.h"
#include "archive/bundle/file.h"
#include "archive/safetensors.h"
#include "archive/survey.h"
#include "runtime/error.h"

namespace taper::archive {
namespace {

using rt::Value;
using torchscript::Definition;

class Records final : public pickle::Objects {
 public:
  explicit Records(Survey& survey, const torchscript::Code* code = nullptr) : survey_(survey), code_(code) {}

  Value allocate(std::string_view type) override {
    const Definition* definition = code_ ? code_->find(type) : nullptr;
    if (!definition) return {};
    const bool isModule = definition->kind == Definition::Kind::Module;
    std::vector<std::string> methods;
    for (const lang::FunctionDef* method : definition->functions) {
      if (isModule) methods.push_back(signatureOf(*method, true));
    }
    return survey_.makeRecord(std::string(definition->name()), isModule, std::move(methods));
  }

  Value member(std::string_view type, const Value& value) override {
    return code_ && code_->find(type) ? value : Value();
  }
  void restore(const Value& object, const Value& state) override { object.as<Survey::Record>().state = state; }

 private:
  Survey& survey_;
  const torchscript::Code* code_;
};

std::string describeArchive(const std::string& path, const Content& content, const torchscript::Library& library) {
  torchscript::Archive archive(path, content);
  Survey survey;
  Records records(survey, &archive.code());
  const std::vector<Value> constants = archive.readConstants(records);
  const std::set<std::string> unsupported = archive.translate(library, constants).unsupported;
  const Value root = archive.readData(records);
  survey.add("", root);
  for (std::size_t index = 0; index < constants.size(); ++index)
    survey.add(fmt::format("CONSTANTS.c{}", index), constants[index]);
  const std::map<std::string, std::string> extraFiles = torchscript::extraFilesIn(path, content);
  std::vector<std::string> names;
  for (const auto& [name, bytes] : extraFiles) names.push_back(name);
  return fmt::format("TorchScript archive, format version {}\n", archive.version()) + survey.modules() +
         survey.weights() + section("extra files", linesOf(names)) +
         section("unsupported operators", linesOf(unsupported));
}

}  // namespace

std::string describe(const std::string& path, const Content& content, const torchscript::Library& library) {
  const Format format = formatOf(content);
  if (format == Format::Unknown)
    rt::raise(rt::ErrorKind::RuntimeError,
              "{} is not a TorchScript archive, a bundle, a file from torch.save or a safetensors file", path);
  if (bundle::isBundle(path, content)) return bundle::describe(bundle::read(path, content));
  if (format == Format::Zip && torchscript::isArchive(zip::Reader(path, content)))
    return describeArchive(path, content, library);
  Survey survey;
  if (format == Format::Safetensors) {
    const NamedTensors tensors = readSafetensors(path, content);
    for (const auto& [name, tensor] : tensors) survey.add(name, tensor);
    return "safetensors file\n" + survey.weights();
  }
  Records none(survey);
  survey.add("", readCheckpoint(path, content, none, Loading::Mapped));
  return "file from torch.save\n" + survey.weights();
}

std::string listCode(const std::string& path, const Content& content) {
  std::string text;
  const auto add = [&](std::string_view name, std::string_view code) {
    text += fmt::format("{}# {}\n{}", text.empty() ? "" : "\n", name, code);
  };
  const auto addArchive = [&](const Content& archived) {
    const torchscript::Archive archive(path, archived);
    for (const torchscript::Code::File& file : archive.code().files()) add(file.source->path(), file.source->text());
  };
  if (!bundle::isBundle(path, content)) return addArchive(content), text;
  for (const bundle::Module& module : bundle::read(path, content).modules)
    module.archiveConstants ? addArchive(Content::ofBytes(module.text)) : add("module " + module.name, module.text);
  return text;
}

}  // namespace taper::archive
