// Imports, and starting a module.
#include "frontend/bindings.h"
#include "frontend/checker.h"

namespace taper::frontend {

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

void Checker::start(Module& module) {
  if (!flow_.isReachable || definition_ == module.topLevel) return;
  Instance& topLevel = inference_.instantiate(*module.topLevel, {}, nullptr);
  if ((inference_.input && !module.isLibrary()) || module.isEmbedded)
    types_.escape(inference_.typeOf(module.topLevel->value));
  instance_.calls.push_back({&topLevel, span_, false});
  Step& get = add(Form::GlobalGet);
  get.attribute = rt::Value::ofInt(module.startedSlot);
  const auto mark = [&](const Operand& state) {
    add(Form::GlobalSet, {state}).attribute = rt::Value::ofInt(module.startedSlot);
  };
  const Action run = [&] {
    mark(integer(0));
    Step& step = add(Form::Call);
    step.callee = &topLevel;
    return result(step, types_.of(Tag::None));
  };
  // A module that raised is run again by the next import.
  const Action runOrUndo = [&] {
    return attempt(run, [&](const Operand& exception) { return mark(constant({})), reraise(exception), Operand{}; });
  };
  branch(isA(result(get, types_.anySlot()), Tag::Unbound), module.isLibrary() ? run : runOrUndo,
         [&] { return none(); });
}

// Where the program is ready for an ImportError it gets one, as it would from a Python that lacked the module.
Operand Checker::failImport(std::string_view exception, const std::string& message) {
  const Class& type = modules_.classNamed("builtins", exception);
  if (importGuards_ == 0) return failAs(type, message);
  raise(construct(classValue(type), {{text(message)}}));
  return {};
}

// Runs the packages above the module first. A library module starts when one of its variables is first read.
Module* Checker::importModule(const std::string& name) {
  Module* module = modules_.find(*module_, name);
  if (!module) {
    if (failImport("ModuleNotFoundError", fmt::format("No module named '{}'", name)).type.isNever()) return nullptr;
    lastError().text.front() = 'n';
    suggest(name, [&] { return modules_.moduleNames(); });
    if (lastError().notes.empty())
      lastError().note(
          "it is not in Taper's library, nor is there a .ts or .py file for it beside the main file or on -I");
    return nullptr;
  }
  if (!module->syntaxErrors.empty()) {
    fail(ErrorKind::RuntimeError, "module '{}' has syntax errors", name);
    instance_.errors.insert(instance_.errors.end(), module->syntaxErrors.all().begin(),
                            module->syntaxErrors.all().end());
    return nullptr;
  }
  if (module->isLibrary()) return module;
  if (const std::size_t dot = module->name.rfind('.'); dot != std::string::npos)
    importModule(module->name.substr(0, dot));
  start(*module);
  return module;
}

Operand Checker::importName(Module& source, const std::string& name) {
  const Operand module = constant(source.topLevel->value);
  if (importGuards_ > 0 && !modules_.attribute(source, name))
    return failImport("ImportError", fmt::format("cannot import name '{}' from '{}'", name, source.name));
  const Operand value = getAttribute(module, name);
  if (const Module* inner = value.type.single() ? asModule(*value.type.single()) : nullptr;
      inner && !inner->isLibrary())
    importModule(inner->name);
  return value;
}

void Checker::checkImport(const lang::Import& import) {
  Module* source = nullptr;
  if (import.module) {
    const At at(*this, *import.module);
    source = importModule(import.module->id);
    if (import.names.front()->name == "*" && std::ranges::count(module_->starImports, &import) == 0)
      fail(ErrorKind::NotImplementedError, "'import *' is allowed only at the top of a module");
  }
  forEachBinding(import, [&](const Binding& binding) {
    const auto& alias = binding.node->cast<lang::Alias>();
    const At at(*this, alias);
    Operand value = erroneous();
    if (!import.module) {
      const Module* module = importModule(alias.name);
      if (module && alias.renamed.empty()) module = modules_.find(*module_, binding.name);
      if (module) value = constant(module->topLevel->value);
    } else if (source) {
      value = importName(*source, alias.name);
    }
    bind(alias, binding.name, value);
  });
}

}  // namespace taper::frontend
