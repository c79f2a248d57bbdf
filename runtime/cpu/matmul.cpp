#include "runtime/cpu/matmul.h"

#include <dlfcn.h>

#include <complex>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kSmallProduct = 4096;

// Row-major, and the same in oneDNN 2 and 3.
using Sgemm = int (*)(char transposeA, char transposeB, std::int64_t m, std::int64_t n, std::int64_t k, float alpha,
                      const float* a, std::int64_t lda, const float* b, std::int64_t ldb, float beta, float* c,
                      std::int64_t ldc);

Sgemm librarySgemm() {
  static const Sgemm kFunction = []() -> Sgemm {
    for (const char* name : {"libdnnl.so.3", "libdnnl.so.2"}) {
      if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL))
        return reinterpret_cast<Sgemm>(dlsym(library, "dnnl_sgemm"));
    }
    return nullptr;
  }();
  return kFunction;
}

struct Matrix {
  explicit Matrix(const Layout& layout)
      : rows(layout.sizes[layout.rank() - 2]),
        columns(layout.sizes[layout.rank() - 1]),
        rowStride(layout.strides[layout.rank() - 2]),
        columnStride(layout.strides[layout.rank() - 1]) {}

  bool isRowMajor() const { return columnStride == 1 && rowStride >= columns; }
  bool isColumnMajor() const { return rowStride == 1 && columnStride >= rows; }
  char transposition() const { return isRowMajor() ? 'N' : 'T'; }
  std::int64_t leadingStride() const { return isRowMajor() ? rowStride : columnStride; }

  std::int64_t rows;
  std::int64_t columns;
  std::int64_t rowStride;
  std::int64_t columnStride;
};

Layout batchOf(const Layout& layout) {
  const auto count = static_cast<std::size_t>(layout.rank() - 2);
  return {layout.dtype, Dims({layout.sizes.begin(), count}), Dims({layout.strides.begin(), count})};
}

Ref<Tensor> contiguousCopy(Tensor& tensor, DType dtype) {
  Ref<Tensor> copy = Tensor::allocate(Layout::contiguous(dtype, tensor.layout.sizes));
  copyElements(Value::ofObject(tensor), *copy);
  return copy;
}

Ref<Tensor> prepared(Tensor& tensor) {
  const Matrix matrix(tensor.layout);
  const DType compute = computeType(tensor.dtype());
  const bool usable = tensor.dtype() == compute && (matrix.isRowMajor() || matrix.isColumnMajor());
  return usable ? Ref<Tensor>(tensor) : contiguousCopy(tensor, compute);
}

template <typename T>
void multiply(const T* left, const Matrix& a, const T* right, const Matrix& b, T* out) {
  const std::int64_t rowWork = a.columns * b.columns;
  if constexpr (std::is_same_v<T, float>) {
    const Sgemm sgemm = a.rows * rowWork > kSmallProduct ? librarySgemm() : nullptr;
    if (sgemm && sgemm(a.transposition(), b.transposition(), a.rows, b.columns, a.columns, 1, left, a.leadingStride(),
                       right, b.leadingStride(), 0, out, b.columns) == 0) {
      return;
    }
  }
  parallelFor(a.rows, 65536 / (rowWork + 1) + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      T* sums = out + row * b.columns;
      std::fill_n(sums, b.columns, T());
      for (std::int64_t inner = 0; inner < a.columns; ++inner) {
        const T factor = left[row * a.rowStride + inner * a.columnStride];
        const T* others = right + inner * b.rowStride;
        for (std::int64_t column = 0; column < b.columns; ++column)
          sums[column] += factor * others[column * b.columnStride];
      }
    }
  });
}

template <typename T>
void multiplyBatches(const Tensor& left, const Tensor& right, const Tensor& out) {
  const Layout batch = batchOf(out.layout);
  const Dims leftStrides = broadcastStrides(batchOf(left.layout), batch.sizes);
  const Dims rightStrides = broadcastStrides(batchOf(right.layout), batch.sizes);
  for (std::int64_t index = 0; index < batch.count(); ++index) {
    const auto start = [&](const Tensor& tensor, const Dims& strides) {
      T* address = reinterpret_cast<T*>(tensor.data());
      for (std::int64_t rest = index, dimension = batch.rank(); dimension-- > 0; rest /= batch.sizes[dimension]) {
        address += rest % batch.sizes[dimension] * strides[dimension];
      }
      return address;
    };
    multiply(start(left, leftStrides), Matrix(left.layout), start(right, rightStrides), Matrix(right.layout),
             start(out, batch.strides));
  }
}

}  // namespace

Ref<Tensor> matmul(Tensor& left, Tensor& right) {
  if (left.rank() < 2 || right.rank() < 2)
    raise(ErrorKind::RuntimeError, "both arguments to matmul need to be at least 1D");
  const Matrix a(left.layout);
  const Matrix b(right.layout);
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
  Ref<Tensor> product = Tensor::result(Layout::contiguous(computeType(dtype), sizes));
  if (product->isAbstract() || product->layout.count() == 0) return Tensor::result(Layout::contiguous(dtype, sizes));
  // Unsigned, so that integer products wrap.
  const auto run = isComplex(dtype)          ? multiplyBatches<std::complex<double>>
                   : !isFloating(dtype)      ? multiplyBatches<std::uint64_t>
                   : dtype == DType::Float64 ? multiplyBatches<double>
                                             : multiplyBatches<float>;
  run(*prepared(left), *prepared(right), *product);
  return product->dtype() == dtype ? product : contiguousCopy(*product, dtype);
}

}  // namespace taper::rt
