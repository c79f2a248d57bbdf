// Using a Model. loading.cpp makes them.
#include "api/embedding/crossing.h"
#include "api/embedding/instance.h"
#include "runtime/cpu/parallel.h"
#include "runtime/repr.h"
#include "snapshot/program_view.h"
#include "taper/error.h"

namespace taper {
namespace {

using Verb = api::Instance::Verb;

frontend::Module* moduleOf(const rt::Value& value) {
  if (!value.is(rt::Tag::Function)) return nullptr;
  const frontend::Definition& definition =
      snapshot::ProgramView().modules.definitionWithId(value.as<rt::Function>().id);
  return definition.kind == frontend::Definition::Kind::Module ? definition.module : nullptr;
}

// Room for the usual call's operands, with no allocation.
class Operands {
 public:
  explicit Operands(std::size_t count)
      : many_(count > few_.size() ? count : 0), all_(many_.empty() ? few_.data() : many_.data(), count) {}

  void add(rt::Value value) { all_[added_++] = std::move(value); }
  std::span<const rt::Value> all() const { return all_; }

 private:
  std::array<rt::Value, 6> few_;
  std::vector<rt::Value> many_;
  std::span<rt::Value> all_;
  std::size_t added_ = 0;
};

Value perform(const Model::Handle& handle, const Limits& limits, Verb verb, std::string_view name,
              std::span<const Value> arguments, const Fields& keywords = {}) {
  api::Instance& instance = *handle.instance;
  Value result;
  instance.enter(limits, [&] {
    const rt::Value& subject = instance.valueOf(handle);
    if (verb == Verb::Call && moduleOf(subject)) verb = Verb::Method, name = "forward";
    api::Crossing crossing(instance.machine(), &instance);
    rt::Value outcome;
    try {
      Operands operands(1 + arguments.size() + keywords.size());
      operands.add(subject);
      for (const Value& argument : arguments) operands.add(crossing.in(argument));
      for (const auto& [keyword, argument] : keywords) operands.add(crossing.in(argument));
      outcome = instance.perform(verb, name, operands.all(), keywords);
    } catch (...) {
      crossing.endLoans();
      throw;
    }
    crossing.endLoans();
    result = crossing.out(outcome);
  });
  return result;
}

}  // namespace

Value Model::invoke(std::string_view method, std::span<const Value> arguments, const Fields& keywords) const {
  return perform(*handle_, limits_, method.empty() ? Verb::Call : Verb::Method, method, arguments, keywords);
}

bool Model::has(std::string_view attribute) const {
  return perform(*handle_, limits_, Verb::HasAttribute, attribute, {}).as<bool>();
}

Value Model::get(std::string_view attribute) const { return perform(*handle_, limits_, Verb::Get, attribute, {}); }

void Model::set(std::string_view attribute, const Value& value) const {
  perform(*handle_, limits_, Verb::Set, attribute, {&value, 1});
}

std::vector<std::string> Model::methods() const {
  std::set<std::string> names;
  handle_->instance->enter(limits_, [&] {
    const snapshot::ProgramView program;
    const rt::Value& subject = handle_->instance->valueOf(*handle_);
    if (const frontend::Module* module = moduleOf(subject)) {
      for (const auto& [name, symbol] : module->symbols) {
        if (symbol.binding && symbol.binding->as<lang::FunctionDef>()) names.insert(name);
      }
      return;
    }
    for (const frontend::Class* type = &program.classOf(subject); type; type = type->base) {
      for (const auto& [node, name] : type->methodNames) {
        const bool isProperty =
            type->members.contains(name) && type->members[name].role >= frontend::Symbol::Role::Property;
        if (type->module->isLibrary() ? name == "forward" && !type->is("torch.nn", "Module") : !isProperty)
          names.insert(name);
      }
    }
  });
  std::erase_if(names,
                [](const std::string& name) { return name.starts_with('_') || name.find('.') != std::string::npos; });
  return {names.begin(), names.end()};
}

std::string Model::toString() const {
  std::string text;
  handle_->instance->enter(limits_, [&] { text = rt::repr(handle_->instance->valueOf(*handle_)); });
  return text;
}

Model Model::library(std::string_view module) const {
  std::optional<Model> model;
  handle_->instance->enter(limits_, [&] {
    frontend::Modules& modules = snapshot::ProgramView().modules;
    const frontend::Module* found = modules.find(modules.library("builtins"), module);
    if (!found) throw Error("ModuleNotFoundError", fmt::format("the library has no module '{}'", module));
    model = handle_->instance->modelOf(found->topLevel->value);
  });
  return std::move(model).value();
}

Model Model::with(Limits limits) const {
  Model limited = *this;
  limited.limits_ = std::move(limits);
  return limited;
}

void Model::cancel() const { handle_->instance->alarm().cancel(); }

void Model::interrupt() const { handle_->instance->alarm().interruption.store(true, std::memory_order_relaxed); }

void Model::setThreads(int count) const {
  if (count < 0) throw Error("ValueError", "the number of threads must not be negative");
  const int usual = rt::threadCount();
  handle_->instance->enter(limits_, [&] {
    handle_->instance->options.threads = count;
    rt::setThreadCount(count == 0 ? usual : count);
  });
}

void Model::setMemoryLimit(std::size_t bytes) const {
  handle_->instance->enter(limits_, [&] { handle_->instance->limitMemory(bytes); });
}

void Model::setTimeout(std::chrono::nanoseconds timeout) const { handle_->instance->timeout = timeout; }

}  // namespace taper
