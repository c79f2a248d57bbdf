#include "interpreter/generator.h"

#include <cstdio>

#include "interpreter/activation.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::interpreter {

using rt::ErrorKind;
using rt::Value;

Generator::Generator(Machine& machine, Code& code, std::span<const Value> arguments)
    : Extension(rt::Tag::Generator), machine_(machine), code_(&code), registers_(code.registers.size() + 1) {
  std::ranges::copy(arguments, registers_.begin());
  registers_.back() = Value::none();
  if (code.cleansUp) spareEntry_.resize(1), entry_ = machine.closable_.insert(machine.closable_.end(), this);
  nominate();
}

void Generator::abandon() {
  if (const Code* code = std::exchange(code_, nullptr); code && code->cleansUp) machine_.closable_.erase(entry_);
}

Value Generator::run(Resumption* from) {
  Value item;
  if (isRunning_) rt::raise(ErrorKind::ValueError, "generator already executing");
  if (!code_) return item;
  const ir::Function& function = *code_->function;
  Activation activation(*code_, registers_.data(), next_);
  isRunning_ = true;
  const bool succeeded = activation.run(&item, from);
  isRunning_ = false;
  next_ = activation.address() + 1;
  if (succeeded && activation.hasYielded()) return item;
  abandon();
  if (!succeeded) throw rt::Error{.instance = takeFailure(function)};
  registers_.back() = std::move(item);
  return {};
}

// A StopIteration would pass for the generator's own end. In the library's iterators, that is what it means.
Value Generator::takeFailure(const ir::Function& function) {
  Value exception = machine_.takeException();
  if (function.isLibrary || !machine_.isException(exception, "StopIteration")) return exception;
  Value error =
      machine_.makeException("RuntimeError", std::array<Value, 1>{rt::Str::make("generator raised StopIteration")});
  error.as<rt::Instance>().set(rt::kCauseSlot, exception);
  return error;
}

Value Generator::raiseInside(const Value& exception) {
  if (next_ == 0 && !isRunning_) abandon();
  if (!code_) throw rt::Error{.instance = exception};
  rt::setPending({.instance = exception});
  Resumption from{next_ - 1, true};
  return run(&from);
}

void Generator::close() {
  bool goesOn = false;
  if (!rt::guarded([&] { goesOn = raiseInside(machine_.makeException("GeneratorExit")).isBound(); })) {
    const Value exception = machine_.takeException();
    if (!machine_.isException(exception, "GeneratorExit")) throw rt::Error{.instance = exception};
  }
  if (goesOn) rt::raise(ErrorKind::RuntimeError, "generator ignored GeneratorExit");
}

void Generator::closeQuietly() {
  if (!rt::guarded([&] { close(); })) {
    const std::string text = "Exception ignored in a generator:\n" + describeUncaught(machine_.takeException());
    std::fputs(text.c_str(), stderr);
  }
  abandon();
}

bool Generator::outlivesLastReference() noexcept {
  if (!code_ || spareEntry_.empty() || next_ == 0 || code_->instructions[next_ - 1].handler == kNoHandler) return false;
  spareEntry_.front() = rt::Ref(*this);
  machine_.dropped_.splice(machine_.dropped_.end(), spareEntry_);
  machine_.heap.choresPending = true;
  return true;
}

}  // namespace taper::interpreter
