// cuBLAS's calls, with the conditions that its manual puts on their arguments.
#include <cublas_v2.h>

#include "numbers.h"

using namespace standin;

namespace {

using Int = std::int64_t;

struct Handle {
  cudaStream_t stream = nullptr;
  bool hasWorkspace = false;
};

Handle& handleOf(cublasHandle_t handle) { return *reinterpret_cast<Handle*>(handle); }

// Column-major matrices, of `rows` by `columns` once any transposing is done.
struct Matrices {
  bool isValid() const {
    return rows >= 0 && columns >= 0 && leading >= std::max<Int>(isTransposed ? columns : rows, 1);
  }
  Int offsetOf(Int row, Int column) const { return isTransposed ? row * leading + column : column * leading + row; }

  template <typename Element>
  Element* matrix(Int index) const {
    return elementsAt<Element>(static_cast<const Element*>(data) + index * stride, offsetOf(rows - 1, columns - 1) + 1);
  }

  template <typename Element, typename T>
  std::vector<T> byColumns(Int index) const {
    const Element* elements = matrix<Element>(index);
    std::vector<T> dense(rows * columns);
    for (Int column = 0; column < columns; ++column) {
      for (Int row = 0; row < rows; ++row) dense[column * rows + row] = static_cast<T>(elements[offsetOf(row, column)]);
    }
    return dense;
  }

  const void* data;
  bool isTransposed;
  Int rows, columns, leading, stride;
};

template <typename Element, typename T>
std::function<void()> multiplying(const Matrices& a, const Matrices& b, const Matrices& c, int batch, const void* alpha,
                                  const void* beta) {
  return [=, own = *static_cast<const T*>(alpha), old = *static_cast<const T*>(beta)] {
    for (Int index = 0; index < batch; ++index) {
      const std::vector<T> sums =
          product(b.byColumns<Element, T>(index), a.byColumns<Element, T>(index), c.columns, a.columns, c.rows);
      auto* out = c.matrix<Element>(index);
      for (Int at = 0; at < std::ssize(sums); ++at)
        blend(out[c.offsetOf(at % c.rows, at / c.rows)], sums[at], own, old);
    }
  };
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "an error of the stand-in"; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = reinterpret_cast<cublasHandle_t>(new Handle);
  return isBound ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, cublasMath_t mode) {
  require((mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == CUBLAS_DEFAULT_MATH,
          "only the default arithmetic is modelled");
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return handleOf(handle) = {stream}, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, std::size_t bytes) {
  memory::at(workspace, bytes);
  handleOf(handle).hasWorkspace = true;
  return std::bit_cast<std::uintptr_t>(workspace) % 256 == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t formOfA, cublasOperation_t formOfB,
                                          int m, int n, int k, const void* alpha, const void* dataOfA,
                                          cudaDataType type, int leadingOfA, long long strideOfA, const void* dataOfB,
                                          cudaDataType typeOfB, int leadingOfB, long long strideOfB, const void* beta,
                                          void* dataOfC, cudaDataType typeOfC, int leadingOfC, long long strideOfC,
                                          int batch, cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  Stream& stream = streamOf(handleOf(handle).stream);
  require(!stream.isCapturing || handleOf(handle).hasWorkspace, "cuBLAS would allocate inside a graph");
  require(formOfA != CUBLAS_OP_C && formOfB != CUBLAS_OP_C && m > 0 && n > 0 && k > 0,
          "such a product is not modelled");
  const Matrices a{dataOfA, formOfA == CUBLAS_OP_T, m, k, leadingOfA, strideOfA};
  const Matrices b{dataOfB, formOfB == CUBLAS_OP_T, k, n, leadingOfB, strideOfB};
  const Matrices c{dataOfC, false, m, n, leadingOfC, strideOfC};
  if (!a.isValid() || !b.isValid() || !c.isValid() || batch < 0) return CUBLAS_STATUS_INVALID_VALUE;
  const bool isWide = type == CUDA_R_64F || type == CUDA_C_64F;
  if (type != typeOfB || type != typeOfC || compute != (isWide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const auto make = type == CUDA_R_16F    ? multiplying<_Float16, float>
                    : type == CUDA_R_16BF ? multiplying<BFloat16, float>
                    : type == CUDA_R_32F  ? multiplying<float, float>
                    : type == CUDA_R_64F  ? multiplying<double, double>
                    : type == CUDA_C_32F  ? multiplying<std::complex<float>, std::complex<float>>
                                          : multiplying<std::complex<double>, std::complex<double>>;
  stream.add(make(a, b, c, batch, alpha, beta));
  return CUBLAS_STATUS_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
