#include "runtime/cpu/blocks.h"

#include <cstring>

#include "runtime/cpu/dense/product.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/elementwise.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kBlock = 512;
constexpr std::int64_t kGrain = 32768;
constexpr std::int64_t kShortRow = 8;
constexpr std::int64_t kBand = 256;
constexpr std::int64_t kCallWork = 200;
constexpr std::size_t kMostOperands = kMostBlockInputs + 1;

struct alignas(64) Block {
  std::array<std::byte, kBlock * sizeOf(DType::Complex128)> bytes;
};

// Elements `stride` apart.
struct Run {
  std::byte* data;
  DType dtype;
  std::int64_t stride = 1;
};

void convertRun(Run from, Run to, std::int64_t count) {
  withElementType(from.dtype, [&]<typename From>(From) {
    withElementType(to.dtype, [&]<typename To>(To) {
      const auto* source = reinterpret_cast<const From*>(from.data);
      auto* target = reinterpret_cast<To*>(to.data);
      if (from.stride == 0 && to.stride == 1) {
        std::fill_n(target, count, convert<To>(*source));
      } else {
        for (std::int64_t index = 0; index < count; ++index)
          target[index * to.stride] = convert<To>(source[index * from.stride]);
      }
    });
  });
}

// The elements as a dense array of `dtype`: in place if they are one already, or else in `block`.
Run densely(Run run, DType dtype, Block& block, std::int64_t count) {
  if (run.dtype == dtype && run.stride == 1) return run;
  convertRun(run, {block.bytes.data(), dtype}, count);
  return {block.bytes.data(), dtype};
}

// Visits several operands of the same sizes together, in the memory order of the first.
class Walk {
 public:
  using Runs = std::array<Run, kMostOperands>;

  explicit Walk(const Dims& sizes) : sizes_(sizes) {}

  void add(const std::byte* data, DType dtype, const Dims& strides) {
    starts_[operands_] = {const_cast<std::byte*>(data), dtype};
    strides_[operands_++] = &strides;
  }

  // Merges the dimensions that every operand crosses evenly. Returns the number of elements.
  std::int64_t plan() {
    std::int64_t count = 1;
    for (const std::int64_t dimension : memoryOrder(sizes_, {strides_[0], 1})) {
      count *= sizes_[dimension];
      if (sizes_[dimension] == 1) continue;
      Axis axis{sizes_[dimension], {}};
      bool merges = rank_ > 0;
      for (std::size_t operand = 0; operand < operands_; ++operand) {
        axis.strides[operand] = (*strides_[operand])[dimension];
        merges = merges && axes_[rank_ - 1].strides[operand] == axis.strides[operand] * axis.size;
      }
      if (merges) axis.size *= axes_[--rank_].size;
      axes_[rank_++] = axis;
    }
    if (rank_ == 0) axes_[rank_++] = {1, {}};
    // Long strided rows cost less than short dense ones.
    if (rank_ > 1 && axes_[rank_ - 1].size < std::min(kShortRow, axes_[rank_ - 2].size))
      std::swap(axes_[rank_ - 1], axes_[rank_ - 2]);
    tensorWork += kCallWork + count / 2;
    return count;
  }

  // Calls `visit(runs, count)` on blocks that cover the elements from `begin` to `end`.
  template <typename Visit>
  void run(std::int64_t begin, std::int64_t end, Visit&& visit) const {
    const Axis& row = axes_[rank_ - 1];
    while (begin < end) {
      Runs runs = starts_;
      std::int64_t rest = begin;
      for (std::size_t axis = rank_; axis-- > 0 && rest != 0; rest /= axes_[axis].size)
        advance(runs, axes_[axis], rest % axes_[axis].size);
      for (std::size_t operand = 0; operand < operands_; ++operand) runs[operand].stride = row.strides[operand];
      const std::int64_t rowEnd = std::min(end, begin - begin % row.size + row.size);
      for (; begin < rowEnd; begin = std::min(begin + kBlock, rowEnd)) {
        visit(runs, std::min(kBlock, rowEnd - begin));
        advance(runs, row, kBlock);
      }
    }
  }

  // Copies the second of two operands of four bytes to the first by squares, if they are dense along different axes.
  bool transposes(std::int64_t count) {
    const auto across =
        std::find_if(axes_.begin(), axes_.begin() + rank_ - 1, [](const Axis& axis) { return axis.strides[1] == 1; });
    const Axis row = axes_[rank_ - 1];
    if (across == axes_.begin() + rank_ - 1 || row.strides[0] != 1 || row.strides[1] <= 1) return false;
    const Axis column = *across;
    std::copy(across + 1, axes_.begin() + rank_, across);
    const std::int64_t bands = dense::piecesOf(row.size, kBand);
    const std::int64_t square = row.size * column.size;
    parallelFor(count / square * bands, dense::piecesOf(kGrain * bands, square),
                [&](std::int64_t begin, std::int64_t end) {
                  for (std::int64_t task = begin; task < end; ++task) {
                    Runs runs = starts_;
                    std::int64_t rest = task / bands;
                    for (std::size_t axis = rank_ - 2; axis-- > 0; rest /= axes_[axis].size)
                      advance(runs, axes_[axis], rest % axes_[axis].size);
                    const std::int64_t first = task % bands * kBand;
                    advance(runs, row, first);
                    dense::kernels().transpose(reinterpret_cast<float*>(runs[1].data), row.strides[1],
                                               std::min(kBand, row.size - first), column.size,
                                               reinterpret_cast<float*>(runs[0].data), column.strides[0]);
                  }
                });
    return true;
  }

 private:
  struct Axis {
    std::int64_t size;
    std::array<std::int64_t, kMostOperands> strides;
  };

  void advance(Runs& runs, const Axis& axis, std::int64_t steps) const {
    for (std::size_t operand = 0; operand < operands_; ++operand) {
      runs[operand].data += steps * axis.strides[operand] * sizeOf(runs[operand].dtype);
    }
  }

  const Dims& sizes_;
  Runs starts_{};
  std::array<const Dims*, kMostOperands> strides_{};
  std::size_t operands_ = 0;
  std::array<Axis, 64> axes_;  // Each has a size of two or more, so there cannot be more.
  std::size_t rank_ = 0;
};

// Planning a walk would take longer than a small copy does.
bool copiesBytes(const Tensor& source, const Tensor& output) {
  const Layout& layout = output.layout;
  if (source.dtype() != layout.dtype || !(source.layout.sizes == layout.sizes) || layout.count() > kGrain ||
      layout.count() == 0 || !layout.isContiguous() || !source.layout.isContiguous() || output.isAbstract() ||
      AbstractScope::isActive())
    return false;
  std::memcpy(output.data(), source.data(), layout.bytes());
  tensorWork += kCallWork;
  return true;
}

}  // namespace

void mapBlocks(const MapKernel& kernel, std::span<const BlockInput> inputs, std::span<const Dims> strides,
               const Tensor& output) {
  Walk walk(output.layout.sizes);
  walk.add(output.data(), output.dtype(), output.layout.strides);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    walk.add(inputs[index].data, inputs[index].dtype, strides[index]);
  parallelFor(walk.plan(), kGrain, [&](std::int64_t begin, std::int64_t end) {
    std::array<Block, kMostOperands> blocks;
    Block& spare = blocks.back();
    walk.run(begin, end, [&](const Walk::Runs& runs, std::int64_t count) {
      std::array<const void*, kMostBlockInputs> sources{};
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        Run run = runs[index + 1];
        const DType rounded = inputs[index].roundedTo;
        if (rounded != run.dtype && rounded != kernel.compute) run = densely(run, rounded, spare, count);
        sources[index] = densely(run, kernel.compute, blocks[index], count).data;
      }
      const bool direct = runs[0].dtype == kernel.result && runs[0].stride == 1;
      kernel.function(sources.data(), direct ? runs[0].data : spare.bytes.data(), count);
      if (!direct) convertRun({spare.bytes.data(), kernel.result}, runs[0], count);
    });
  });
}

void copyElements(const Value& source, const Tensor& output) {
  const Dims& sizes = output.layout.sizes;
  const bool isTensor = source.is(Tag::Tensor);
  const bool usesGpu = output.isOnGpu() || (isTensor && source.as<Tensor>().isOnGpu());
  if (isTensor && !usesGpu && copiesBytes(source.as<Tensor>(), output)) return;
  const Dims strides = isTensor ? broadcastStrides(source.as<Tensor>().layout, sizes) : Dims::filled(sizes.size(), 0);
  if (output.isAbstract() || AbstractScope::isActive()) return;
  if (usesGpu) return cuda::copy(source, output);
  const std::uint64_t number = source.bits();
  Walk walk(sizes);
  walk.add(output.data(), output.dtype(), output.layout.strides);
  if (isTensor) {
    walk.add(source.as<Tensor>().data(), source.as<Tensor>().dtype(), strides);
  } else {
    walk.add(reinterpret_cast<const std::byte*>(&number), exactType(source.tag()), strides);
  }
  const std::int64_t total = walk.plan();
  const bool movesWords =
      isTensor && source.as<Tensor>().dtype() == output.dtype() && sizeOf(output.dtype()) == sizeof(float);
  if (movesWords && total > 0 && walk.transposes(total)) return;
  parallelFor(total, kGrain, [&](std::int64_t begin, std::int64_t end) {
    walk.run(begin, end, [](const Walk::Runs& runs, std::int64_t count) {
      if (runs[0].dtype == runs[1].dtype && runs[0].stride == 1 && runs[1].stride == 1) {
        std::memcpy(runs[0].data, runs[1].data, count * sizeOf(runs[0].dtype));
      } else {
        convertRun(runs[1], runs[0], count);
      }
    });
  });
}

Ref<Tensor> contiguousAs(Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype && tensor.layout.isContiguous() && tensor.layout.device == DeviceScope::current())
    return Ref<Tensor>(tensor);
  Ref<Tensor> copy = Tensor::result(Layout::contiguous(dtype, tensor.layout.sizes));
  copyElements(Value::ofObject(tensor), *copy);
  return copy;
}

Ref<Tensor> movedTo(const Tensor& tensor, Device device) {
  Ref<Tensor> view = Tensor::on(tensor.storage, tensor.layout, tensor.offset);
  if (tensor.layout.device == device) return view;
  Layout layout = tensor.layout;
  if (!layout.isDense()) layout.strides = Layout::contiguous(layout.dtype, layout.sizes).strides;
  if (AbstractScope::isActive()) return Tensor::abstract(layout.on(device));
  Ref<Tensor> copy = Tensor::allocate(layout.on(device));
  copyElements(view, *copy);
  return copy;
}

void foldBlocks(const FoldKernel& kernel, const Tensor& input, const Tensor& accumulators) {
  const Layout& layout = input.layout;
  if (layout.count() == 0) return;
  const Dims strides = broadcastStrides(accumulators.layout, layout.sizes);
  // Threads share out the longest dimension that is kept, so no two touch one accumulator.
  const Dims& kept = accumulators.layout.sizes;
  const std::int64_t shared = std::ranges::max_element(kept) - kept.begin();
  const std::int64_t slices = kept.empty() ? 1 : kept[shared];
  parallelFor(slices, kGrain * slices / layout.count() + 1, [&](std::int64_t begin, std::int64_t end) {
    Dims sizes = layout.sizes;
    if (slices > 1) sizes[shared] = end - begin;
    const auto start = [&](const Tensor& tensor) {
      return tensor.data() + (slices > 1 ? begin * tensor.layout.strides[shared] * sizeOf(tensor.dtype()) : 0);
    };
    Walk walk(sizes);
    walk.add(start(input), input.dtype(), layout.strides);
    walk.add(start(accumulators), accumulators.dtype(), strides);
    Block block;
    walk.run(0, walk.plan(), [&](const Walk::Runs& runs, std::int64_t count) {
      kernel.function(densely(runs[0], runs[1].dtype, block, count).data, runs[1].data, runs[1].stride, count);
    });
  });
}

}  // namespace taper::rt
