// The virtual machine. It is the truth about what a program does: every faster tier gives its results, and may hand
// any instruction back to it. One machine is one program instance, and runs on one thread at a time.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "interpreter/frames.h"
#include "interpreter/observer.h"
#include "interpreter/traceback.h"
#include "runtime/host.h"

namespace taper::interpreter {

class Backward;

// A faster way to run the parts of hot functions that work on tensors.
class Tier {
 public:
  virtual ~Tier() = default;

  // The heat at which a function becomes hot.
  virtual std::int64_t threshold() const = 0;

  // Turns the instructions at which this tier may take over into Sites.
  virtual void prepare(Code& code) = 0;

  // Runs from a Site, updates the registers, and returns where to go on. Or else changes nothing, and returns nothing.
  virtual std::optional<Address> enter(Code& code, Address site, rt::Value* registers) = 0;
};

// A faster way to run whole functions and loops.
class NativeTier {
 public:
  virtual ~NativeTier() = default;

  // The instructions to interpret before a hotspot of this code is first offered.
  virtual std::int64_t threshold(const Code& code) const = 0;

  // May change the code's entry. Each of these sets the countdown for the next offer.
  virtual void offerFunction(Code& code) = 0;

  // Runs from the head of the loop and updates the registers, or else changes nothing and returns nothing.
  // It throws only if there is no memory to rebuild the frame, whose registers are then lost.
  virtual std::optional<Resumption> offerLoop(Code& code, Hotspot& loop, rt::Value* registers) = 0;
};

class Machine final : public rt::Host {
 public:
  explicit Machine(ir::Linker& linker);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() override;

  void setTier(Tier& tier);
  bool hasTier() const { return tier_ != nullptr; }
  bool compilesAtOnce() const { return threshold_ == 0; }
  void setNativeTier(NativeTier& tier) { native_ = &tier; }
  void setObserver(Observer* observer) { observer_ = observer; }

  // False means that an exception is pending. The machine must be the thread's host.
  bool call(Code& code, std::span<const rt::Value> arguments, rt::Value* results) noexcept;

  // The same, for a call instruction of `caller`.
  bool callAt(Code& caller, const Instruction& instruction, std::span<const rt::Value> arguments,
              rt::Value& result) noexcept;

  // Finishes a call that native code has begun, and that is no longer on the stack.
  Returned finishCall(Code& code, std::span<rt::Value> registers, Resumption& from) noexcept;

  // The entry of the code that is not native.
  static Returned interpret(const rt::Value* arguments, Code* code) noexcept;

  rt::Value callSpecial(rt::SpecialMethod method, std::span<const rt::Value> arguments) override;

  rt::Value perform(std::string_view verb, std::string_view name, std::span<const rt::Value> operands) override;

  // The same, for a `dynamic` node's whole attribute, which may name keywords.
  rt::Value perform(const rt::Value& operation, std::span<const rt::Value> operands) {
    return callOrThrow(resolve(operation, operands), operands);
  }
  Code& resolve(const rt::Value& operation, std::span<const rt::Value> operands);
  rt::Value callOrThrow(Code& code, std::span<const rt::Value> arguments);

  // The pending exception, as an object.
  rt::Value takeException();
  rt::Value makeException(std::string_view name, std::span<const rt::Value> arguments = {});
  bool isException(const rt::Value& value, std::string_view name);

  // The exception of the innermost `except` clause that is running, or None.
  rt::Value handledException() const;

  // Where the user's frames have got to, from the innermost outwards.
  std::vector<Place> placesOfCallers(std::size_t most = SIZE_MAX) const;

  bool isInSealedCode() const;

  // Whether the innermost frame was called by the host, or by a hot instruction that the tier has no use for.
  bool isCallerInterpreted() const;

  // For when the innermost frame is hot, and is the library's or a generator's: it is best compiled as a part of the
  // user's loop or function that has called it, so that is offered next.
  void hastenCaller() const;

  // Has the callers of the innermost frame let go of the generators that they have passed to the library for good.
  void yieldArguments() const;

  // Closes the generators that have been dropped, and collects cycles if it is time. No exception may be pending.
  void doChores();

  // Closes the generators that are still suspended, as Python does when it exits.
  void finish();

  // For when the linker will answer differently from now on.
  void forgetResolutions() { specialMethods_.clear(); }

  Backward& backward();
  ir::Linker& linker() { return linker_; }
  Code& codeOf(ir::Function& function);
  Code& calleeOf(Code& caller, const Instruction& call, std::span<const rt::DispatchKey> keys);

  // It never moves.
  rt::Value& global(std::int64_t slot) { return slot < globalCount_ ? globals_[slot] : addGlobals(slot); }
  const rt::Value* globals() const { return globals_; }

  std::int64_t recursionLimit() const { return recursionLimit_; }
  void setRecursionLimit(std::int64_t limit);

  CallStack calls;
  rt::Heap heap;

 private:
  friend class Activation;
  friend class Generator;

  rt::Value& addGlobals(std::int64_t slot);
  Code& resolve(std::string_view verb, std::string_view name, std::span<const rt::Value> operands);
  void addHeat(Code& code, std::int64_t work);

  ir::Linker& linker_;
  Tier* tier_ = nullptr;
  NativeTier* native_ = nullptr;
  Observer* observer_ = nullptr;
  std::int64_t threshold_ = INT64_MAX;
  std::unordered_map<const ir::Function*, Code> code_;
  std::map<std::tuple<rt::SpecialMethod, std::uint32_t, rt::Tag, std::uint32_t>, Code*> specialMethods_;
  std::list<Generator*> closable_;  // Those that may need closing, oldest first.
  std::list<rt::Ref<Generator>> dropped_;
  std::unique_ptr<Backward> backward_;

  // Frames lie end to end in address space that is reserved once and touched as needed. The globals follow them.
  rt::Value* stack_;
  rt::Value* top_;
  rt::Value* globals_;
  std::int64_t globalCount_ = 0;
  std::int64_t recursionLimit_ = 0;
};

// Adds the operators that ask the running machine, to the registry. Later calls do nothing.
void addMachineOps();

}  // namespace taper::interpreter
