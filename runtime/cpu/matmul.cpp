#include "runtime/cpu/matmul.h"

#include <complex>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/dense/product.h"
#include "runtime/cpu/libraries.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/products.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using dense::Int;

// A library pays for loading it only where each size is at least this.
constexpr Int kLargeFloatSide = 512;
constexpr Int kLargeDoubleSide = 32;

struct Shape {
  explicit Shape(const Layout& layout)
      : rows(layout.sizes[layout.rank() - 2]),
        columns(layout.sizes[layout.rank() - 1]),
        rowStride(layout.strides[layout.rank() - 2]),
        columnStride(layout.strides[layout.rank() - 1]) {}

  bool isRowMajor() const { return columnStride == 1 && rowStride >= columns; }
  bool isColumnMajor() const { return rowStride == 1 && columnStride >= rows; }
  char transposition() const { return isRowMajor() ? 'N' : 'T'; }
  Int leadingStride() const { return isRowMajor() ? rowStride : columnStride; }

  Int rows;
  Int columns;
  Int rowStride;
  Int columnStride;
};

Layout batchOf(const Layout& layout) {
  const auto count = static_cast<std::size_t>(layout.rank() - 2);
  return {layout.dtype, Dims({layout.sizes.begin(), count}), Dims({layout.strides.begin(), count})};
}

bool multiplyByLibrary(const float* left, const Shape& a, const float* right, const Shape& b, float* out) {
  // Row-major, and the same in oneDNN 2 and 3.
  using Sgemm = int (*)(char, char, Int, Int, Int, float, const float*, Int, const float*, Int, float, float*, Int);
  if (std::min({a.rows, a.columns, b.columns}) < kLargeFloatSide) return false;
  static const auto kSgemm = reinterpret_cast<Sgemm>(findFunction(Library::OneDnn, "dnnl_sgemm"));
  return kSgemm && kSgemm(a.transposition(), b.transposition(), a.rows, b.columns, a.columns, 1, left,
                          a.leadingStride(), right, b.leadingStride(), 0, out, b.columns) == 0;
}

// BLAS is column-major, so it computes the transpose.
template <typename T>
bool multiplyByLibrary(const T* left, const Shape& a, const T* right, const Shape& b, T* out) {
  if (std::is_integral_v<T> || std::min({a.rows, a.columns, b.columns}) < kLargeDoubleSide ||
      std::max({a.rows, a.leadingStride(), b.columns, b.leadingStride()}) > INT32_MAX)
    return false;
  static void* const kGemm = findFunction(Library::Lapack, std::is_same_v<T, double> ? "dgemm_" : "zgemm_");
  if (!kGemm) return false;
  callFortran(kGemm, b.transposition(), a.transposition(), b.columns, a.rows, a.columns, T(1), right, b.leadingStride(),
              left, a.leadingStride(), T(0), out, b.columns);
  return true;
}

void multiply(const float* left, const Shape& a, const float* right, const Shape& b, float* out) {
  dense::multiply({left, a.rows, a.columns, a.rowStride}, {right, b.rows, b.columns, b.rowStride, b.columnStride},
                  {out, b.columns});
}

template <typename T>
void multiply(const T* left, const Shape& a, const T* right, const Shape& b, T* out) {
  parallelFor(a.rows, 65536 / (a.columns * b.columns) + 1, [&](Int begin, Int end) {
    for (Int row = begin; row < end; ++row) {
      T* sums = out + row * b.columns;
      std::fill_n(sums, b.columns, T());
      for (Int inner = 0; inner < a.columns; ++inner) {
        const T factor = left[row * a.rowStride + inner];
        const T* others = right + inner * b.rowStride;
        for (Int column = 0; column < b.columns; ++column) sums[column] += factor * others[column * b.columnStride];
      }
    }
  });
}

template <typename T>
void multiplyBatches(const Tensor& left, const Tensor& right, const Tensor& out) {
  const Layout batch = batchOf(out.layout);
  const Dims leftStrides = broadcastStrides(batchOf(left.layout), batch.sizes);
  const Dims rightStrides = broadcastStrides(batchOf(right.layout), batch.sizes);
  Shape a(left.layout);
  const Shape b(right.layout);
  // Matrices that follow each other and have the same right side are one taller matrix.
  Int count = batch.count();
  Int outer = batch.rank();
  for (; outer > 0; --outer) {
    const Int size = batch.sizes[outer - 1];
    if (size > 1 && a.rows == 1 && rightStrides[outer - 1] == 0 && leftStrides[outer - 1] >= a.columns)
      a.rowStride = leftStrides[outer - 1];
    if (size > 1 && (rightStrides[outer - 1] != 0 || leftStrides[outer - 1] != a.rows * a.rowStride)) break;
    a.rows *= size;
    count /= size;
  }
  const Int work = (a.rows + 8) * a.columns * b.columns;
  // A few large products each use all the threads.
  const bool sharesBatch = count >= Int{4} * threadCount() || work < 2 * dense::kProductGrain;
  parallelFor(count, sharesBatch ? dense::kProductGrain / work + 1 : count, [&](Int begin, Int end) {
    for (Int index = begin; index < end; ++index) {
      const T* first = left.elements<T>();
      const T* second = right.elements<T>();
      for (Int rest = index, dimension = outer; dimension-- > 0; rest /= batch.sizes[dimension]) {
        first += rest % batch.sizes[dimension] * leftStrides[dimension];
        second += rest % batch.sizes[dimension] * rightStrides[dimension];
      }
      T* product = out.elements<T>() + index * a.rows * b.columns;
      if (!multiplyByLibrary(first, a, second, b, product)) multiply(first, a, second, b, product);
    }
  });
}

// The distance between rows, if all the dimensions but the last are one run of dense rows.
std::optional<Int> rowStride(const Layout& layout) {
  const Int last = layout.rank() - 1;
  if (layout.sizes[last] > 1 && layout.strides[last] != 1) return std::nullopt;
  Int stride = 0;
  for (Int dimension = last, rows = 1; dimension-- > 0; rows *= layout.sizes[dimension]) {
    if (rows == 1) stride = layout.strides[dimension];
    if (layout.sizes[dimension] > 1 && layout.strides[dimension] != rows * stride) return std::nullopt;
  }
  return stride;
}

Ref<Tensor> prepared(Tensor& tensor, bool mayBeColumnMajor) {
  const Shape shape(tensor.layout);
  const DType compute = computeType(tensor.dtype());
  if (tensor.dtype() == compute && (shape.isRowMajor() || (mayBeColumnMajor && shape.isColumnMajor())))
    return Ref<Tensor>(tensor);
  const Ref<Tensor> copy = contiguousAs(tensor, compute);
  return copy->view(tensor.layout.sizes, Layout::contiguous(compute, tensor.layout.sizes).strides);
}

}  // namespace

Ref<Tensor> matmul(Tensor& left, Tensor& right) {
  if (left.rank() < 2 || right.rank() < 2)
    raise(ErrorKind::RuntimeError, "both arguments to matmul need to be at least 1D");
  const Shape a(left.layout);
  const Shape b(right.layout);
  if (a.columns != b.rows) {
    raise(ErrorKind::RuntimeError, "mat1 and mat2 shapes cannot be multiplied ({}x{} and {}x{})", a.rows, a.columns,
          b.rows, b.columns);
  }
  const DType dtype = left.dtype();
  if (dtype != right.dtype() || dtype == DType::Bool) {
    raise(ErrorKind::RuntimeError, "cannot multiply matrices of {} and {}", nameOf(dtype), nameOf(right.dtype()));
  }
  Dims sizes = broadcast(batchOf(left.layout).sizes, batchOf(right.layout).sizes);
  sizes.append(a.rows);
  sizes.append(b.columns);
  if (left.isOnGpu()) {
    Ref<Tensor> out = Tensor::result(Layout::contiguous(dtype, sizes));
    if (!out->isAbstract()) cuda::multiply(left, right, *out);
    return out;
  }
  const Ref<Tensor> product = Tensor::result(Layout::contiguous(computeType(dtype), sizes));
  if (product->isAbstract() || product->layout.count() == 0 || a.columns == 0) {
    copyElements(Value::ofInt(0), *product);
  } else {
    // Unsigned, so that integer products wrap.
    const auto run = isComplex(dtype)          ? multiplyBatches<std::complex<double>>
                     : !isFloating(dtype)      ? multiplyBatches<std::uint64_t>
                     : dtype == DType::Float64 ? multiplyBatches<double>
                                               : multiplyBatches<float>;
    run(*prepared(left, false), *prepared(right, true), *product);
    tensorWork += right.layout.count() / 4;
  }
  return contiguousAs(*product, dtype);
}

Ref<Tensor> packMatrix(const Tensor& matrix) {
  if (matrix.rank() != 2 || matrix.dtype() != DType::Float32 || matrix.layout.count() == 0)
    raise(ErrorKind::RuntimeError, "only a float32 matrix with elements can be packed");
  const Shape shape(matrix.layout);
  Ref<Tensor> packed =
      Tensor::result(Layout::contiguous(DType::Float32, {dense::PackedMatrix::countFor(shape.rows, shape.columns)}));
  if (!packed->isAbstract())
    dense::PackedMatrix::pack(
        {matrix.elements<float>(), shape.rows, shape.columns, shape.rowStride, shape.columnStride},
        packed->elements<float>());
  return packed;
}

void requirePacked(const Tensor& packed, Int count) {
  if (packed.dtype() != DType::Float32 || !packed.layout.isContiguous() || packed.layout.count() != count)
    raise(ErrorKind::RuntimeError, "these weights were not packed for this use");
}

Ref<Tensor> multiplyPacked(Tensor& left, const Tensor& packed, Int columns, Finish finish) {
  if (left.rank() < 2 || left.dtype() != DType::Float32 || left.layout.count() == 0 || columns <= 0)
    raise(ErrorKind::RuntimeError, "a packed product needs float32 matrices with elements");
  Dims sizes = left.layout.sizes;
  const Int depth = std::exchange(sizes[left.rank() - 1], columns);
  Ref<Tensor> out = Tensor::result(Layout::contiguous(DType::Float32, sizes));
  requirePacked(packed, checkedCount({depth, dense::wholeVectors(columns)}));
  const dense::Epilogue epilogue = finish.prepare(out->layout, columns);
  if (out->isAbstract()) return out;
  const std::optional<Int> stride = rowStride(left.layout);
  const Ref<Tensor> rows = stride ? Ref<Tensor>(left) : contiguousAs(left, DType::Float32);
  dense::multiply({rows->elements<float>(), left.layout.count() / depth, depth, stride.value_or(depth)},
                  dense::PackedMatrix(packed.elements<float>(), depth, columns),
                  {out->elements<float>(), columns, epilogue});
  return out;
}

}  // namespace taper::rt
