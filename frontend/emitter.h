// Appends typed steps to an instance, and keeps the flow of variable types in line with the control flow.
// It knows nothing of Python's syntax; the Checker that derives from it does.
#pragma once

#include "frontend/inference.h"
#include "runtime/error.h"

namespace taper::frontend {

class Emitter {
 protected:
  using Operands = std::vector<Operand>;
  using Action = std::function<Operand()>;

  // A step with regions, and the join of all that has exited to it.
  struct Target {
    int label;
    Flow flow;
    Type type;
  };

  // A condition, and what is known on each side of it.
  struct Test {
    // For a test on types: if both sides can be reached, only some of the types take each.
    void speculate() {
      if (whenTrue.isReachable && whenFalse.isReachable) whenTrue.isSpeculative = whenFalse.isSpeculative = true;
    }

    Operand truth;
    Flow whenTrue;
    Flow whenFalse;
    Operand value;  // Of the expression tested.
  };

  Emitter(Inference& inference, Instance& instance);

  // Values. An operand that is Never or Error stops what would use it, silently.
  Operand constant(rt::Value value);
  Operand none() { return constant(rt::Value::none()); }
  Operand boolean(bool value) { return constant(rt::Value::ofBool(value)); }
  Operand integer(std::int64_t value) { return constant(rt::Value::ofInt(value)); }
  Operand text(std::string_view value);
  Operand erroneous() { return {types_.error()}; }
  std::optional<Operand> blocked(std::span<const Operand> operands);

  // Steps.
  Step& add(const ir::OpDef& op, Operands operands = {});
  Step& add(ir::Form form, Operands operands = {}) { return add(ir::op(form), std::move(operands)); }
  Operand result(Step& step, Type type);
  Operand emit(std::string_view op, Operands operands, Type type);
  Operand emit(std::string_view op, Operands operands, rt::Tag tag) {
    return emit(op, std::move(operands), types_.of(tag));
  }
  Operand cast(const Operand& value, Type type, rt::Value ifUnbound = {});
  Operand isA(const Operand& value, const ir::Type& tested);
  Operand invert(const Operand& truth);
  void terminate(ir::Form form, Operands operands = {});

  // Variables of the checker's own. A cursor is an int that no exception handler reads.
  std::size_t addHidden(bool isCursor);
  Operand read(std::size_t variable, Type type);
  void write(std::size_t variable, const Operand& value);

  // Control flow.
  bool merge(Flow& flow, const Flow& other) { return flow.merge(other, types_, merges_); }
  Target newTarget() { return {labels_++}; }
  void exit(Target& target, const Operand& value);
  Steps region(Target& target, const Action& body);
  Operand close(ir::Form form, Operands operands, Target& target, std::vector<Steps> regions);
  Operand block(const std::function<Operand(Target&)>& body);
  Test plainTest(const Operand& truth) const;
  Operand branch(const Test& test, const Action& then, const Action& otherwise);
  Operand branch(const Operand& truth, const Action& then, const Action& otherwise) {
    return branch(plainTest(truth), then, otherwise);
  }

  // Errors. The code raises the same error, for those that are not reported or are met only as the program runs.
  template <typename... Arguments>
  Operand fail(rt::ErrorKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return failWith(kind, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  Operand failWith(rt::ErrorKind kind, std::string message);
  Operand record(std::string message);
  Operand report(const lang::Diagnostic& fault);
  Operand raiseError(rt::ErrorKind kind, std::string_view message);  // Only as the program runs.
  static rt::Value ifUnbound(rt::ErrorKind kind, std::string_view message);
  lang::Diagnostic& lastError() {
    return lastError_ < instance_.errors.size() ? instance_.errors[lastError_] : unreported_;
  }
  void suggest(std::string_view name, const std::function<std::vector<std::string>()>& candidates);  // For that one.
  std::string describe(Type type) { return types_.describe(type); }

  Inference& inference_;
  Types& types_;
  Modules& modules_;
  Instance& instance_;
  bool isLibrary_;
  Steps* steps_;
  Flow flow_;
  lang::Span span_;
  int failures_ = 0;
  bool isQuiet_ = false;  // While an operation is applied to a doubtful value.

 private:
  static constexpr std::size_t kUnreported = SIZE_MAX;

  int labels_ = 0;
  Flow::Merges merges_;
  lang::Diagnostic unreported_;
  std::size_t lastError_ = kUnreported;  // Among the instance's errors.
};

}  // namespace taper::frontend
