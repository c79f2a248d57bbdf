// The cells of recurrent layers. They are here because they use the formulas of the pointwise operators.
#include "ir/bind.h"
#include "ir/elementary.h"
#include "ir/ops/groups.h"
#include "runtime/cpu/isa.h"
#include "runtime/cpu/matmul.h"
#include "runtime/cpu/recurrence.h"

namespace taper::ir {
namespace {

using rt::Tensor;
using rt::Value;
using Float = lanes::Lane<float>;

enum class Mode : std::uint8_t { Lstm, Gru, Tanh, Relu };

template <Mode Kind>
struct Cell {
  [[gnu::always_inline]] static void loop(const float* __restrict given, const float* __restrict recalled,
                                          float* __restrict hidden, float* __restrict memory, Int width) {
    for (Int at = 0; at < width; ++at) {
      const auto gate = [&](Int index) { return Float{given[index * width + at] + recalled[index * width + at]}; };
      if constexpr (Kind == Mode::Lstm) {
        const Float kept = sigmoid(gate(1)) * Float{memory[at]} + sigmoid(gate(0)) * tanh(gate(2));
        memory[at] = kept.value;
        hidden[at] = (sigmoid(gate(3)) * tanh(kept)).value;
      } else if constexpr (Kind == Mode::Gru) {
        const Float candidate = tanh(Float{given[2 * width + at]} + sigmoid(gate(0)) * Float{recalled[2 * width + at]});
        hidden[at] = ((Float{hidden[at]} - candidate) * sigmoid(gate(1)) + candidate).value;
      } else {
        hidden[at] = (Kind == Mode::Tanh ? tanh(gate(0)) : select(gate(0) < 0, 0, gate(0))).value;
      }
    }
  }

  [[gnu::flatten]] static void narrow(const float* given, const float* recalled, float* hidden, float* memory,
                                      Int width) {
    loop(given, recalled, hidden, memory, width);
  }

  TAPER_WIDE_VECTORS [[gnu::flatten]] static void wide(const float* given, const float* recalled, float* hidden,
                                                       float* memory, Int width) {
    loop(given, recalled, hidden, memory, width);
  }

  static rt::RecurrentCell withGates(Int gates) { return {gates, rt::hasWideVectors() ? wide : narrow}; }
};

rt::RecurrentCell cellOf(Mode mode) {
  switch (mode) {
    case Mode::Lstm: return Cell<Mode::Lstm>::withGates(4);
    case Mode::Gru: return Cell<Mode::Gru>::withGates(3);
    case Mode::Tanh: return Cell<Mode::Tanh>::withGates(1);
    default: return Cell<Mode::Relu>::withGates(1);
  }
}

}  // namespace

void addRecurrenceOps(Registry& ops) {
  // Unlike `tensor.pack`, it takes any numbers, since nothing has been folded into them.
  define(ops, "tensor.pack_recurrent(matrix: Tensor) -> Tensor", kComputes,
         [](Tensor& matrix) { return rt::packMatrix(matrix); });
  define(ops,
         "tensor.recur(mode: int, given: Tensor, counts: Tensor | None, packed: Tensor, bias: Tensor | None, "
         "hidden: Tensor, cell: Tensor, reversed: bool) -> Tensor",
         kComputes,
         [](Int mode, Tensor& given, const Value& counts, Tensor& packed, const Value& bias, Tensor& hidden,
            Tensor& cell, bool isReversed) {
           return rt::recur(cellOf(choice(mode, Mode::Relu)), {given, tensorOrNull(counts), hidden, cell, isReversed},
                            packed, tensorOrNull(bias));
         });
}

}  // namespace taper::ir
