#include "archive/bundle/describe.h"

#include <deque>
#include "archive/bundle/file.h"
#include "archive/survey.h"
#include "lang/parse.h"
#include "runtime/dict.h"
#include "runtime/host.h"
#include "runtime/str.h"

namespace taper::archive::bundle {
namespace {

using rt::Value;

// Reads the nodes as plain data and records, and runs nothing.
class Outline {
 public:
  explicit Outline(const Image& image) : image_(image), made_(image.nodes.size()) {
    for (const Module& module : image.modules) {
      lang::Diagnostics ignored;
      trees_.push_back(
          lang::parse(files_.emplace_back(module.path, module.archiveConstants ? "" : module.text), ignored));
    }
  }

  std::string text() {
    survey_.add("", valueOf(image_.root, true));
    std::vector<std::string> sources;
    for (const Module& module : image_.modules) {
      sources.push_back(module.archiveConstants ? "the code of a TorchScript archive"
                                                : module.name + ": " + module.path);
      for (const auto& [name, item] : module.variables) survey_.add(module.name + "." + name, valueOf(item));
    }
    std::vector<std::string> extraFiles;
    for (const auto& [name, bytes] : image_.extraFiles) extraFiles.push_back(name);
    return fmt::format("Taper bundle, format version {}\n", kVersion) + survey_.modules() + survey_.weights() +
           section("sources", linesOf(sources)) + section("extra files", linesOf(extraFiles)) +
           section("left out", linesOf(absent_));
  }

 private:
  struct Named {
    std::string name;
    const lang::Node* definition = nullptr;
    const lang::Body* body = nullptr;
  };

  static const lang::Node* definitionIn(const lang::Body& body, std::string_view name) {
    for (const lang::Stmt* statement : body) {
      const auto* type = statement->as<lang::ClassDef>();
      const auto* function = statement->as<lang::FunctionDef>();
      if ((type && type->name->id == name) || (function && function->name->id == name)) return statement;
      const auto* nested = statement->as<lang::If>();
      if (const lang::Node* inner = nested ? definitionIn(nested->body, name) : nullptr) return inner;
    }
    return nullptr;
  }

  Named nameOf(Reference reference) {
    const rt::NestingGuard guard;
    Parts parts(image_, reference);
    if (parts.kind() == "module") {
      const std::size_t index = parts.indexBelow(trees_.size());
      return {"module " + image_.modules[index].name, nullptr, &trees_[index].body};
    }
    if (parts.kind() != "attribute") return {parts.kind()};
    const Named holder = nameOf(parts.reference());
    Named named{parts.text()};
    if (named.name.ends_with("RecursiveScriptModule")) named.name = "RecursiveScriptModule";
    named.definition = holder.body ? definitionIn(*holder.body, named.name) : nullptr;
    if (const auto* type = named.definition ? named.definition->as<lang::ClassDef>() : nullptr)
      named.body = &type->body;
    return named;
  }

  static void addMethods(const lang::Body& body, bool isClass, std::vector<std::string>& methods) {
    for (const lang::Stmt* statement : body) {
      if (const auto* nested = statement->as<lang::If>()) addMethods(nested->body, isClass, methods);
      const auto* function = statement->as<lang::FunctionDef>();
      if (function && (!function->name->id.starts_with('_') || function->name->id == "__call__"))
        methods.push_back(signatureOf(*function, isClass));
    }
  }

  Value recordOf(const Named& named, bool isListed) {
    std::vector<std::string> methods;
    if (named.body && isListed) addMethods(*named.body, named.definition != nullptr, methods);
    const auto* function = named.definition ? named.definition->as<lang::FunctionDef>() : nullptr;
    return survey_.makeRecord(function ? "def " + signatureOf(*function, false) : named.name, isListed,
                              std::move(methods));
  }

  void addEntries(Parts& parts, rt::Dict& entries) {
    while (!parts.empty()) {
      const Item& key = parts.item();
      const auto* text = std::get_if<std::string>(&key);
      const Value name =
          text ? rt::decodeLeniently(std::string_view(*text).substr(text->starts_with('.') ? 1 : 0))
               : Value::ofInt(std::holds_alternative<std::int64_t>(key) ? std::get<std::int64_t>(key) : entries.size());
      const Value value = valueOf(parts.item());
      if (!entries.find(name).isBound()) entries.set(name, value);
    }
  }

  Value valueOf(const Item& item, bool isRoot = false) {
    const auto* reference = std::get_if<Reference>(&item);
    if (!reference) return Value::none();
    Parts parts(image_, *reference);
    Value& made = made_[reference->node];
    if (made.isBound()) return made;
    const rt::NestingGuard guard;
    const std::string& kind = parts.kind();
    made = Value::none();
    if (kind == "absent") absent_.insert(parts.text());
    if (kind == "tensor")
      made = tensorOf(parts, image_, [&](std::size_t number, const std::string&) { return image_.storages[number]; });
    if (kind == "module" || kind == "attribute") made = isRoot ? recordOf(nameOf(*reference), true) : made;
    if (kind == "dict") addEntries(parts, (made = rt::Dict::make()).as<rt::Dict>());
    if (kind == "layer" || kind == "object") {
      made = recordOf(nameOf(parts.reference()), kind == "layer" || isRoot);
      auto& entries = (made.as<Survey::Record>().state = rt::Dict::make()).as<rt::Dict>();
      for (int table = 0; table < (kind == "layer" ? 6 : 1); ++table) {
        const auto* inner = std::get_if<Reference>(&parts.item());
        if (!inner) continue;
        if (Parts items(image_, *inner); items.kind() == "dict") addEntries(items, entries);
      }
      addEntries(parts, entries);
    } else if (!made.isObject()) {
      made = isRoot && kind == "function" ? survey_.makeRecord("a function", true, {}) : Value(rt::List::make());
      while (made.is(rt::Tag::List) && !parts.empty()) made.as<rt::List>().append(valueOf(parts.item()));
    }
    return made;
  }

  const Image& image_;
  std::deque<lang::SourceFile> files_;
  std::deque<lang::Tree> trees_;
  Survey survey_;
  std::vector<Value> made_;
  std::set<std::string> absent_;
};

}  // namespace

std::string describe(const Image& image) { return Outline(image).text(); }

}  // namespace taper::archive::bundle
