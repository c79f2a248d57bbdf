// The operator registry. An operator's one entry holds its signature, effects and kernel; the checker, the
// interpreter, the specialiser and the fuser all read that entry.
//
// A signature is written as a Python stub: "list.get(items: list[T], index: int) -> T". Operands are positional,
// have no defaults, and the last may be `*rest`. Types are the tag names, unions of them, `Never`, and:
//   list[X], set[X], dict[K, V], tuple[X, ...], tuple[X, Y]   containers; one in the result is new
//   T, K, V   bound by the first container that names them. A later operand that names one is stored there
//   object    any value, which the operator only inspects
//   Any       any value, which the operator may keep; as a result, a value of unknown type
// An operand declared `int` may be a bool.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>

#include "runtime/tensor/tensor.h"

namespace taper::ir {

struct OpDef;

// Operands are borrowed and `result` arrives Unbound. False means that an exception is pending.
using Kernel = bool (*)(const OpDef& op, std::span<const rt::Value> operands, rt::Value& result) noexcept;

enum Effect : std::uint8_t {
  kPure = 0,
  kRaises = 1 << 0,       // May raise, for a reason other than lack of memory.
  kReads = 1 << 1,        // Reads state of an operand that can change: items, slots, a cell, a tensor's elements.
  kWrites = 1 << 2,       // Changes its first operand.
  kAllocates = 1 << 3,    // Its result is a new object whose identity matters.
  kViews = 1 << 4,        // Its result shares elements with its first operand.
  kRandom = 1 << 5,       // Advances a random stream.
  kWorld = 1 << 6,        // Reads or changes something outside its operands: files, clocks, settings.
  kCallsScript = 1 << 7,  // May run a special method of an instance among its operands or their items.
};
using Effects = std::uint8_t;

// Those of most tensor operators.
inline constexpr Effects kComputes = kRaises | kReads | kAllocates;

// What the fuser knows of a tensor operator; see ir/tensor_rule.h.
struct TensorRule;

// What an operator leaves on the tape; see ir/derivative.h.
struct Derivative;

// Operators that shape the graph. They have no kernel: each tier implements them itself. docs/ir.md describes them.
// clang-format off
enum class Form : std::uint8_t {
  Primitive, Constant, Block, If, Loop, Try, Group, Once, Replay, Call, Dynamic, Yield, Resume, GlobalGet, GlobalSet, IsA,
  Cast, Refine, Guard,
  // The terminators.
  Exit, Continue, Return, Raise, Unreachable,
};
// clang-format on

// What an operator does with tensors on the GPU; see ir/placement.h. A kernel there may be only for some dtypes.
enum class Placement : std::uint8_t { Own, ThroughHost, RealOnGpu, InexactOnGpu, AnyOnGpu };

struct OpDef {
  std::string_view signature;
  Effects effects = kPure;
  Kernel kernel = nullptr;
  const TensorRule* tensorRule = nullptr;
  Form form = Form::Primitive;
  bool computesTensors = false;  // From its operands' elements. The registry works this out, and the next.
  Placement placement = Placement::Own;
  double (*real)(double) = nullptr;  // All that it does, wherever this gives a finite number.
  const Derivative* derivative = nullptr;

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
  bool has(Effects any) const { return (effects & any) != 0; }
  bool run(std::span<const rt::Value> operands, rt::Value& result) const noexcept {
    return derivative && rt::isRecording() ? runRecorded(operands, result) : runUnrecorded(operands, result);
  }
  bool runRecorded(std::span<const rt::Value> operands, rt::Value& result) const noexcept;
  bool runUnrecorded(std::span<const rt::Value> operands, rt::Value& result) const noexcept {
    const bool isPlaced = placement != Placement::Own && rt::isGpuInUse.load(std::memory_order_relaxed);
    if (!(isPlaced ? runPlaced(operands, result) : kernel(*this, operands, result))) return false;
    if (computesTensors) rt::inheritTracking(operands, result);
    return true;
  }
  bool runPlaced(std::span<const rt::Value> operands, rt::Value& result) const noexcept;
};

class Registry {
 public:
  void add(const OpDef& op);
  const OpDef* find(std::string_view name) const;
  const std::deque<OpDef>& all() const { return ops_; }

 private:
  std::deque<OpDef> ops_;
  std::unordered_map<std::string_view, const OpDef*> byName_;
};

// Starts with the operators of ir/ops. The standard library adds its native bindings before any program loads.
Registry& registry();

// For operators that the compiler itself emits. Throws std::logic_error for an unknown name.
const OpDef& op(std::string_view name);
const OpDef& op(Form form);

}  // namespace taper::ir
