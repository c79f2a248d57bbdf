#include "frontend/inference.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/checker.h"
#include "frontend/scopes.h"
#include "runtime/compare.h"
#include "runtime/sequences.h"

namespace taper::frontend {
namespace {

using rt::Tag;

// A callee waits in the queue if so many instances, or levels of syntax, are on the stack.
constexpr int kDeepestEagerCheck = 100;
constexpr int kDeepestEagerNesting = 3000;

// Past the first, callers share an instance; past the second, its arguments become Any.
constexpr std::size_t kMostSplitInstances = 64;
constexpr std::size_t kMostInstances = 256;
constexpr std::size_t kMostRepeatedBytes = std::size_t{8} << 20U;  // Past it, all functions are past both of those.

constexpr std::size_t kMostCandidatesTried = 64;
constexpr std::size_t kMostNamesCompared = 2'000'000;

bool isLibrary(const Instance& instance) { return !instance.definition || instance.definition->module->isLibrary(); }

bool areSame(const Constants& left, const Constants& right) {
  return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
    return one.first == other.first && rt::equal(one.second, other.second);
  });
}

Type declaredType(Inference& inference, const Definition& function, const lang::Parameter& parameter) {
  if (parameter.passing == lang::Passing::Keywords) return inference.types.of(Tag::Dict);
  if (!parameter.annotation && function.owner && &parameter == function.parameters.front() &&
      parameter.name == "self") {
    // Only its callers know the receiver of a class that has subclasses, or is there to have them.
    if (!function.owner->isAbstractBase && !function.owner->isExtendedInItsModule)
      return inference.types.instanceOf(*function.owner);
  }
  const Type type = inference.annotations.exemplify(inference.annotations.resolve(parameter));
  return parameter.passing == lang::Passing::Rest ? inference.types.variadicTuple(type) : type;
}

// An error that a call of a library function is sure to meet.
const lang::Diagnostic* certainError(const Instance& instance, std::unordered_set<const Instance*>& seen) {
  if (!isLibrary(instance) || !seen.insert(&instance).second) return nullptr;
  if (!instance.errors.empty()) return &instance.errors.front();
  for (const Instance::Call& call : instance.calls) {
    if (const lang::Diagnostic* error = call.isSpeculative ? nullptr : certainError(*call.callee, seen)) return error;
  }
  return nullptr;
}

}  // namespace

bool isFixedClass(const Symbol& symbol) {
  return symbol.variable && symbol.binding && !symbol.owner && symbol.variable->owner->module->isEmbedded &&
         symbol.variable->cell.type.is(Tag::Class);
}

bool isFullyAnnotated(const Definition& definition) {
  if (definition.kind == Definition::Kind::Initialiser) return false;
  const auto rest =
      std::span(definition.parameters).subspan(definition.owner && !definition.parameters.empty() ? 1 : 0);
  return (definition.returns || (definition.name == "__init__" && !rest.empty())) &&
         std::ranges::all_of(rest, &lang::Parameter::annotation);
}

Inference::Inference(const Options& given, ir::Module& target)
    : options(given), modules(given, target), annotations(modules, types) {
  types.requeue = [this](Instance& instance) { requeue(instance); };
  types.onEscape = [this](const Atom& atom) {
    const void* code = atom.function ? static_cast<const void*>(atom.function) : atom.type;
    if (escaped_.insert(code).second) escapes_.push_back(atom);
  };
}

void Inference::requeue(Instance& instance) {
  if (instance.generation == types.generation() && !std::exchange(instance.isQueued, true)) queue_.push_back(&instance);
}

// Callers share an instance unless it returns an object that it makes: `list(a)` and `list(b)` must not be confused.
bool Inference::suits(const Instance& instance, const Context* context, bool splitsByCaller) {
  const Type result = instance.generator.isNever() ? instance.result.type : instance.generator;
  if (instance.generation != types.generation()) return !types.reaches(result, [](const Site&) { return true; });
  const auto isOwn = [&](const Site& site) {
    const Context* maker = site.context;
    while (maker && maker != instance.context) maker = maker->parent;
    return maker != nullptr;
  };
  return instance.context == context || !splitsByCaller || !types.reaches(result, isOwn);
}

// There may be one for each call in the program, so only the latest and the caller's own are tried.
Instance* Inference::choose(const Candidates& candidates, const Constants& constants, const Context* context,
                            bool splitsByCaller) {
  const auto serves = [&](const Instance* each) {
    return areSame(each->constants, constants) && suits(*each, context, splitsByCaller);
  };
  const auto latest = std::span(candidates.all).last(std::min(candidates.all.size(), kMostCandidatesTried));
  if (const auto found = std::ranges::find_if(latest, serves); found != latest.end()) return *found;
  for (auto [own, end] = candidates.byContext.equal_range(context); own != end; ++own) {
    if (serves(own->second)) return own->second;
  }
  return nullptr;
}

Instance& Inference::instantiate(Definition& definition, std::vector<Type> arguments, const Context* context,
                                 Constants constants) {
  resolveNames(definition, modules);
  std::size_t& count = instanceCounts_[{&definition, types.generation()}];
  const bool isCapped = count > 0 && !definition.module->isLibrary() && definition.node;
  const bool isSpent = isCapped && (count >= kMostInstances || repeatedBytes_ > kMostRepeatedBytes);
  if (isSpent) {
    for (Type& argument : arguments) argument = types.join(argument, types.any());
  }
  Candidates& candidates = bySignature_[{&definition, arguments}];
  Instance* instance = choose(candidates, constants, context, !isSpent && (!isCapped || count < kMostSplitInstances));
  if (!instance) {
    ++count;
    if (isCapped) repeatedBytes_ += definition.node->span.text().size();
    instance = &instances_.emplace_back(Instance{.definition = &definition,
                                                 .arguments = std::move(arguments),
                                                 .constants = std::move(constants),
                                                 .context = context,
                                                 .generation = types.generation()});
    if (definition.isGenerator)
      instance->generator =
          types.of({.tag = Tag::Generator, .site = types.site(definition.node, context, Tag::Generator)});
    candidates.all.push_back(instance);
    candidates.byContext.emplace(context, instance);
    queue_.push_back(instance);
  }
  if (depth_ < kDeepestEagerCheck && nesting < kDeepestEagerNesting) check(*instance);
  return *instance;
}

Instance& Inference::instantiate(Operation operation, std::vector<Type> arguments) {
  Instance& instance = instances_.emplace_back(
      Instance{.operation = std::move(operation), .arguments = std::move(arguments), .generation = types.generation()});
  queue_.push_back(&instance);
  return instance;
}

Instance& Inference::instantiateAsDeclared(Definition& function, std::optional<Type> receiver) {
  resolveNames(function, modules);
  std::vector<Type> arguments;
  if (function.isClosure()) arguments.push_back(typeOf(function.value));
  for (const lang::Parameter* parameter : function.parameters)
    arguments.push_back(
        receiver && parameter == function.parameters.front() ? *receiver : declaredType(*this, function, *parameter));
  return instantiate(function, std::move(arguments), nullptr);
}

void Inference::check(Instance& instance) {
  if (instance.isBeingChecked) return;
  instance.isBeingChecked = true;
  ++depth_;
  while (std::exchange(instance.isQueued, false)) Checker(*this, instance).run();
  --depth_;
  instance.isBeingChecked = false;
}

void Inference::anticipate(Definition& definition, std::optional<Type> receiver) {
  // Generated code assigns to no variable outside its function, so checking it later widens nothing.
  if (definition.module->isLibrary() || definition.module->isGenerated()) return;
  resolveNames(definition, modules);
  std::vector arguments(definition.parameters.size() + (definition.isClosure() ? 1 : 0), types.any());
  if (receiver && !arguments.empty()) arguments.front() = *receiver;
  Instance& instance = instantiate(definition, std::move(arguments), nullptr);
  if (!receiver) definition.isGenerator ? types.escape(instance.generator) : types.write(instance.result, types.any());
  for (const auto& [parameter, variable] : definition.globalDefaults) types.write(variable->cell, types.any());
}

void Inference::anticipateAll(Symbols& symbols) {
  for (auto& [name, symbol] : symbols) {
    if (const auto settle = std::exchange(symbol.settle, nullptr)) settle(symbol);
    if (symbol.constant.isBound()) types.escape(typeOf(symbol.constant));
    if (!symbol.variable) continue;
    // A class may be the base of another only while it is known.
    if (const Type held = symbol.variable->cell.type; isFixedClass(symbol) && held.single()) {
      types.escape(held);
      continue;
    }
    types.write(symbol.variable->cell, types.any());
    if (!std::exchange(symbol.variable->isWrittenElsewhere, true))
      requeue(instantiate(*symbol.variable->owner, {}, nullptr));
  }
}

void Inference::noteEscape(const Atom& atom) {
  for (const Class* type = atom.type; type && !type->module->isLibrary(); type = type->base) {
    if (!type->isEnum) anticipateAll(type->members);
    for (auto& [name, symbol] : type->members) {
      if (Definition* method = modules.asDefinition(&symbol)) anticipate(*method);
      if (symbol.variable && symbol.role != Symbol::Role::Plain) types.write(symbol.variable->cell, types.any());
      if (symbol.variable && symbol.isEnumMember) types.escape(symbol.variable->cell.type);
    }
  }
  if (!atom.function || atom.function->module->isLibrary()) return;
  if (atom.function->kind == Definition::Kind::Module) return anticipateAll(atom.function->module->symbols);
  anticipate(atom.function->method ? *atom.function->method : *atom.function);
}

void Inference::settle() {
  while (!queue_.empty() || !escapes_.empty()) {
    for (; !queue_.empty(); queue_.pop_front()) check(*queue_.front());
    for (; !escapes_.empty(); escapes_.pop_front()) noteEscape(escapes_.front());
  }
  types.freeze();
  repeatedBytes_ = namesCompared_ = 0;
}

// Modules are kept, because their top levels have run. Their objects have escaped, so only variables can widen.
void Inference::forgetInstances(const Definition& interactive) {
  std::erase_if(bySignature_, [&](const auto& entry) {
    return entry.first.first->kind != Definition::Kind::Module || entry.first.first == &interactive;
  });
  modules.forEachVariable([](Variable& variable) { variable.cell.generation = -1; });
  hasScalarSubclass.generation = hasFinaliser.generation = -1;
}

Type Inference::typeOf(const rt::Value& constant) {
  if (!constant.is(Tag::Tuple)) return typeOf(rt::dispatchKey(constant));
  std::vector<Type> items;
  for (const rt::Value& item : constant.as<rt::Tuple>().items()) items.push_back(typeOf(item));
  return types.tuple(std::move(items));
}

Type Inference::typeOf(rt::DispatchKey key) {
  if (key.tag == Tag::Function) return types.of({.tag = key.tag, .function = &modules.definitionWithId(key.id)});
  if (key.tag == Tag::Class) return types.of({.tag = key.tag, .type = &modules.classWithId(key.id)});
  return key.tag == Tag::Instance || key.id != 0 ? types.instanceOf(modules.classWithId(key.id)) : types.of(key.tag);
}

std::vector<Instance*> Inference::reachable(std::span<Instance* const> roots) {
  std::vector<Instance*> found;
  std::unordered_set<const Instance*> seen;
  const auto add = [&](Instance* instance) {
    if (seen.insert(instance).second) found.push_back(instance);
  };
  std::ranges::for_each(roots, add);
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    std::ranges::for_each(found[next]->calls, add, &Instance::Call::callee);
  }
  return found;
}

void Inference::report(std::span<Instance* const> roots, lang::Diagnostics& diagnostics) {
  std::unordered_map<const Instance*, lang::Span> firstCalls;
  for (const Instance* instance : reachable(roots)) {
    const lang::Span called = firstCalls[instance];
    const bool isUsers = instance->definition && !isLibrary(*instance);
    for (const Instance::Call& call : instance->calls) firstCalls.emplace(call.callee, isUsers ? call.span : called);
    if (instance->definition && !isUsers) continue;

    const auto add = [&](lang::Diagnostic error) {
      const bool dependsOnCaller = isUsers && called.file && !instance->arguments.empty() &&
                                   std::ranges::none_of(instance->arguments, &Type::isError) &&
                                   !isFullyAnnotated(*instance->definition);
      if (dependsOnCaller && instance->definition->kind != Definition::Kind::GeneratorExpression) {
        error.noteAt(called, "in this call of {}", describeSignature(*instance));
      }
      diagnostics.add(std::move(error));
    };
    std::ranges::for_each(instance->errors, add);
    for (const Instance::Call& call : instance->calls) {
      std::unordered_set<const Instance*> seen;
      if (const lang::Diagnostic* error = call.isSpeculative ? nullptr : certainError(*call.callee, seen))
        add({call.span, error->text, {}});
    }
  }
}

void Inference::suggest(lang::Diagnostic& error, std::string_view name,
                        const std::function<std::vector<std::string>()>& candidates) {
  if (namesCompared_ > kMostNamesCompared) return;
  const std::vector<std::string> names = candidates();
  namesCompared_ += names.size();
  error.suggest(name, names);
}

std::string Inference::describeSignature(const Instance& instance) {
  const Definition& definition = *instance.definition;
  std::vector<std::string> parameters;
  for (std::size_t index = 0; index < definition.parameters.size(); ++index) {
    const Type type = instance.arguments[index + (definition.isClosure() ? 1 : 0)];
    parameters.push_back(fmt::format("{}: {}", definition.parameters[index]->name, types.describe(type)));
  }
  return fmt::format("{}{}({})", definition.owner ? definition.owner->name + "." : "", definition.name,
                     fmt::join(parameters, ", "));
}

}  // namespace taper::frontend
