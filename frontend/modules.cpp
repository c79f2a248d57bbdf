#include "frontend/modules.h"

#include <algorithm>
#include <filesystem>

#include "frontend/slice.h"
#include "lang/parse.h"
#include "runtime/bytes.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

// Python has these before it looks at any of the user's files.
constexpr auto kLoadedAtStart =
    std::to_array<std::string_view>({"abc", "builtins", "io", "itertools", "os", "sys", "time"});

std::string parentOf(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::optional<rt::Value> literalValue(const lang::Literal& literal) {
  switch (literal.type) {
    case lang::LiteralKind::None: return rt::Value::none();
    case lang::LiteralKind::True: return rt::Value::ofBool(true);
    case lang::LiteralKind::False: return rt::Value::ofBool(false);
    case lang::LiteralKind::Ellipsis: return rt::Value::ellipsis();
    case lang::LiteralKind::Int: return rt::Value::ofInt(literal.integer);
    case lang::LiteralKind::Float: return rt::Value::ofFloat(literal.real);
    case lang::LiteralKind::Str: return rt::Str::make(literal.text);
    case lang::LiteralKind::Bytes: return rt::Bytes::make(literal.text);
    default: return std::nullopt;
  }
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

// Whether `from module import *` brings the name. A module of the library does not pass on what it only imports.
bool isExported(const Module& module, std::string_view name) {
  if (const auto own = module.symbols.find(name);
      module.isLibrary() && !module.isPackage && own != module.symbols.end() && own->second.isImported)
    return false;
  const auto all = module.symbols.find("__all__");
  const auto* assignment =
      all != module.symbols.end() && all->second.binding ? all->second.binding->as<lang::Assign>() : nullptr;
  const auto listed = stringsIn(assignment ? assignment->value : nullptr);
  return listed ? std::ranges::count(*listed, name) != 0 : !name.starts_with('_');
}

// The tape has to be kept from the start, long before inference could tell that a call on `Any` will read it.
bool namesDifferentiation(std::string_view text) {
  return std::ranges::any_of(std::to_array<std::string_view>({".backward", "autograd", "aten_backward", "aten_grad"}),
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace

std::optional<std::vector<std::string>> stringsIn(const lang::Expr* expression) {
  const auto* display = expression ? expression->as<lang::Display>() : nullptr;
  if (!display || display->collection > lang::Collection::List) return std::nullopt;
  std::vector<std::string> strings;
  for (const lang::Expr* item : display->items) {
    const auto* literal = item->as<lang::Literal>();
    if (!literal || literal->type != lang::LiteralKind::Str) return std::nullopt;
    strings.push_back(literal->text);
  }
  return strings;
}

rt::Value documentationOf(const lang::Body& body) {
  const auto* first = body.empty() ? nullptr : body.front()->as<lang::Evaluate>();
  const auto* literal = first ? first->value->as<lang::Literal>() : nullptr;
  return literal && literal->type == lang::LiteralKind::Str ? rt::Str::make(literal->text) : rt::Value::none();
}

std::string operatorName(const Module& module, const lang::Expr& callee) {
  const auto* name = module.isLibrary() ? callee.as<lang::Attribute>() : nullptr;
  const auto* group = name ? name->object->as<lang::Attribute>() : nullptr;
  return group && group->object->span.text() == "_ops" ? group->name + "." + name->name : "";
}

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

Symbol* Modules::settled(Symbols& symbols, std::string_view name) {
  const auto found = symbols.find(name);
  if (found == symbols.end()) return nullptr;
  Symbol& symbol = found->second;
  if (const auto settle = std::exchange(symbol.settle, nullptr)) settle(symbol);
  // One that is neither is being settled further up the stack: its definition refers to itself.
  return symbol.variable || symbol.constant.isBound() || symbol.isBroken ? &symbol : nullptr;
}

Symbol* Modules::attribute(Module& module, std::string_view name) {
  if (Symbol* own = settled(module.symbols, name)) return own;
  Symbol* found = nullptr;
  if (!module.starImports.empty() && searches_.emplace(&module, name).second) {
    for (auto import = module.starImports.rbegin(); import != module.starImports.rend() && !found; ++import) {
      Module* source = find(module, (*import)->module->id, name);
      if (source && isExported(*source, name)) found = attribute(*source, name);
    }
    searches_.erase({&module, name});
  }
  if (found && module.isLibrary() && found->constant.isBound())
    return &(module.symbols[std::string(name)] = {.constant = found->constant, .binding = found->binding});
  if (found || !module.isPackage) return found;
  const Module* inner = loadFor(module, fmt::format("{}.{}", module.name, name));
  return inner ? &(module.symbols[std::string(name)] = {.constant = inner->topLevel->value}) : nullptr;
}

Symbol* Modules::global(Module& module, std::string_view name) {
  if (Symbol* own = attribute(module, name)) return own;
  return builtin(module, name);
}

Symbol* Modules::builtin(const Module& user, std::string_view name) {
  Module& builtins = library("builtins");
  if (user.isLibrary()) return attribute(builtins, name);
  const auto isNamed = [&](const rt::Value& internal) { return rt::textOf(internal) == name; };
  const bool isHidden =
      name.starts_with('_') ||
      std::ranges::any_of(attribute(builtins, "_INTERNAL_NAMES")->constant.as<rt::Tuple>().items(), isNamed);
  return isHidden ? nullptr : attribute(builtins, name);
}

bool Modules::refersTo(Module& module, const lang::Expr& expression, std::string_view package, std::string_view name) {
  const Symbol* symbol = symbolOf(module, expression);
  if (const Class* type = asClass(symbol)) return type->is(package, name);
  const Definition* function = asDefinition(symbol);
  return function && function->name == name && function->module->isLibrary() &&
         function->module->name.starts_with(package);
}

Symbol* Modules::symbolOf(Module& module, const lang::Expr& dottedName) {
  if (const auto* name = dottedName.as<lang::Name>()) {
    const auto local = module.locals.find(name);
    return local == module.locals.end() ? global(module, name->id) : local->second->imported;
  }
  const auto* access = dottedName.as<lang::Attribute>();
  const Symbol* outer = access ? symbolOf(module, *access->object) : nullptr;
  if (const Class* type = asClass(outer)) return member(*type, access->name);
  const Definition* definition = asDefinition(outer);
  return definition && definition->kind == Definition::Kind::Module ? attribute(*definition->module, access->name)
                                                                    : nullptr;
}

std::vector<std::string> Modules::namesIn(const Module& module) {
  std::vector<const Module*> sources{&module};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    for (const lang::Import* import : sources[next]->starImports) {
      const Module* source = find(*sources[next], import->module->id);
      if (source && std::ranges::count(sources, source) == 0) sources.push_back(source);
    }
  }
  std::vector<std::string> names;
  for (const Module* source : sources) {
    for (const auto& [name, symbol] : source->symbols) {
      if (!source->isLibrary() || (!name.starts_with('_') && (source == &module || isExported(*source, name))))
        names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> Modules::builtinNames(const Module& user) {
  std::vector<std::string> names = namesIn(library("builtins"));
  std::erase_if(names, [&](const std::string& name) { return !builtin(user, name); });
  return names;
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

const Class* Modules::asClass(const Symbol* symbol) {
  return symbol && symbol->constant.is(rt::Tag::Class) ? &classWithId(symbol->constant.as<rt::Class>().id) : nullptr;
}

Definition* Modules::asDefinition(const Symbol* symbol) {
  return symbol && symbol->constant.is(rt::Tag::Function) ? &definitions_[symbol->constant.as<rt::Function>().id]
                                                          : nullptr;
}

const Class& Modules::classNamed(std::string_view module, std::string_view name) {
  const Class* type = asClass(attribute(library(module), name));
  if (!type) throw std::logic_error(fmt::format("the standard library has no class '{}.{}'", module, name));
  return *type;
}

const Class& Modules::classOf(rt::Tag tag) { return classWithId(rt::builtinClass(tag).id); }

const Class& Modules::classWithId(std::uint32_t id) {
  if (const auto known = classesById_.find(id); known != classesById_.end()) return *known->second;
  const auto tag = static_cast<rt::Tag>(id);
  const bool internal = tag == rt::Tag::Cell || tag == rt::Tag::Native || tag == rt::Tag::Instance;
  const rt::Class& builtin = internal ? rt::objectClass() : rt::builtinClass(tag);
  return classNamed(builtin.module, builtin.name);
}

Definition& Modules::addDefinition(Definition definition) {
  definition.id = definitions_.size();
  definition.qualifiedName = definition.name;
  definition.value = rt::Function::make(definition.id, rt::Str::make(definition.name), {});
  return definitions_.emplace_back(std::move(definition));
}

Definition& Modules::define(Module& module, const lang::Node& node) {
  Definition*& known = module.definitions[&node];
  if (known) return *known;
  Definition definition{
      .kind = Definition::Kind::GeneratorExpression, .name = "<genexpr>", .module = &module, .node = &node};
  if (const auto* function = node.as<lang::FunctionDef>()) {
    definition.kind = Definition::Kind::Function;
    definition.name = function->name->id;
    definition.parameters = function->parameters;
    definition.returns = function->returns;
  } else if (const auto* lambda = node.as<lang::Lambda>()) {
    definition.kind = Definition::Kind::Lambda;
    definition.name = "<lambda>";
    definition.parameters = lambda->parameters;
  } else {
    auto* iterable = module.tree.make<lang::Parameter>(node.span);
    iterable->name = ".iterable";
    definition.parameters = {iterable};
  }
  return *(known = &addDefinition(std::move(definition)));
}

Definition& Modules::boundMethod(Definition& method) {
  Definition*& bound = boundMethods_[&method];
  if (!bound)
    bound = &addDefinition(
        {.kind = Definition::Kind::BoundMethod, .name = method.name, .module = method.module, .method = &method});
  return *bound;
}

Variable& Modules::addVariable(Definition& owner, std::string name) {
  Variable& variable = variables_.emplace_back(Variable{std::move(name), &owner, owner.variables.size()});
  owner.variables.push_back(&variable);
  return variable;
}

Variable& Modules::addGlobal(Module& module, std::string name) {
  Variable& variable = addVariable(*module.topLevel, std::move(name));
  variable.slot = target_.addGlobal();
  return variable;
}

std::optional<rt::Value> Modules::constantOf(Module& module, const lang::Expr& expression) {
  if (const auto* literal = expression.as<lang::Literal>()) return literalValue(*literal);
  std::vector<rt::Value> values;
  const auto add = [&](const lang::Expr* part) {
    const std::optional<rt::Value> value = constantOf(module, *part);
    if (value) values.push_back(*value);
    return value.has_value();
  };
  if (const auto* display = expression.as<lang::Display>()) {
    if (display->collection != lang::Collection::Tuple || !std::ranges::all_of(display->items, add))
      return std::nullopt;
    return rt::Tuple::make(values);
  }
  if (!module.isLibrary()) return std::nullopt;
  if (const Symbol* symbol = symbolOf(module, expression); symbol && symbol->constant.isBound())
    return symbol->constant;
  const auto* call = expression.as<lang::Call>();
  const ir::OpDef* op = call ? ir::registry().find(operatorName(module, *call->callee)) : nullptr;
  if (!op || (op->effects & ~ir::kRaises) != 0 || !std::ranges::all_of(call->arguments, add, &lang::Argument::value))
    return std::nullopt;
  if (rt::Value result; op->run(values, result)) return result;
  rt::takePending();
  return std::nullopt;
}

}  // namespace taper::frontend
