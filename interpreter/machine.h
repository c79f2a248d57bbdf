// The virtual machine. It is the truth about what a program does: every faster tier gives its results, and may hand
// any instruction back to it. One machine is one program instance, and runs on one thread at a time.
#pragma once

#include <map>
#include <optional>

#include "interpreter/bytecode.h"
#include "runtime/host.h"

namespace taper::interpreter {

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

  // False means that an exception is pending. The machine must be the thread's host.
  bool call(Code& code, std::span<const rt::Value> arguments, rt::Value* results) noexcept;
  rt::Value callSpecial(rt::SpecialMethod method, std::span<const rt::Value> arguments) override;

  // The pending exception, as an object.
  rt::Value takeException();

  Code& codeOf(ir::Function& function);
  Code& calleeOf(Code& caller, const Instruction& call, std::span<const rt::DispatchKey> keys);
  rt::Value& global(std::int64_t slot) { return slot < std::ssize(globals_) ? globals_[slot] : addGlobals(slot); }

 private:
  class Activation;
  struct Generator;

  rt::Value& addGlobals(std::int64_t slot);
  void addHeat(Code& code, std::int64_t work);
  rt::Value resume(Generator& generator);

  ir::Linker& linker_;
  Tier* tier_ = nullptr;
  std::int64_t threshold_ = INT64_MAX;
  std::unordered_map<const ir::Function*, Code> code_;
  std::map<std::tuple<rt::SpecialMethod, std::uint32_t, rt::Tag, std::uint32_t>, Code*> specialMethods_;
  std::vector<rt::Value> globals_;

  // Frames lie end to end in address space that is reserved once and touched as needed.
  rt::Value* stack_;
  rt::Value* top_;
  int userDepth_ = 0;
  int depth_ = 0;
};

}  // namespace taper::interpreter
