#include "frontend/program.h"

#include <fmt/format.h>

#include "frontend/inference.h"
#include "frontend/lower.h"

namespace taper::frontend {

using rt::Tag;

struct Program::State final : ir::Linker {
  explicit State(Options given) : options(std::move(given)), inference(options, target) {}

  ir::Function& declare(Instance& instance) {
    if (instance.function) return *instance.function;
    const Definition* definition = instance.definition;
    const bool isModule = definition && definition->kind == Definition::Kind::Module;
    ir::Function& function = target.addFunction(!definition         ? "dynamic"
                                                : definition->owner ? definition->owner->name + "." + definition->name
                                                                    : definition->name);
    if (definition) function.displayName = isModule ? "<module>" : definition->name;
    function.isLibrary = !definition || definition->module->isLibrary();
    function.isGenerator = definition && definition->isGenerator;
    function.result = function.isGenerator ? ir::Type::any() : toIr(instance.result.type);
    instances[&function] = &instance;
    return *(instance.function = &function);
  }

  void materialise(ir::Function& function) override {
    if (!function.hasBody())
      lower(*instances.at(&function), function, [this](Instance& callee) -> ir::Function& { return declare(callee); });
  }

  ir::Function& resolve(const rt::Value& operation, std::span<const rt::DispatchKey> keys) override {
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

  rt::Class& exceptionClass(std::string_view name) override {
    return *inference.modules.classNamed("builtins", name).runtime;
  }
  ir::Module& module() override { return target; }

  // Each fully annotated function of a main .ts file is checked with its declared types, whether or not it is called.
  void addAnnotatedRoots(std::vector<Instance*>& roots) {
    std::vector<Definition*> functions;
    for (const auto& [node, definition] : mainModule->definitions) {
      if (definition->isStatic && isFullyAnnotated(*definition) && (!definition->owner || !definition->owner->fault))
        functions.push_back(definition);
    }
    std::ranges::sort(functions, {}, [](const Definition* definition) { return definition->node->span.begin; });
    for (Definition* function : functions) {
      std::vector<Type> arguments;
      for (const lang::Parameter* parameter : function->parameters)
        arguments.push_back(declaredType(*function, *parameter));
      roots.push_back(&inference.instantiate(*function, std::move(arguments), nullptr));
    }
    inference.settle();
  }

  Type declaredType(const Definition& function, const lang::Parameter& parameter) {
    if (!parameter.annotation) {
      // Only its callers know the receiver of a class that has subclasses.
      const auto derives = [&](const auto& entry) { return entry.second->base == function.owner; };
      const bool isSelf = function.owner && &parameter == function.parameters.front() && parameter.name == "self" &&
                          !function.owner->isAbstractBase && std::ranges::none_of(mainModule->classes, derives);
      return isSelf ? inference.types.instanceOf(*function.owner) : inference.types.any();
    }
    const Type type = inference.annotations.exemplify(inference.annotations.resolve(parameter));
    if (parameter.passing == lang::Passing::Keywords) return inference.types.of(Tag::Dict);
    return parameter.passing == lang::Passing::Rest ? inference.types.variadicTuple(type) : type;
  }

  std::vector<Instance*> userInstances() const {
    std::vector<Instance*> found = Inference::reachable({&topLevel, 1});
    std::erase_if(found, [](const Instance* instance) { return instance->definition->module->isLibrary(); });
    return found;
  }

  Options options;
  ir::Module target;
  Inference inference;
  Module* mainModule = nullptr;
  Instance* topLevel = nullptr;
  std::unordered_map<const ir::Function*, Instance*> instances;
  std::map<std::tuple<Operation::Verb, std::string, std::vector<std::string>, std::vector<Type>>, Instance*> operations;
};

Program::Program(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Program::~Program() = default;

bool Program::load(const std::string& path, std::string_view bytes, lang::Diagnostics& diagnostics) {
  Inference& inference = state_->inference;
  Module& module = *(state_->mainModule = &inference.modules.addMain(path, bytes));
  for (const lang::Diagnostic& error : module.syntaxErrors.all()) diagnostics.add(error);
  if (!diagnostics.empty()) return false;
  state_->topLevel = &inference.instantiate(*module.topLevel, {}, nullptr);
  inference.settle();
  std::vector<Instance*> roots{state_->topLevel};
  if (!path.ends_with(".py")) state_->addAnnotatedRoots(roots);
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

std::vector<ir::Function*> Program::userFunctions() {
  std::vector<ir::Function*> functions;
  for (Instance* instance : state_->userInstances())
    state_->materialise(*functions.emplace_back(&state_->declare(*instance)));
  return functions;
}

std::string Program::describeTypes() {
  Inference& inference = state_->inference;
  std::string out;
  for (const Instance* instance : state_->userInstances()) {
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
