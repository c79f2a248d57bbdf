#include "frontend/environment_tests.h"

#include "runtime/compare.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

using lang::CompareOp;
using rt::Tag;

class Decider {
 public:
  Decider(Modules& modules, Module& module) : modules_(modules), module_(module) {}

  std::optional<bool> decide(const lang::Compare& comparison) {
    const CompareOp op = comparison.ops.front();
    const rt::Value left =
        comparison.ops.size() == 1 && op < CompareOp::Is ? fact(*comparison.operands[0]) : rt::Value();
    const rt::Value right = left.isBound() ? constant(comparison.operands[1]) : rt::Value();
    if (!right.isBound()) return std::nullopt;
    if (op <= CompareOp::NotEqual) return rt::equal(left, right) == (op == CompareOp::Equal);
    const auto ordering = static_cast<rt::Ordering>(static_cast<int>(op) - static_cast<int>(CompareOp::Less));
    std::optional<bool> outcome;
    if (!rt::guarded([&] { outcome = rt::ordered(left, ordering, right); })) rt::takePending();
    return outcome;
  }

  std::optional<bool> decide(const lang::Call& call) {
    const auto* method = call.callee->as<lang::Attribute>();
    if (!method || method->name != "startswith" || call.arguments.size() != 1 || !isOfSys(*method->object, "platform"))
      return std::nullopt;
    const rt::Value prefix = constant(call.arguments.front()->value);
    if (!prefix.is(Tag::Str)) return std::nullopt;
    return rt::textOf(sys("platform").constant).starts_with(rt::textOf(prefix));
  }

 private:
  Symbol& sys(std::string_view name) { return *modules_.attribute(modules_.library("sys"), name); }

  bool isOfSys(const lang::Expr& expression, std::string_view name) {
    const Symbol* symbol = expression.span.text().ends_with(name) ? modules_.symbolOf(module_, expression) : nullptr;
    // Importing a variable by name makes a copy of it.
    const auto* import = symbol && symbol->binding ? symbol->binding->as<lang::Import>() : nullptr;
    return symbol && (symbol == &sys(name) || (import && import->module && import->module->id == "sys"));
  }

  rt::Value constant(const lang::Expr* expression) {
    return expression ? modules_.constantOf(module_, *expression).value_or(rt::Value()) : rt::Value();
  }

  rt::Value fact(const lang::Expr& expression) {
    if (isOfSys(expression, "platform")) return sys("platform").constant;
    const Symbol* symbol = expression.span.text() == "os.name" ? modules_.symbolOf(module_, expression) : nullptr;
    return symbol && symbol == modules_.attribute(modules_.library("os"), "name") ? symbol->constant
                                                                                  : versionPart(expression);
  }

  // `sys.version_info`, its major or minor number, or its first few items. Unbound for anything else.
  rt::Value versionPart(const lang::Expr& expression) {
    const auto* access = expression.as<lang::Attribute>();
    const auto* subscript = expression.as<lang::Subscript>();
    if (isOfSys(expression, "version_info")) return sys("_VERSION").constant;
    if (!(access || subscript) || !isOfSys(access ? *access->object : *subscript->object, "version_info")) return {};
    const std::span<const rt::Value> parts = sys("_VERSION").constant.as<rt::Tuple>().items();
    if (access) return access->name == "major" ? parts[0] : access->name == "minor" ? parts[1] : rt::Value();
    const auto* slice = subscript->index->as<lang::Slice>();
    const rt::Value index = constant(!slice ? subscript->index : slice->start || slice->step ? nullptr : slice->stop);
    if (!index.is(Tag::Int) || index.bits() >= parts.size()) return {};
    return slice ? rt::Value(rt::Tuple::make(parts.first(index.bits()))) : parts[index.bits()];
  }

  Modules& modules_;
  Module& module_;
};

}  // namespace

std::optional<bool> decideEnvironmentTest(Modules& modules, Module& module, const lang::Expr& test) {
  if (const auto* comparison = test.as<lang::Compare>()) return Decider(modules, module).decide(*comparison);
  if (const auto* call = test.as<lang::Call>()) return Decider(modules, module).decide(*call);
  return std::nullopt;
}

}  // namespace taper::frontend
