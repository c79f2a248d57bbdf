#include "frontend/program.h"

#include <fmt/format.h>

#include "frontend/lower.h"
#include "frontend/program_state.h"
#include "runtime/error.h"

namespace taper::frontend {
namespace {

using rt::Tag;

// Each fully annotated function of a main .ts file is checked with its declared types, whether or not it is called.
std::vector<Definition*> annotatedFunctions(const Module& module) {
  std::vector<Definition*> functions;
  for (const auto& [node, definition] : module.definitions) {
    // Only its callers know the types of a closure's variables.
    const bool hasContext = !definition->owner || !definition->owner->fault;
    if (hasContext && !definition->isClosure() && isFullyAnnotated(*definition)) functions.push_back(definition);
  }
  std::ranges::sort(functions, {}, [](const Definition* definition) { return definition->node->span.begin; });
  return functions;
}

std::vector<Instance*> usersReachedFrom(Instance* root) {
  std::vector<Instance*> found = Inference::reachable({&root, 1});
  std::erase_if(found, [](const Instance* instance) { return instance->definition->module->isLibrary(); });
  return found;
}

}  // namespace

ir::Function& Program::State::declare(Instance& instance) {
  if (instance.function) return *instance.function;
  const Definition* definition = instance.definition;
  const bool isModule = definition && definition->kind == Definition::Kind::Module;
  ir::Function& function = target.addFunction(!definition         ? "dynamic"
                                              : definition->owner ? definition->owner->name + "." + definition->name
                                                                  : definition->name);
  if (definition) function.displayName = isModule ? "<module>" : definition->module->file->nameOf(definition->name);
  function.isLibrary =
      !definition || definition->module->isLibrary() || definition->kind == Definition::Kind::Initialiser;
  function.isSealed = definition && definition->module->space && definition->module->space->isSealed;
  function.isGenerator = definition && definition->isGenerator;
  function.result = function.isGenerator ? ir::Type::any() : toIr(instance.result.type);
  instances[&function] = &instance;
  return *(instance.function = &function);
}

void Program::State::materialise(ir::Function& function) {
  if (!function.hasBody())
    lower(*instances.at(&function), function, [this](Instance& callee) -> ir::Function& { return declare(callee); });
}

ir::Function& Program::State::resolve(const rt::Value& operation, std::span<const rt::DispatchKey> keys) {
  std::vector<Type> arguments;
  for (const rt::DispatchKey key : keys) arguments.push_back(inference.typeOf(key));
  Operation decoded = Operation::decode(operation);
  Instance*& instance = operations[{decoded.verb, decoded.name, decoded.keywords, arguments}];
  if (!instance) {
    instance = &inference.instantiate(std::move(decoded), std::move(arguments));
    inference.settle();
  }
  return declare(*instance);
}

bool Program::State::hasFunction(std::string_view module, std::string_view name) {
  Modules& modules = inference.modules;
  const Definition* function = modules.asDefinition(modules.attribute(modules.library(module), name));
  return function && function->kind == Definition::Kind::Function;
}

rt::Value Program::State::addModule(std::unique_ptr<lang::SourceFile> file) {
  const Module& module = inference.modules.addGenerated(std::move(file));
  if (!module.syntaxErrors.empty())
    rt::raise(rt::ErrorKind::RuntimeError, "cannot compile {}: {}", module.file->path(),
              module.syntaxErrors.all().front().text);
  return module.topLevel->value;
}

std::vector<ir::Function*> Program::State::lowerUsers(Instance& root) {
  std::vector<ir::Function*> functions;
  for (Instance* instance : usersReachedFrom(&root)) materialise(*functions.emplace_back(&declare(*instance)));
  return functions;
}

Inference& inferenceOf(ir::Linker& linker) { return dynamic_cast<Program::State&>(linker.origin()).inference; }

Program::Program(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Program::~Program() = default;

bool Program::load(const std::string& path, std::string_view bytes, lang::Diagnostics& diagnostics) {
  Inference& inference = state_->inference;
  Module& module = *(state_->mainModule = &inference.modules.addMain(path, bytes));
  for (const lang::Diagnostic& error : module.syntaxErrors.all()) diagnostics.add(error);
  if (!diagnostics.empty()) return false;
  state_->topLevel = &inference.instantiate(*module.topLevel, {}, nullptr);
  if (module.isEmbedded) inference.types.escape(inference.typeOf(module.topLevel->value));
  inference.settle();
  std::vector<Instance*> roots{state_->topLevel};
  for (Definition* function : path.ends_with(".py") ? std::vector<Definition*>() : annotatedFunctions(module))
    roots.push_back(&inference.instantiateAsDeclared(*function));
  inference.settle();
  inference.report(roots, diagnostics);
  return diagnostics.empty();
}

ir::Function& Program::main() { return state_->declare(*state_->topLevel); }

ir::Function* Program::entry(std::string_view name, std::span<const Tag> arguments, lang::Diagnostics& diagnostics) {
  Inference& inference = state_->inference;
  std::vector<Type> types{inference.typeOf(state_->mainModule->topLevel->value)};
  for (const Tag tag : arguments) types.push_back(inference.types.of(tag));
  Instance* instance = &inference.instantiate({Operation::Verb::Method, std::string(name)}, std::move(types));
  inference.settle();
  inference.report({&instance, 1}, diagnostics);
  return diagnostics.empty() ? &state_->declare(*instance) : nullptr;
}

rt::Value Program::mainModule() const { return state_->mainModule->topLevel->value; }

ir::Linker& Program::linker() { return *state_; }

std::vector<ir::Function*> Program::userFunctions() { return state_->lowerUsers(*state_->topLevel); }

std::string Program::describeTypes() {
  Inference& inference = state_->inference;
  std::string out;
  for (const Instance* instance : usersReachedFrom(state_->topLevel)) {
    const Definition& definition = *instance->definition;
    const Type result = definition.isGenerator ? instance->generator : instance->result.type;
    out +=
        definition.kind == Definition::Kind::Module
            ? fmt::format("module {}\n", definition.name)
            : fmt::format("def {} -> {}\n", inference.describeSignature(*instance), inference.types.describe(result));
    std::map<std::size_t, Type> variables;
    for (const auto& [variable, type] : std::span(instance->assignments).subspan(definition.parameters.size())) {
      variables[variable->index] =
          inference.types.join(variables[variable->index], inference.types.without(type, Tag::Unbound));
    }
    for (const auto& [index, type] : variables)
      out += fmt::format("  {}: {}\n", definition.variables[index]->name, inference.types.describe(type));
  }
  return out;
}

}  // namespace taper::frontend
