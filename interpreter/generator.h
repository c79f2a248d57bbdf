// A suspended frame. One that is dropped inside `try` or `with` is closed before the next instruction runs, which is
// at once as far as a script can tell, but not in the middle of whatever native code dropped it.
#pragma once

#include "interpreter/machine.h"

namespace taper::interpreter {

class Generator final : public rt::Extension {
 public:
  Generator(Machine& machine, Code& code, std::span<const rt::Value> arguments);
  ~Generator() override { abandon(); }

  // Each gives the next item, or Unbound at the end, and throws rt::Error if the frame raises.
  rt::Value resume() { return run(nullptr); }
  rt::Value run(Resumption* from);
  rt::Value raiseInside(const rt::Value& exception);

  void close();
  void closeQuietly();  // An exception is printed, since there is nobody to catch it.
  void abandon();       // Ends it without running anything.

  // What it returned, or None.
  const rt::Value& result() const { return registers_.back(); }

  // For native code, which takes a generator apart and puts it together again.
  Code* code() const { return isRunning_ ? nullptr : code_; }
  Address next() const { return next_; }
  void suspendAt(Address next) { next_ = next; }

  std::span<rt::Value> heldValues() override { return registers_; }
  bool outlivesLastReference() noexcept override;

 private:
  rt::Value takeFailure(const ir::Function& function);

  Machine& machine_;
  Code* code_;                        // Null once it has ended.
  std::vector<rt::Value> registers_;  // The frame's, and then its result.
  Address next_ = 0;
  bool isRunning_ = false;
  std::list<Generator*>::iterator entry_;     // Among the machine's closable ones, if its code cleans up.
  std::list<rt::Ref<Generator>> spareEntry_;  // For the dropped ones, since dropping must not allocate.
};

}  // namespace taper::interpreter
