#include "api/embedding/host_calls.h"

#include <mutex>
#include <shared_mutex>

#include "api/embedding/crossing.h"
#include "ir/bind.h"
#include "runtime/deep_stack.h"
#include "runtime/sequences.h"
#include "taper/operators.h"

namespace taper {
namespace {

// Never destroyed, since an operator may hold something that has gone by then.
struct Operators {
  static Operators& get() {
    static Operators& operators = *new Operators;
    return operators;
  }

  std::shared_ptr<const Operator> find(std::string_view name) {
    const std::shared_lock lock(mutex);
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
  }

  std::shared_mutex mutex;
  std::map<std::string, std::shared_ptr<const Operator>, std::less<>> byName;
};

rt::Value callOperator(std::string_view name, const rt::Value& operands) {
  const std::shared_ptr<const Operator> function = Operators::get().find(name);
  if (!function) rt::raise(rt::ErrorKind::RuntimeError, "no operator '{}' is registered", name);
  api::Crossing crossing(dynamic_cast<interpreter::Machine&>(rt::currentHost()), nullptr);
  const Value arguments = crossing.out(operands);
  Value result;
  api::callHost([&] { result = (*function)(arguments.items()); });
  const rt::Value value = crossing.in(result);
  crossing.endLoans();
  return value;
}

}  // namespace

void registerOperator(const std::string& name, Operator function) {
  const std::size_t split = name.find("::");
  if (split == 0 || split == std::string::npos || split + 2 == name.size())
    throw Error("ValueError", fmt::format("an operator is named as 'space::name', not '{}'", name));
  if (const std::string space = name.substr(0, split); space == "aten" || space == "prim" || space == "torchvision")
    throw Error("ValueError", fmt::format("the operators of '{}' are Taper's own", space));
  auto held = function ? std::make_shared<const Operator>(std::move(function)) : nullptr;
  Operators& operators = Operators::get();
  const std::scoped_lock lock(operators.mutex);
  operators.byName[name].swap(held);
}

void api::callHost(const std::function<void()>& body) {
  const auto raise = [](rt::ErrorKind kind, std::string_view message) {
    throw rt::Error{kind, rt::decodeLeniently(message), {}};
  };
  try {
    rt::runOn(rt::Stack::Own, body);
  } catch (const Error& error) {
    for (const Error::Class& type : error.details().classes) {
      if (const std::optional<rt::ErrorKind> kind = rt::errorNamed(type.name)) raise(*kind, error.message());
    }
    raise(rt::ErrorKind::RuntimeError, fmt::format("{}: {}", error.type(), error.message()));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    raise(rt::ErrorKind::RuntimeError, error.what());
  } catch (...) {
    raise(rt::ErrorKind::RuntimeError, "the embedding program has thrown something that is not a std::exception");
  }
}

void api::addHostOps(ir::Registry& ops) {
  define(ops, "host.has_operator(name: str) -> bool", ir::kWorld,
         [](std::string_view name) { return Operators::get().find(name) != nullptr; });
  define(ops, "host.call_operator(name: str, operands: tuple) -> Any", ir::kWorld | ir::kRaises | ir::kCallsScript,
         [](std::string_view name, const rt::Value& operands) { return callOperator(name, operands); });
}

}  // namespace taper
