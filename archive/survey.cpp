#include "archive/survey.h"

#include <fmt/format.h>

#include "runtime/dict.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/str.h"

namespace taper::archive {
namespace {

using rt::Tag;
using rt::Value;

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Without the paths before the names of classes.
std::string shortened(const lang::Expr& written) {
  std::string text(written.span.text());
  for (std::size_t start = 0; (start = text.find("__torch__.", start)) != std::string::npos; ++start)
    text.erase(start, text.rfind('.', text.find_first_of(",]) ", start)) + 1 - start);
  return text;
}

// Short, since it is repeated in the name of all that lies below it.
std::string nameOfKey(const Value& key) {
  constexpr std::size_t kLongest = 200;
  if (!key.is(Tag::Str)) return key.isObject() ? "?" : rt::str(key);
  return std::string(rt::decodeLeniently(rt::textOf(key).substr(0, kLongest))->view());
}

}  // namespace

std::string signatureOf(const lang::FunctionDef& function, bool isMethod) {
  std::vector<std::string> parameters;
  for (const lang::Parameter* each :
       std::span(function.parameters).subspan(isMethod && !function.parameters.empty() ? 1 : 0)) {
    const char* stars = each->passing == lang::Passing::Rest       ? "*"
                        : each->passing == lang::Passing::Keywords ? "**"
                                                                   : "";
    parameters.push_back(stars + each->name + (each->annotation ? ": " + shortened(*each->annotation) : "") +
                         (each->fallback ? " = " + shortened(*each->fallback) : ""));
  }
  return fmt::format("{}({}){}", function.name->span.text(), fmt::join(parameters, ", "),
                     function.returns ? " -> " + shortened(*function.returns) : "");
}

std::string section(std::string_view title, const std::string& lines) {
  return fmt::format("\n{}\n{}", title, lines.empty() ? "  none\n" : lines);
}

// Records may hold each other, and the collector does not look into them. No program is running to start it.
Survey::~Survey() {
  for (const Value& record : records_) record.as<Record>().state.clear();
  rt::collectCycles();
}

Value Survey::makeRecord(std::string type, bool isModule, std::vector<std::string> methods) {
  const auto record = rt::Ref<Record>::adopt(new Record);
  record->type = std::move(type);
  record->isModule = isModule;
  record->methods = std::move(methods);
  return records_.emplace_back(record);
}

void Survey::add(const std::string& path, const Value& value, std::size_t depth) {
  if (value.is(Tag::Tensor)) return addTensor(path, value.as<rt::Tensor>());
  if (!value.isObject() || !seen_.insert(value.object()).second) return;
  const rt::NestingGuard guard;
  const auto within = [&](std::string_view name) { return fmt::format("{}{}{}", path, path.empty() ? "" : ".", name); };
  if (value.is(Tag::Native)) {
    const auto& record = value.as<Record>();
    const std::string indent(2 * depth, ' ');
    if (record.isModule)
      modules_ +=
          fmt::format("{}{}{}{}\n", indent, path.substr(path.rfind('.') + 1), path.empty() ? "" : ": ", record.type);
    for (const std::string& method : record.methods) modules_ += fmt::format("{}  def {}\n", indent, method);
    add(path, record.state, depth + (record.isModule ? 1 : 0));
  } else if (value.is(Tag::Dict)) {
    for (const rt::Dict::Entry& entry : value.as<rt::Dict>().entries())
      add(within(nameOfKey(entry.key)), entry.value, depth);
  } else if (value.is(Tag::List) || value.is(Tag::Tuple)) {
    std::size_t index = 0;
    for (const Value& item : rt::itemsOf(value)) add(within(std::to_string(index++)), item, depth);
  }
}

std::string Survey::modules() const { return section("modules", modules_); }

std::string Survey::weights() const {
  constexpr std::size_t kWidestColumn = 100;
  std::size_t width = 0;
  for (const auto& [name, type] : tensors_) width = std::max(width, std::min(name.size(), kWidestColumn));
  std::string lines;
  for (const auto& [name, type] : tensors_) lines += fmt::format("  {:{}}  {}\n", name, width, type);
  return section(fmt::format("weights: {}, {} in their storages", counted(std::ssize(tensors_), "tensor"),
                             counted(bytes_, "byte")),
                 lines);
}

void Survey::addTensor(const std::string& path, const rt::Tensor& tensor) {
  tensors_.emplace_back(path.empty() ? "(the tensor)" : path,
                        fmt::format("{}{}", rt::nameOf(tensor.dtype()), rt::toString(tensor.layout.sizes)));
  if (seen_.insert(tensor.storage.identity()).second) bytes_ += static_cast<std::int64_t>(tensor.storage.size());
}

}  // namespace taper::archive
