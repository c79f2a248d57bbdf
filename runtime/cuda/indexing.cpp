#include "runtime/cuda/indexing.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cuda/elementwise.h"
#include "runtime/cuda/programs.h"
#include "runtime/error.h"

namespace taper::rt::cuda {
namespace {

int codeOf(ErrorKind kind) { return static_cast<int>(kind) + 1; }

// The values' dimensions are the table's before the indexed ones, then the offsets', then the table's after.
PickArguments pickArguments(const Tensor& table, const Indices& indices, const Tensor& offsets, const Tensor& values) {
  Dims inTable = Dims::filled(values.rank(), 0);
  Dims inOffsets = inTable;
  for (std::int64_t dimension = 0; dimension < values.rank(); ++dimension) {
    const std::int64_t picked = dimension - indices.first;
    if (picked >= 0 && picked < offsets.rank()) {
      inOffsets[dimension] = offsets.layout.strides[picked];
    } else {
      inTable[dimension] =
          table.layout.strides[picked < 0 ? dimension : dimension - offsets.rank() + std::ssize(indices.tensors)];
    }
  }
  return {walkOver<3>(values.layout.sizes, {values.layout.strides, inTable, inOffsets}), values.address(),
          table.address(), offsets.addressAs<Long>()};
}

Program& mover(DType dtype) { return Program::of("pick.cu", alias("Element", sameSizeAs(dtype))); }

}  // namespace

Ref<Tensor> resolve(const Layout& table, const Indices& indices, const Dims& sizes) {
  Ref<Tensor> offsets = scratch(DType::Int64, sizes);
  const ErrorKind failure = indices.bounds == Bounds::NaturalRuntime ? ErrorKind::RuntimeError : ErrorKind::IndexError;
  if (offsets->layout.count() == 0) return offsets;
  if (indices.tensors.empty()) copy(Value::ofInt(0), *offsets);
  checkingIndices([&](Fault* fault) {
    for (Long position = 0; position < std::ssize(indices.tensors); ++position) {
      const Ref<Tensor> index = movedTo(indices.tensors[position].as<Tensor>(), Device::Cuda);
      const Long dimension = indices.first + position;
      const Long size = table.sizes[dimension];
      // A bad index is taken for 0 until it is reported, and there would be no such place.
      if (size == 0) raise(failure, "index is out of bounds for dimension {} with size 0", dimension);
      const ResolveArguments arguments{
          walkOver<2>(sizes, {offsets->layout.strides, broadcastStrides(index->layout, sizes)}),
          offsets->addressAs<Long>(),
          index->address(),
          static_cast<int>(index->dtype()),
          codeOf(failure),
          position > 0,
          indices.bounds == Bounds::Wrapping ? -size : 0,
          dimension,
          size,
          table.strides[dimension],
          fault};
      Program::of("places.cu", "").launch("resolve", gridFor(arguments.walk.count), arguments);
    }
  });
  return offsets;
}

void take(const Tensor& table, const Indices& indices, const Tensor& offsets, const Tensor& output) {
  mover(table.dtype()).launch("take", gridFor(output.layout.count()), pickArguments(table, indices, offsets, output));
}

void put(const Tensor& table, const Indices& indices, const Tensor& offsets, const Tensor& values, Combine combine) {
  constexpr auto kNames = std::to_array<std::string_view>({"replace", "add", "multiply", "maximum", "minimum"});
  const DType dtype = table.dtype();
  Program& program = combine == Combine::Replace
                         ? mover(dtype)
                         : Program::of("scatter.cu", alias("Element", dtype) + alias("Compute", computeType(dtype)) +
                                                         "#include \"runtime/cuda/kernels/pick.cu\"\n");
  program.launch(kNames[static_cast<std::size_t>(combine)], gridFor(values.layout.count()),
                 pickArguments(table, indices, offsets, values));
}

Ref<Tensor> nonzero(Tensor& mask) {
  const Ref<Tensor> truths = contiguousAs(mask, DType::Bool);
  const Long count = mask.layout.count();
  const Ref<Tensor> totals = scratch(DType::Int64, {count});
  copy(truths->view({count}, {1}), *totals);
  if (count > 0)
    scan({DType::Int64, "inline int64 formula(int64 a, int64 b, int64) { return a + b; }\n"}, Value::ofInt(0), *totals,
         0);
  Ref<Tensor> rows =
      scratch(DType::Int64, {count == 0 ? 0 : item(*totals->view({}, {}, count - 1)).asInt(), mask.rank()});
  if (rows->layout.count() == 0) return rows;
  if (mask.rank() > kMostAxes) raise(ErrorKind::RuntimeError, "a CUDA kernel takes at most {} dimensions", kMostAxes);
  NonzeroArguments arguments{
      {count, static_cast<int>(mask.rank())}, totals->addressAs<Long>(), rows->addressAs<Long>()};
  std::ranges::reverse_copy(mask.layout.sizes, arguments.walk.sizes);
  Program::of("places.cu", "").launch("listNonzero", gridFor(count), arguments);
  return rows;
}

void poolRows(Tensor& table, const Bags& bags, Pooling pooling, const Tensor& output) {
  const Ref<Tensor> rows = contiguousAs(table, table.dtype());
  const Ref<Tensor> indices = contiguousAs(bags.indices, DType::Int64);
  const Ref<Tensor> offsets = contiguousAs(bags.offsets, DType::Int64);
  const Ref<Tensor> weights = bags.weights ? contiguousAs(*bags.weights, output.dtype()) : Ref<Tensor>();
  checkingIndices([&](Fault* fault) {
    const BagArguments arguments{rows->address(),
                                 static_cast<int>(table.dtype()),
                                 indices->addressAs<Long>(),
                                 offsets->addressAs<Long>(),
                                 weights ? weights->address() : nullptr,
                                 output.address(),
                                 table.layout.sizes[0],
                                 table.layout.sizes[1],
                                 indices->layout.count(),
                                 offsets->layout.count(),
                                 output.layout.sizes[0],
                                 bags.padding,
                                 pooling == Pooling::Mean,
                                 pooling == Pooling::Maximum,
                                 codeOf(ErrorKind::RuntimeError),
                                 fault};
    Program::of("bags.cu", alias("Sum", output.dtype())).launch("poolRows", gridFor(output.layout.count()), arguments);
  });
}

}  // namespace taper::rt::cuda
