// The virtual machine. It is the truth about what a program does: every faster tier gives its results, and may hand
// any instruction back to it. One machine is one program instance, and runs on one thread at a time.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "interpreter/bytecode.h"
#include "interpreter/observer.h"
#include "interpreter/traceback.h"
#include "runtime/host.h"

namespace taper::interpreter {

class Generator;

// A faster way to run parts of hot functions.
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

class Machine final : public rt::Host {
 public:
  explicit Machine(ir::Linker& linker);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() override;

  void setTier(Tier& tier);
  void setObserver(Observer* observer) { observer_ = observer; }

  // False means that an exception is pending. The machine must be the thread's host.
  bool call(Code& code, std::span<const rt::Value> arguments, rt::Value* results) noexcept;
  rt::Value callSpecial(rt::SpecialMethod method, std::span<const rt::Value> arguments) override;

  rt::Value perform(std::string_view verb, std::string_view name, std::span<const rt::Value> operands) override;

  // The pending exception, as an object.
  rt::Value takeException();
  rt::Value makeException(std::string_view name, std::span<const rt::Value> arguments = {});
  bool isException(const rt::Value& value, std::string_view name);

  // The exception of the innermost `except` clause that is running, or None.
  rt::Value handledException() const;

  // Where the user's frame that is `depth` out from the innermost has got to.
  std::optional<Place> placeOfCaller(std::int64_t depth) const;

  // Whether the innermost frame was called from hot code, by an instruction that the tier has no use for.
  bool isCallerInterpreted() const;

  // Closes the generators that have been dropped, and collects cycles if it is time. No exception may be pending.
  void doChores();

  // Closes the generators that are still suspended, as Python does when it exits.
  void finish();

  // For when the linker will answer differently from now on.
  void forgetResolutions() { specialMethods_.clear(); }

  Code& codeOf(ir::Function& function);
  Code& calleeOf(Code& caller, const Instruction& call, std::span<const rt::DispatchKey> keys);
  rt::Value& global(std::int64_t slot) { return slot < std::ssize(globals_) ? globals_[slot] : addGlobals(slot); }

  std::int64_t recursionLimit = 1000;

 private:
  class Activation;
  friend class Generator;

  rt::Value& addGlobals(std::int64_t slot);
  Code& resolve(std::string_view verb, std::string_view name, std::span<const rt::Value> operands);
  rt::Value callOrThrow(Code& code, std::span<const rt::Value> arguments);
  void addHeat(Code& code, std::int64_t work);

  ir::Linker& linker_;
  Tier* tier_ = nullptr;
  Observer* observer_ = nullptr;
  std::int64_t threshold_ = INT64_MAX;
  std::unordered_map<const ir::Function*, Code> code_;
  std::map<std::tuple<rt::SpecialMethod, std::uint32_t, rt::Tag, std::uint32_t>, Code*> specialMethods_;
  std::vector<rt::Value> globals_;
  std::list<Generator*> closable_;  // Those that may need closing, oldest first.
  std::list<rt::Ref<Generator>> dropped_;

  // Frames lie end to end in address space that is reserved once and touched as needed.
  rt::Value* stack_;
  rt::Value* top_;
  const Activation* innermost_ = nullptr;
  int userDepth_ = 0;
  int depth_ = 0;
};

// Adds the operators that ask the running machine, to the registry. Later calls do nothing.
void addMachineOps();

}  // namespace taper::interpreter
