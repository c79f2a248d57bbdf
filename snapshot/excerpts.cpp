#include "snapshot/excerpts.h"

#include <fmt/format.h>

#include "archive/torchscript/origins.h"
#include "frontend/bindings.h"
#include "frontend/scopes.h"
#include "lang/parse.h"
#include "runtime/str.h"

namespace taper::snapshot {
namespace {

using frontend::Class;
using frontend::Module;
using frontend::Symbol;
using rt::Tag;
using rt::Value;

constexpr std::string_view kSavedStem = "_saved_";

bool isSpecial(std::string_view name) { return name.starts_with("__") && name.ends_with("__"); }

// The class whose body has this one's statement.
const Class* outerOf(const Class& type) {
  for (const auto& [node, other] : type.module->classes) {
    if (std::ranges::count(other->node->body, static_cast<const lang::Stmt*>(type.node)) != 0) return other;
  }
  return nullptr;
}

const lang::Node* callThatMade(const Class& type) {
  const auto& calls = type.module->classCalls;
  const auto found = std::ranges::find(calls, type.node, [](const auto& entry) { return entry.second; });
  return found == calls.end() ? nullptr : found->first;
}

std::string textOf(const lang::Import& import, const lang::Alias& alias) {
  return fmt::format("{}import {}{}{}", import.module ? "from " + import.module->id + " " : "", alias.name,
                     alias.renamed.empty() ? "" : " as ", alias.renamed);
}

std::string shortened(std::string_view path, const Module& module) {
  std::size_t start = path.size();
  for (auto parts = std::ranges::count(module.name, '.') + (module.isPackage ? 2 : 1); parts > 0; --parts) {
    start = start == 0 ? std::string_view::npos : path.rfind('/', start - 1);
    if (start == std::string_view::npos) break;
  }
  return std::string(path.substr(start + 1));
}

}  // namespace

std::string publicModuleOf(frontend::Modules& modules, Module& home, const std::string& name) {
  const Symbol* own = modules.attribute(home, name);
  const std::string package = home.name.substr(0, home.name.find("._"));
  const Symbol* seen = modules.attribute(modules.library(package), name);
  return own && seen && seen->variable == own->variable && seen->constant.isSame(own->constant) ? package : home.name;
}

Excerpts::Excerpt& Excerpts::excerptOf(Module& module) {
  const auto known = std::ranges::find(excerpts_, &module, &Excerpt::module);
  if (known != excerpts_.end()) return *known;
  Excerpt& excerpt = excerpts_.emplace_back(Excerpt{&module, excerpts_.size()});
  frontend::resolveNames(*module.topLevel, modules_);
  return excerpt;
}

std::string Excerpts::freshName(Excerpt& excerpt, std::string_view stem) {
  while (true) {
    std::string name = fmt::format("{}{}", stem, excerpt.generatedNames++);
    if (!excerpt.module->symbols.contains(name)) return name;
  }
}

std::size_t Excerpts::addWhole(Module& module) {
  Excerpt& excerpt = excerptOf(module);
  std::vector<std::string> names;
  for (const auto& [name, symbol] : module.symbols) {
    // What an earlier excerpt has added comes along only if it is needed.
    const bool isAdded = module.space && name.starts_with('_') && std::isdigit(name.back()) != 0;
    if (!isAdded && name.find('.') == std::string::npos) names.push_back(name);
  }
  for (const std::string& name : names) need(excerpt, name, Use::Whole);
  return excerpt.index;
}

Excerpts::Path Excerpts::addName(Module& module, const std::string& name) {
  Excerpt& excerpt = excerptOf(module);
  if (!module.isGenerated()) need(excerpt, name, Use::Read);
  return {excerpt.index, {name}};
}

Excerpts::Path Excerpts::addClass(const Class& type, bool isConstructed) {
  if (type.isLocal)
    throw Unsavable{
        fmt::format("the class '{}', which is defined in a function or a loop", type.runtime->qualifiedName)};
  Excerpt& excerpt = excerptOf(*type.module);
  if (type.module->isGenerated()) return {excerpt.index, {type.node->name->id}};
  const Class* outer = outerOf(type);
  Path path = outer ? addClass(*outer, false) : Path{excerpt.index, {}};
  path.names.push_back(outer ? type.node->name->id : defineClass(excerpt, type));
  if (isConstructed) construct(type);
  return path;
}

Excerpts::Path Excerpts::addClosure(frontend::Definition& function) {
  Excerpt& excerpt = excerptOf(*function.module);
  const auto [entry, isNew] = excerpt.parts.try_emplace(
      function.node->as<lang::FunctionDef>() ? function.node->cast<lang::FunctionDef>().name : function.node,
      Part{Piece(*function.node)});
  Part& part = entry->second;
  if (!isNew) return {excerpt.index, {part.name}};
  frontend::resolveNames(function, modules_);
  std::vector<std::string> captures;
  for (const frontend::Variable* variable : function.captures) captures.push_back(variable->name);
  part.name = freshName(excerpt, "_closure_");
  part.before = fmt::format("def {}({}):\n", part.name, fmt::join(captures, ", "));
  if (const auto* lambda = function.node->as<lang::Lambda>()) {
    scan(excerpt, *lambda->body, Use::Read);
    return {excerpt.index, {part.name}};
  }
  const auto& definition = function.node->cast<lang::FunctionDef>();
  for (const lang::Expr* decorator : definition.decorators) part.piece.removeDecorator(*decorator);
  scanSignature(excerpt, nullptr, definition);
  for (const lang::Stmt* statement : definition.body) scan(excerpt, *statement, Use::Read);
  return {excerpt.index, {part.name}};
}

void Excerpts::need(Excerpt& excerpt, const std::string& name, Use use) {
  const auto [entry, isNew] = excerpt.uses.try_emplace(name, use);
  if (!isNew && entry->second >= use) return;
  entry->second = use;
  Module& module = *excerpt.module;
  const Symbol* symbol =
      isSpecial(name) && name != "__all__" && name != "__version__" ? nullptr : modules_.attribute(module, name);
  if (!symbol || use == Use::Unreached) return;
  if (!module.symbols.contains(name)) return needStarImport(excerpt, name, use);
  const lang::Node* binding = symbol->binding;
  const Value value = symbol->variable ? machine_.global(symbol->variable->slot) : symbol->constant;
  const Class* type = value.is(Tag::Class) ? &modules_.classWithId(value.as<rt::Class>().id) : nullptr;
  if (symbol->isBroken) {
    excerpt.absences[name] = symbol->absence ? *symbol->absence : fmt::format("the import of '{}' failed", name);
  } else if (binding && binding->as<lang::Import>() && !symbol->variable) {
    needImport(excerpt, name, binding->cast<lang::Import>(), use);
  } else if (binding && binding->as<lang::FunctionDef>()) {
    if (value.isBound()) defineFunction(excerpt, binding->cast<lang::FunctionDef>(), *symbol);
  } else if (type && type->module == &module && type->node->name->id == name && !callThatMade(*type) &&
             !type->isLocal && !outerOf(*type)) {
    if (!type->fault) addClass(*type, use != Use::Annotation);
  } else if (const frontend::Definition* inner = modules_.asDefinition(symbol)) {
    needAsSource(*inner->module);
  } else if (use != Use::Annotation) {
    save(excerpt, name, value, use == Use::Read);
  }
}

void Excerpts::save(Excerpt& excerpt, const std::string& name, const Value& value, bool isRead) {
  if (!value.isBound()) return;
  if (excerpt.saved.insert(name).second)
    return (isRead ? read_ : unread_).push_back({excerpt.index, name, value, isRead});
  const auto waiting = std::ranges::find_if(
      unread_, [&](const Variable& each) { return each.module == excerpt.index && each.name == name; });
  if (!isRead || waiting == unread_.end()) return;
  unread_.erase(waiting);
  read_.push_back({excerpt.index, name, value, true});
}

void Excerpts::needImport(Excerpt& excerpt, const std::string& name, const lang::Import& import, Use use) {
  frontend::forEachBinding(import, [&](const frontend::Binding& binding) {
    if (binding.name != name) return;
    const auto& alias = binding.node->cast<lang::Alias>();
    excerpt.imports.insert(textOf(import, alias));
    Module* source = modules_.find(*excerpt.module, import.module ? import.module->id : alias.name);
    if (source && !source->isLibrary()) {
      Excerpt& other = excerptOf(*source);
      if (import.module) need(other, alias.name, use);
    }
  });
  const frontend::Definition* bound = modules_.asDefinition(modules_.attribute(*excerpt.module, name));
  if (bound && bound->kind == frontend::Definition::Kind::Module) needAsSource(*bound->module);
}

void Excerpts::needStarImport(Excerpt& excerpt, const std::string& name, Use use) {
  for (const lang::Import* import : excerpt.module->starImports) {
    Module* source = modules_.find(*excerpt.module, import->module->id);
    if (!source || modules_.attribute(*source, name) != modules_.attribute(*excerpt.module, name)) continue;
    const bool isShared = !source->isLibrary() && modules_.attribute(*source, name)->variable;
    excerpt.imports.insert(fmt::format("from {} import {}", import->module->id, isShared ? "*" : name));
    if (!source->isLibrary()) need(excerptOf(*source), name, use);
  }
}

void Excerpts::needAsSource(Module& module) {
  if (module.isLibrary()) return;
  Excerpt& excerpt = excerptOf(module);
  if (std::exchange(excerpt.isAttributeSource, true)) return;
  for (const std::string& name : std::set(attributes_)) need(excerpt, name, Use::Read);
}

Excerpts::Part& Excerpts::define(Excerpt& excerpt, const lang::Node& statement, const std::string& name, bool& isNew) {
  if (excerpt.defined.try_emplace(name, &statement).first->second != &statement)
    throw Unsavable{fmt::format("one of two definitions of '{}' in {}", name, excerpt.module->file->path())};
  const auto [entry, isAdded] = excerpt.parts.try_emplace(&statement, Part{Piece(statement), "", name});
  isNew = isAdded;
  return entry->second;
}

// A decorator that gave back what it was given has done its work. One that made something else has to run again.
void Excerpts::defineFunction(Excerpt& excerpt, const lang::FunctionDef& function, const Symbol& symbol) {
  bool isNew = false;
  Piece& piece = define(excerpt, function, function.name->id, isNew).piece;
  if (!isNew) return;
  const bool isUnchanged =
      symbol.variable &&
      machine_.global(symbol.variable->slot).isSame(modules_.define(*excerpt.module, function).value);
  for (const lang::Expr* decorator : function.decorators)
    isUnchanged ? piece.removeDecorator(*decorator) : scan(excerpt, *decorator, Use::Read);
  scanSignature(excerpt, &piece, function);
  for (const lang::Stmt* statement : function.body) scan(excerpt, *statement, Use::Read);
}

std::string Excerpts::defineClass(Excerpt& excerpt, const Class& type) {
  if (const lang::Node* call = callThatMade(type)) {
    const auto [entry, isNew] = excerpt.parts.try_emplace(call, Part{Piece(*call)});
    Part& part = entry->second;
    if (isNew) {
      part.name = freshName(excerpt, "_class_");
      part.before = part.name + " = (\n";
      scan(excerpt, *call, Use::Read);
    }
    return part.name;
  }
  const std::string& name = type.node->name->id;
  const Symbol* symbol = modules_.attribute(*excerpt.module, name);
  const Value bound = !symbol ? Value() : symbol->variable ? machine_.global(symbol->variable->slot) : symbol->constant;
  if (!bound.isSame(Value::ofObject(*type.runtime)))
    throw Unsavable{fmt::format("the class '{}', whose name now stands for something else", name)};
  bool isNew = false;
  Piece& piece = define(excerpt, *type.node, name, isNew).piece;
  if (isNew) scanClass(excerpt, piece, type);
  return name;
}

void Excerpts::scanClass(Excerpt& excerpt, Piece& piece, const Class& type) {
  for (const lang::Expr* decorator : type.node->decorators)
    modules_.isMarker(*type.module, *decorator) ? scan(excerpt, *decorator, Use::Read)
                                                : piece.removeDecorator(*decorator);
  scanBases(excerpt, piece, type);
  for (const lang::Stmt* statement : type.node->body) scanMember(excerpt, piece, type, *statement);
  for (const auto& [name, member] : type.members) {
    if (!member.inherited || !machine_.global(member.variable->slot).isBound()) continue;
    const std::string saved = freshName(excerpt, kSavedStem);
    save(excerpt, saved, machine_.global(member.variable->slot));
    piece.addToClass(*type.node, fmt::format("{} = {}", name, saved));
  }
  if (!type.isLayer) construct(type);
}

// A base has to be known before the program runs, so it cannot be a saved variable.
void Excerpts::scanBases(Excerpt& excerpt, Piece& piece, const Class& type) {
  auto stated = type.statedBases.begin();
  for (const lang::Argument* argument : type.node->bases) {
    const Class* base = argument->keyword.empty() ? *stated++ : nullptr;
    const Symbol* named = base ? modules_.symbolOf(*type.module, *argument->value) : nullptr;
    if (!named || !named->variable) {
      scan(excerpt, *argument, named ? Use::Annotation : Use::Read);
      if (named && !base->module->isLibrary()) addClass(*base, false);
      continue;
    }
    const std::vector<std::string> names =
        base->module->isLibrary() ? std::vector{base->name} : addClass(*base, false).names;
    std::string text = fmt::format("{}", fmt::join(names, "."));
    if (base->module != type.module) {
      const std::string alias = freshName(excerpt, "_base_");
      const std::string home =
          base->module->isLibrary() ? publicModuleOf(modules_, *base->module, base->name) : base->module->name;
      excerpt.imports.insert(fmt::format("from {} import {} as {}", home, names.front(), alias));
      text.replace(0, names.front().size(), alias);
    }
    piece.replace(*argument->value, text);
  }
}

void Excerpts::scanMember(Excerpt& excerpt, Piece& piece, const Class& type, const lang::Stmt& statement) {
  if (const auto* method = statement.as<lang::FunctionDef>()) {
    for (const lang::Expr* decorator : method->decorators) scan(excerpt, *decorator, Use::Read);
    scanSignature(excerpt, &piece, *method);
    for (const lang::Stmt* inner : method->body)
      scan(excerpt, *inner, method->name->id == "__init__" ? Use::Unreached : Use::Read);
    return;
  }
  if (const auto inner = type.module->classes.find(&statement); inner != type.module->classes.end())
    return scanClass(excerpt, piece, *inner->second), construct(*inner->second);
  const auto* assignment = statement.as<lang::Assign>();
  if (!assignment) return scan(excerpt, statement, Use::Read);
  if (assignment->annotation) scan(excerpt, *assignment->annotation, Use::Annotation);
  if (!assignment->value) return;
  const auto* target = assignment->targets.size() == 1 ? assignment->targets.front()->as<lang::Name>() : nullptr;
  const bool isOrdinary = target && !type.isEnum && !isSpecial(target->id) && !type.fieldNamed(target->id);
  const Symbol* member = isOrdinary ? modules_.member(type, target->id) : nullptr;
  const Value value = member && member->variable ? machine_.global(member->variable->slot) : Value();
  value.isBound() ? replaceByValue(excerpt, piece, *assignment->value, value)
                  : scan(excerpt, *assignment->value, Use::Read);
}

// With no piece, the defaults are a closure's, and are saved with it.
void Excerpts::scanSignature(Excerpt& excerpt, Piece* piece, const lang::FunctionDef& function) {
  frontend::Definition& definition = modules_.define(*excerpt.module, function);
  frontend::resolveNames(definition, modules_);
  if (function.returns) scan(excerpt, *function.returns, Use::Annotation);
  for (const lang::Parameter* parameter : function.parameters) {
    if (parameter->annotation) scan(excerpt, *parameter->annotation, Use::Annotation);
    if (!piece || !parameter->fallback) continue;
    const auto kept = definition.globalDefaults.find(parameter);
    const Value value = kept == definition.globalDefaults.end() ? Value() : machine_.global(kept->second->slot);
    value.isBound() ? replaceByValue(excerpt, *piece, *parameter->fallback, value)
                    : scan(excerpt, *parameter->fallback, Use::Read);
  }
}

void Excerpts::replaceByValue(Excerpt& excerpt, Piece& piece, const lang::Expr& expression, const Value& value) {
  const std::optional<Value> written = modules_.constantOf(*excerpt.module, expression);
  if (written && (written->isSame(value) ||
                  (written->is(Tag::Str) && value.is(Tag::Str) && rt::textOf(*written) == rt::textOf(value))))
    return;
  const bool isSavedAlready = expression.as<lang::Name>() && expression.span.text().starts_with(kSavedStem);
  const std::string name = isSavedAlready ? std::string(expression.span.text()) : freshName(excerpt, kSavedStem);
  save(excerpt, name, value);
  piece.replace(expression, name);
}

// A layer's initialiser often reads what only building it needs, so it is followed only if it may run again.
void Excerpts::construct(const Class& type) {
  if (type.module->isLibrary() || type.module->isGenerated() || !constructed_.insert(&type).second) return;
  for (const lang::Stmt* statement : type.node->body) {
    const auto* method = statement->as<lang::FunctionDef>();
    if (!method || method->name->id != "__init__") continue;
    frontend::resolveNames(modules_.define(*type.module, *method), modules_);
    for (const lang::Stmt* inner : method->body) scan(excerptOf(*type.module), *inner, Use::Read);
  }
  construct(*type.base);
}

void Excerpts::scan(Excerpt& excerpt, const lang::Node& node, Use use) {
  Module& module = *excerpt.module;
  if (const auto* name = node.as<lang::Name>()) {
    if (!module.locals.contains(name)) need(excerpt, name->id, use);
  } else if (const auto* access = node.as<lang::Attribute>();
             access && use != Use::Unreached && attributes_.insert(access->name).second) {
    for (std::size_t index = 0; index < excerpts_.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows.
      if (excerpts_[index].isAttributeSource) need(excerpts_[index], access->name, Use::Read);
    }
  } else if (const auto* quoted = node.as<lang::Literal>();
             quoted && quoted->type == lang::LiteralKind::Str && use == Use::Annotation) {
    const lang::Span inside{node.span.file, node.span.begin + 1, node.span.end - 1};
    if (const lang::Expr* meant = lang::parseExpression(inside, module.tree)) scan(excerpt, *meant, use);
  } else if (const auto* import = node.as<lang::Import>(); import && use != Use::Unreached) {
    for (const lang::Alias* alias : import->names) {
      const std::string whole = import->module ? import->module->id : alias->name;
      Module* source = modules_.find(module, whole);
      if (!source || source->isLibrary()) continue;
      import->module ? need(excerptOf(*source), alias->name, Use::Read) : needAsSource(*source);
      if (!import->module) needAsSource(*modules_.find(module, whole.substr(0, whole.find('.'))));
    }
    return;
  }
  lang::forEachChild(node, [&](const lang::Node& child) { scan(excerpt, child, use); });
}

std::optional<Excerpts::Variable> Excerpts::nextVariable() {
  std::deque<Variable>& queue = read_.empty() ? unread_ : read_;
  if (queue.empty()) return std::nullopt;
  Variable next = std::move(queue.front());
  queue.pop_front();
  return next;
}

std::vector<archive::bundle::Module> Excerpts::finish(bool shortensPaths) const {
  std::vector<archive::bundle::Module> made;
  std::vector<const frontend::Space*> spaces;
  for (const Excerpt& excerpt : excerpts_) {
    const Module& module = *excerpt.module;
    archive::bundle::Module& saved = made.emplace_back();
    if (const auto* origins = dynamic_cast<const archive::torchscript::Origins*>(module.file->provenance())) {
      saved.text = archive::collect([&](const archive::Sink& sink) { origins->writeCode(sink); });
      saved.archiveConstants = origins->integers();
      continue;
    }
    const auto shown = [&](std::string_view path) {
      return shortensPaths ? shortened(path, module) : std::string(path);
    };
    if (std::ranges::count(spaces, module.space) == 0) spaces.push_back(module.space);
    saved = {module.name, shown(module.file->path()), std::ranges::find(spaces, module.space) - spaces.begin()};
    for (const std::string& import : excerpt.imports) saved.text += import + "\n";
    std::vector<const Part*> parts;
    for (const auto& [node, part] : excerpt.parts) parts.push_back(&part);
    std::ranges::sort(parts, {}, [&](const Part* part) {
      return std::tuple(part->before.starts_with("def "), modules_.orderOf(part->piece.file()), part->piece.offset());
    });
    for (const Part* part : parts) {
      const std::string path = shown(part->piece.address().path);
      saved.text +=
          "\n" + part->before + (part->before.empty() ? part->piece.atTopLevel(path) : part->piece.inFunction(path));
      if (part->before.ends_with("(\n")) saved.text += ")\n";
    }
    saved.absences = excerpt.absences;
    for (const auto& [name, use] : excerpt.uses) {
      const bool isLeftOut = use != Use::Read && use != Use::Whole && module.symbols.contains(name) && !isSpecial(name);
      if (!isLeftOut || excerpt.saved.contains(name) || excerpt.defined.contains(name)) continue;
      const Symbol& symbol = module.symbols.find(name)->second;
      if (use == Use::Unreached || symbol.variable)
        saved.absences.try_emplace(name,
                                   fmt::format("'{}' was not saved, since only building the model needs it", name));
    }
  }
  return made;
}

}  // namespace taper::snapshot
