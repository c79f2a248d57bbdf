#include "runtime/cpu/recurrence.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/dense/product.h"
#include "runtime/cpu/matmul.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using dense::Int;

// Weights this small stay in each thread's own cache, so the threads can take sequences and never wait for each other.
constexpr Int kCachedWeights = Int{256} * 1024;

struct Step {
  Int firstRow;
  Int count;
};

std::vector<Step> stepsOf(const Sequences& sequences) {
  const Int batch = sequences.hidden.layout.sizes[0];
  const Int rows = sequences.given.layout.sizes[0];
  const Ref<Tensor> counts = sequences.counts ? contiguousAs(*sequences.counts, DType::Int64) : Ref<Tensor>();
  const Int length = counts ? counts->layout.count() : rows / batch;
  std::vector<Step> steps;
  Int row = 0;
  for (Int index = 0; index < length; ++index) {
    const Int count = counts ? counts->elements<Int>()[index] : batch;
    if (count < 0 || count > (steps.empty() ? batch : steps.back().count))
      raise(ErrorKind::RuntimeError, "batch_sizes must not grow, nor exceed the state's {} sequences", batch);
    steps.push_back({std::exchange(row, row + count), count});
  }
  if (row != rows) raise(ErrorKind::RuntimeError, "the steps have {} rows, but the input has {}", row, rows);
  if (sequences.isReversed) std::ranges::reverse(steps);
  return steps;
}

void requireSizes(const Tensor& tensor, const Dims& sizes, std::string_view role) {
  if (tensor.dtype() != DType::Float32 || tensor.layout.sizes != sizes || tensor.layout.count() == 0) {
    raise(ErrorKind::RuntimeError, "a recurrent layer's {} must be float32{} with elements, but it is {}{}", role,
          toString(sizes), nameOf(tensor.dtype()), toString(tensor.layout.sizes));
  }
}

}  // namespace

Ref<Tensor> recur(const RecurrentCell& cell, const Sequences& sequences, const Tensor& weights, Tensor* bias) {
  if (sequences.given.rank() != 2 || sequences.hidden.rank() != 2)
    raise(ErrorKind::RuntimeError, "a recurrent layer's input and state must be matrices");
  const Int rows = sequences.given.layout.sizes[0];
  const Int batch = sequences.hidden.layout.sizes[0];
  const Int width = sequences.hidden.layout.sizes[1];
  const Int columns = checkedCount({cell.gates, width});
  requireSizes(sequences.hidden, {batch, width}, "hidden state");
  requireSizes(sequences.memory, {batch, width}, "cell state");
  requireSizes(sequences.given, {rows, columns}, "gates");
  if (bias) requireSizes(*bias, {columns}, "bias");
  requirePacked(weights, checkedCount({width, dense::wholeVectors(columns)}));
  Ref<Tensor> out = Tensor::result(Layout::contiguous(DType::Float32, {rows + 2 * batch, width}));
  if (out->isAbstract()) return out;

  const Ref<Tensor> hidden = out->view({batch, width}, {width, 1}, rows * width);
  const Ref<Tensor> memory = out->view({batch, width}, {width, 1}, (rows + batch) * width);
  copyElements(Ref<Tensor>(sequences.hidden), *hidden);
  copyElements(Ref<Tensor>(sequences.memory), *memory);
  const std::vector<Step> steps = stepsOf(sequences);
  const Ref<Tensor> given = contiguousAs(sequences.given, DType::Float32);
  const Ref<Tensor> shifts = bias ? contiguousAs(*bias, DType::Float32) : Ref<Tensor>();
  const Ref<Tensor> sums = Tensor::allocate(Layout::contiguous(DType::Float32, {batch, columns}));
  const dense::PackedMatrix matrix(weights.elements<float>(), width, columns);
  const dense::Epilogue epilogue{shifts ? shifts->elements<float>() : nullptr};
  const Int grain = width * columns > kCachedWeights
                        ? batch
                        : dense::piecesOf(dense::kProductGrain, std::ssize(steps) * width * columns);
  parallelFor(batch, grain, [&](Int begin, Int end) {
    auto* const states = hidden->elements<float>();
    auto* const recalled = sums->elements<float>();
    for (const Step& step : steps) {
      const Int stop = std::min(end, step.count);
      if (stop <= begin) continue;
      dense::multiply({states + begin * width, stop - begin, width, width}, matrix,
                      {recalled + begin * columns, columns, epilogue});
      for (Int sequence = begin; sequence < stop; ++sequence) {
        const Int row = step.firstRow + sequence;
        cell.advance(given->elements<float>() + row * columns, recalled + sequence * columns, states + sequence * width,
                     memory->elements<float>() + sequence * width, width);
        std::copy_n(states + sequence * width, width, out->elements<float>() + row * width);
      }
    }
  });
  tensorWork += width * columns;
  return out;
}

}  // namespace taper::rt
