// Finds a module's file, and parses it.
#include <algorithm>
#include <filesystem>

#include "frontend/modules.h"
#include "frontend/slice.h"
#include "lang/parse.h"

namespace taper::frontend {
namespace {

// Python has these before it looks at any of the user's files.
constexpr auto kLoadedAtStart =
    std::to_array<std::string_view>({"abc", "builtins", "io", "itertools", "os", "sys", "time"});

std::string parentOf(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

// Judged from the text alone, which spares parsing most of the library. An in-place form is found by its function.
bool mayDefine(std::string_view text, std::string_view name) {
  if (name.size() > 1 && name.ends_with('_') && !name.starts_with('_') &&
      mayDefine(text, name.substr(0, name.size() - 1)))
    return true;
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + name.size());
    if (before.ends_with("\ndef ")     ? after.starts_with('(')
        : before.ends_with("\nclass ") ? after.starts_with('(') || after.starts_with(':')
                                       : (before.ends_with('\n') || before.ends_with("= ")) && after.starts_with(" = "))
      return true;
  }
  return text.find(" import *") != std::string_view::npos;
}

// The tape has to be kept from the start, long before inference could tell that a call on `Any` will read it.
bool namesDifferentiation(std::string_view text) {
  return std::ranges::any_of(std::to_array<std::string_view>({".backward", "autograd", "aten_backward", "aten_grad"}),
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace

Module& Modules::addMain(const std::string& path, std::string_view bytes) {
  folders_ = {std::filesystem::path(path).parent_path()};
  folders_.insert(folders_.end(), options_.importPaths.begin(), options_.importPaths.end());
  Module& module = add(options_.mainName, {path, std::string(bytes), lang::Origin::User});
  module.isEmbedded = options_.embedsMain;
  return module;
}

// As in Python, the user's .py files come before the library's modules, and .ts files do not hide those. The library
// itself sees only its own.
std::optional<Modules::Source> Modules::findSource(const std::string& name, bool libraryOnly) const {
  std::string stem = name;
  std::ranges::replace(stem, '.', '/');
  std::optional<Source> standard;
  for (const char* suffix : {"/__init__.ts", ".ts"}) {
    if (const auto text = options_.findStandardSource(stem + suffix))
      standard = Source{stem + suffix, std::string(*text), lang::Origin::Standard};
  }
  if (standard && std::ranges::count(kLoadedAtStart, name) != 0) return standard;
  for (const std::string& folder : libraryOnly ? std::span<const std::string>() : std::span(folders_)) {
    for (const char* suffix : {"/__init__.ts", "/__init__.py", ".ts", ".py"}) {
      const std::string path = std::filesystem::path(folder) / (stem + suffix);
      std::string problem;
      if (standard && path.ends_with(".ts")) continue;
      if (auto bytes = lang::readFile(path, problem)) return Source{path, std::move(*bytes), lang::Origin::User};
      if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
        return Source{path, "", lang::Origin::User, problem};
    }
  }
  if (standard) return standard;
  // A folder with no __init__ file is a package with nothing of its own.
  for (const std::string& folder : libraryOnly ? std::span<const std::string>() : std::span(folders_)) {
    const std::filesystem::path path = std::filesystem::path(folder) / stem;
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
      return Source{path / "__init__.py", "", lang::Origin::User};
  }
  return std::nullopt;
}

Module* Modules::load(const std::string& name, bool libraryOnly) {
  if (const auto known = byName_.find({name, libraryOnly}); known != byName_.end()) return known->second;
  const std::optional<Source> source = findSource(name, libraryOnly);
  const bool shared = source && !libraryOnly && source->origin == lang::Origin::Standard;
  return byName_[{name, libraryOnly}] = !source ? nullptr : shared ? load(name, true) : &add(name, *source);
}

Module* Modules::loadFor(const Module& importer, const std::string& name) {
  if (!importer.space) return load(name, importer.isLibrary() || importer.isGenerated());
  const auto& own = importer.space->modules;
  if (const auto known = own.find(name); known != own.end()) return known->second;
  if (Module* standard = load(name, true)) return standard;
  const auto inner = own.lower_bound(name + ".");
  const bool isPackage = inner != own.end() && inner->first.starts_with(name + ".");
  return isPackage ? &addExcerpt(*importer.space, {name, "__init__.py"}) : nullptr;
}

Module& Modules::addExcerpt(Space& space, const Excerpt& excerpt) {
  Module& module = modules_.emplace_back();
  module.name = excerpt.name;
  module.isEmbedded = true;
  module.space = &space;
  module.savedVariables = excerpt.variables;
  module.absences = excerpt.absences;
  space.modules[excerpt.name] = &module;
  return add(module, std::make_unique<lang::SourceFile>(excerpt.path, excerpt.text, lang::Origin::Excerpt));
}

std::size_t Modules::orderOf(const lang::SourceFile& file) const {
  return std::ranges::find(inputs_, &file, [](const auto& input) { return input.first.get(); }) - inputs_.begin();
}

Module& Modules::addGenerated(std::unique_ptr<lang::SourceFile> file) {
  const auto known = std::ranges::find_if(
      modules_, [&](const Module& module) { return module.isGenerated() && module.file->text() == file->text(); });
  if (known != modules_.end()) return *known;
  Module& module = modules_.emplace_back();
  module.name = file->path();
  return add(module, std::move(file));
}

Module& Modules::add(const std::string& name, const Source& source) {
  Module& module = modules_.emplace_back();
  module.name = name;
  if (!source.problem.empty()) module.syntaxErrors.error({}, "cannot read '{}': {}", source.path, source.problem);
  return add(module, std::make_unique<lang::SourceFile>(source.path, source.bytes, source.origin));
}

Module& Modules::add(Module& module, std::unique_ptr<lang::SourceFile> file) {
  const std::string& name = module.name;
  module.isPackage = std::filesystem::path(file->path()).stem() == "__init__";
  module.file = std::move(file);
  byFile_[module.file.get()] = &module;
  if (!module.isLibrary() && namesDifferentiation(module.file->text())) target_.mayDifferentiate = true;
  module.tree = lang::parse(*module.file, module.syntaxErrors);
  if (module.isLibrary() && !module.syntaxErrors.empty()) throw std::logic_error(module.syntaxErrors.render());
  if (options_.slicesMain && name == "__main__" && !module.space) keepWhatTheLastNeeds(module.tree.body);
  module.topLevel =
      &addDefinition({.kind = Definition::Kind::Module, .name = name, .module = &module, .isStatic = true});
  module.self.constant = module.topLevel->value;
  module.startedSlot = target_.addGlobal();
  declare(module);
  return module;
}

void Modules::readInput(Module& module, const std::string& path, std::string_view bytes,
                        lang::Diagnostics& diagnostics) {
  auto& [file, tree] = inputs_.emplace_back(std::make_unique<lang::SourceFile>(path, bytes), lang::Tree());
  byFile_[file.get()] = &module;
  target_.mayDifferentiate = true;  // A later input might.
  tree = lang::parse(*file, diagnostics);
  module.tree.body = tree.body;
  module.topLevel->isResolved = false;
}

Module* Modules::find(const Module& importer, std::string_view name, std::string_view wanted) {
  const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
  std::string absolute(name.substr(dots));
  if (dots != 0) {
    std::string package = importer.name;
    for (std::size_t level = importer.isPackage ? 1 : 0; level < dots; ++level) package = parentOf(package);
    if (package.empty()) return nullptr;
    absolute = absolute.empty() ? package : package + "." + absolute;
  }
  if (importer.isLibrary() && !wanted.empty() && !byName_.contains({absolute, true})) {
    std::string path = absolute + ".ts";
    std::replace(path.begin(), path.end() - 3, '.', '/');
    if (const auto text = options_.findStandardSource(path); text && !mayDefine(*text, wanted)) return nullptr;
  }
  return loadFor(importer, absolute);
}

void Modules::forget(const std::function<bool(const Module&)>& isStale) {
  std::erase_if(byName_, [&](const auto& entry) {
    return !entry.second || (!entry.second->isLibrary() && isStale(*entry.second));
  });
}

Module& Modules::library(std::string_view name) {
  Module* module = load(std::string(name), true);
  if (!module) throw std::logic_error(fmt::format("the standard library has no module '{}'", name));
  return *module;
}

std::vector<std::string> Modules::moduleNames() const {
  std::vector<std::string> names = options_.standardModules;
  for (const std::string& folder : folders_) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
      if (entry.path().extension() == ".ts" || entry.path().extension() == ".py") names.push_back(entry.path().stem());
    }
  }
  return names;
}

}  // namespace taper::frontend
