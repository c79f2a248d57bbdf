#include "archive/torchscript/output.h"

#include "runtime/repr.h"

namespace taper::archive::torchscript {
namespace {

// The first format version in which each of these operators has its present meaning.
constexpr auto kChanged = std::to_array<std::pair<std::string_view, int>>(
    {{"aten::div", 4}, {"aten::div_", 4}, {"aten::full", 5}, {"aten::linspace", 8}, {"aten::logspace", 9}});

// The operators that start with each of these are the functions of one module of `torch`.
constexpr auto kFamilies = std::to_array<std::string_view>({"fft", "linalg", "special"});

struct Function {
  std::string module;
  std::string name;
};

// Where the library may have an operator, best first.
std::vector<Function> candidatesFor(const std::string& name, int version) {
  const std::string space = name.substr(0, name.find(':'));
  const std::string own = name.substr(name.rfind(':') + 1);
  const auto* changed = std::ranges::find(kChanged, name, &decltype(kChanged)::value_type::first);
  if (changed != kChanged.end() && version < changed->second)
    return {{"torch.jit._operators._former", "former_" + own}};
  std::vector<Function> candidates{{"torch.jit._operators", space + "_" + own}};
  if (space != "aten" || own.starts_with('_')) return candidates;
  candidates.push_back({"torch.jit._operators._unchanged", own});
  const std::string family = own.substr(0, own.find('_'));
  if (std::ranges::count(kFamilies, family) != 0 && own.size() > family.size() + 1 && own[family.size() + 1] != '_')
    candidates.push_back({"torch." + family, own.substr(family.size() + 1)});
  return candidates;
}

}  // namespace

std::string generatedName(const Definition& definition) {
  return generatedName(definition.number,
                       definition.kind == Definition::Kind::Module ? "RecursiveScriptModule" : definition.name());
}

std::string quotedSlot(std::string_view attribute) {
  return rt::quote(fmt::format("{}{}", attribute == "training" ? "" : ".", attribute));
}

Output::Output(zip::Reader& zip, const Code& source, const Library& library, int version, std::vector<rt::Value> values)
    : code(source),
      constants(std::move(values)),
      library_(library),
      version_(version),
      origins_(std::make_unique<Origins>(zip, source, version, constants)) {
  // Archives share a module if their texts are equal, which they must not be if their authors' sources differ.
  std::size_t sources = 0;
  for (const auto& [name, record] : zip.records()) {
    if (name.starts_with("code/")) sources = sources * 31 + record.checksum;
  }
  write(fmt::format("# {:x}\n", sources));
  write(
      "from enum import Enum\nfrom typing import NamedTuple\nfrom torch.jit._script import RecursiveScriptModule, "
      "ScriptObject");
}

void Output::newLine() {
  text_ += '\n';
  text_.append(depth_, ' ');
}

void Output::indent(const std::function<void()>& body) {
  const std::size_t before = text_.size();
  ++depth_;
  body();
  if (text_.size() == before) newLine(), write("pass");
  --depth_;
}

void Output::type(const lang::Expr* annotation) {
  if (!annotation) return write("'Any'");
  if (const Definition* named = code.find(*annotation); named && named->kind != Definition::Kind::Function)
    return write(named->kind == Definition::Kind::Interface ? "'Module'" : generatedName(*named));
  const auto* generic = annotation->as<lang::Subscript>();
  const auto* several = annotation->as<lang::Display>();
  if (!generic && !several) return write(rt::quote(annotation->span.text()));
  const std::string form = generic ? code.dottedName(*generic->object) : "Union";
  write("(", rt::quote(form == "Optional" ? "Union" : form), form == "Optional" ? ", 'NoneType', " : ", ");
  each(generic ? partsOf(*generic->index) : several->items, [&](const lang::Expr* part) { type(part); });
  write(")");
}

std::string Output::import(std::string_view module, std::string_view name) {
  const auto [entry, isNew] = imported_.try_emplace(fmt::format("from {} import {}", module, name));
  if (isNew) {
    entry->second = fmt::format("{}i{}_{}", kReserved, imported_.size(), name);
    imports_ += fmt::format("\n{} as {}", entry->first, entry->second);
  }
  return entry->second;
}

std::string Output::helper(std::string_view name) { return import("torch.jit._runtime", name); }

std::string Output::operatorNamed(const std::string& name) {
  const auto [entry, isNew] = operators_.try_emplace(name);
  if (!isNew) return entry->second;
  for (const auto& [module, function] : candidatesFor(name, version_)) {
    if (library_(module, function)) return entry->second = import(module, function);
  }
  unsupported.insert(name);
  return "";
}

std::unique_ptr<lang::SourceFile> Output::finish() && {
  mark({});
  return std::make_unique<lang::SourceFile>("__torch__", text_ + imports_ + "\n", std::move(origins_));
}

}  // namespace taper::archive::torchscript
