// cuDNN's calls, with the conditions that its manual puts on their arguments.
#include <cudnn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "numbers.h"

using namespace standin;

namespace {

using Int = std::int64_t;

constexpr std::size_t kWorkspace = 1000;
constexpr cudnnConvolutionFwdAlgo_t kAlgorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;

// A tensor or filters. One of four dimensions gets a fifth, of size 1.
struct Array {
  Int span() const { return offsetOf({sizes[0] - 1, sizes[1] - 1, sizes[2] - 1, sizes[3] - 1, sizes[4] - 1}) + 1; }
  Int area() const { return sizes[2] * sizes[3] * sizes[4]; }
  std::array<Int, 3> pixel(Int at) const { return {at / sizes[4] / sizes[3], at / sizes[4] % sizes[3], at % sizes[4]}; }

  Int offsetOf(const std::array<Int, 5>& indices) const {
    return std::inner_product(indices.begin(), indices.end(), strides.begin(), Int{0});
  }
  Int offsetOf(Int outer, Int channel, const std::array<Int, 3>& place) const {
    return offsetOf({outer, channel, place[0], place[1], place[2]});
  }

  cudnnDataType_t type{};
  int rank = 0;
  std::array<Int, 5> sizes{1, 1, 1, 1, 1};
  std::array<Int, 5> strides{};
};

struct Sliding {
  int rank = 0;
  std::array<Int, 3> padding{};
  std::array<Int, 3> stride{1, 1, 1};
  std::array<Int, 3> dilation{1, 1, 1};
  Int groups = 1;
  cudnnDataType_t compute{};
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};

template <typename T, typename Handle>
T& as(Handle handle) {
  return *reinterpret_cast<T*>(handle);
}

template <typename T, typename Handle>
cudnnStatus_t create(Handle* handle) {
  *handle = reinterpret_cast<Handle>(new T());
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t statusFor(bool isValid) { return isValid ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_BAD_PARAM; }

bool arePositive(const int* numbers, int count) {
  return std::all_of(numbers, numbers + count, [](int number) { return number > 0; });
}

struct Convolution {
  Convolution(cudnnTensorDescriptor_t input, cudnnFilterDescriptor_t filters, cudnnConvolutionDescriptor_t sliding,
              cudnnTensorDescriptor_t output)
      : x(as<Array>(input)), w(as<Array>(filters)), y(as<Array>(output)), how(as<Sliding>(sliding)) {}

  bool isValid() const {
    bool fits = x.type == w.type && x.type == y.type && x.rank == how.rank + 2 && w.rank == x.rank &&
                y.rank == x.rank &&
                how.compute == (x.type == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT) &&
                y.sizes[0] == x.sizes[0] && y.sizes[1] == w.sizes[0] && x.sizes[1] == w.sizes[1] * how.groups &&
                w.sizes[0] % how.groups == 0;
    for (int at = 0; at < how.rank; ++at)
      fits = fits && y.sizes[at + 2] ==
                         1 + (x.sizes[at + 2] + 2 * how.padding[at] - (w.sizes[at + 2] - 1) * how.dilation[at] - 1) /
                                 how.stride[at];
    return fits;
  }

  // A row for each channel and tap, and a column for each pixel of the output.
  template <typename Element, typename T>
  std::vector<T> windows(const Element* input, Int image, Int group) const {
    std::vector<T> rows(w.sizes[1] * w.area() * y.area());
    for (Int at = 0; at < w.area() * y.area(); ++at) {
      const std::array<Int, 3> tap = w.pixel(at / y.area());
      std::array<Int, 3> place = y.pixel(at % y.area());
      bool isInside = true;
      for (int axis = 0; axis < 3; ++axis) {
        place[axis] = place[axis] * how.stride[axis] - how.padding[axis] + tap[axis] * how.dilation[axis];
        isInside = isInside && place[axis] >= 0 && place[axis] < x.sizes[axis + 2];
      }
      for (Int channel = 0; isInside && channel < w.sizes[1]; ++channel)
        rows[channel * w.area() * y.area() + at] =
            static_cast<T>(input[x.offsetOf(image, group * w.sizes[1] + channel, place)]);
    }
    return rows;
  }

  template <typename Element, typename T>
  void run(const void* input, const void* filters, void* output, T alpha, T beta) const {
    const auto* weights = elementsAt<Element>(filters, w.span());
    auto* results = elementsAt<Element>(output, y.span());
    const Int count = w.sizes[0] / how.groups;
    const Int depth = w.sizes[1] * w.area();
    for (Int group = 0; group < how.groups; ++group) {
      std::vector<T> own(count * depth);
      for (Int at = 0; at < count * depth; ++at)
        own[at] = static_cast<T>(
            weights[w.offsetOf(group * count + at / depth, at % depth / w.area(), w.pixel(at % w.area()))]);
      for (Int image = 0; image < x.sizes[0]; ++image) {
        const std::vector<T> sums = product(
            own, windows<Element, T>(elementsAt<Element>(input, x.span()), image, group), count, depth, y.area());
        for (Int at = 0; at < std::ssize(sums); ++at)
          blend(results[y.offsetOf(image, group * count + at / y.area(), y.pixel(at % y.area()))], sums[at], alpha,
                beta);
      }
    }
  }

  Array x, w, y;
  Sliding how;
};

template <typename Element, typename T>
std::function<void()> convolving(const Convolution& convolution, const void* x, const void* w, void* y,
                                 const void* alpha, const void* beta) {
  return [=, own = *static_cast<const T*>(alpha), old = *static_cast<const T*>(beta)] {
    convolution.run<Element>(x, w, y, own, old);
  };
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
const char* cudnnGetErrorString(cudnnStatus_t /*status*/) { return "an error of the stand-in"; }
cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  return isBound ? create<cudaStream_t>(handle) : CUDNN_STATUS_NOT_INITIALIZED;
}
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return as<cudaStream_t>(handle) = stream, CUDNN_STATUS_SUCCESS;
}
cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t* made) { return create<Array>(made); }
cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t* made) { return create<Array>(made); }
cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t* made) { return create<Sliding>(made); }
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t old) {
  return delete &as<Array>(old), CUDNN_STATUS_SUCCESS;
}
cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t old) {
  return delete &as<Array>(old), CUDNN_STATUS_SUCCESS;
}
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t old) {
  return delete &as<Sliding>(old), CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t descriptor, cudnnDataType_t type, int rank,
                                         const int sizes[], const int strides[]) {
  if (rank < 4 || rank > 5) return CUDNN_STATUS_NOT_SUPPORTED;
  Array& array = as<Array>(descriptor) = {type, rank};
  std::copy_n(sizes, rank, array.sizes.begin());
  std::copy_n(strides, rank, array.strides.begin());
  return statusFor(arePositive(sizes, rank) && arePositive(strides, rank));
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t descriptor, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int sizes[]) {
  if (rank < 4 || rank > 5) return CUDNN_STATUS_NOT_SUPPORTED;
  Array& array = as<Array>(descriptor) = {type, rank};
  std::copy_n(sizes, rank, array.sizes.begin());
  Int stride = 1;
  for (const int axis : format == CUDNN_TENSOR_NHWC ? std::array{1, 4, 3, 2, 0} : std::array{4, 3, 2, 1, 0})
    array.strides[axis] = std::exchange(stride, stride * array.sizes[axis]);
  return statusFor(arePositive(sizes, rank));
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t descriptor, int rank, const int padding[],
                                              const int stride[], const int dilation[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute) {
  if (rank < 2 || rank > 3 || mode != CUDNN_CROSS_CORRELATION) return CUDNN_STATUS_NOT_SUPPORTED;
  auto& sliding = as<Sliding>(descriptor);
  sliding.rank = rank;
  sliding.compute = compute;
  std::copy_n(padding, rank, sliding.padding.begin());
  std::copy_n(stride, rank, sliding.stride.begin());
  std::copy_n(dilation, rank, sliding.dilation.begin());
  return statusFor(std::ranges::min(sliding.padding) >= 0 && arePositive(stride, rank) && arePositive(dilation, rank));
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t descriptor, int groups) {
  return as<Sliding>(descriptor).groups = groups, statusFor(groups > 0);
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t descriptor, cudnnMathType_t math) {
  return as<Sliding>(descriptor).math = math, CUDNN_STATUS_SUCCESS;
}

// As may happen with the real one, the first that it lists cannot be used.
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t x,
                                                     cudnnFilterDescriptor_t w, cudnnConvolutionDescriptor_t how,
                                                     cudnnTensorDescriptor_t y, int room, int* count,
                                                     cudnnConvolutionFwdAlgoPerf_t* ranked) {
  if (room < 2) return CUDNN_STATUS_BAD_PARAM;
  *count = 2;
  ranked[0] = {.algo = CUDNN_CONVOLUTION_FWD_ALGO_DIRECT, .status = CUDNN_STATUS_NOT_SUPPORTED};
  ranked[1] = {
      .algo = kAlgorithm, .status = CUDNN_STATUS_SUCCESS, .memory = kWorkspace, .mathType = CUDNN_TENSOR_OP_MATH};
  return statusFor(Convolution(x, w, how, y).isValid());
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t x,
                                                      cudnnFilterDescriptor_t w, cudnnConvolutionDescriptor_t how,
                                                      cudnnTensorDescriptor_t y, cudnnConvolutionFwdAlgo_t algorithm,
                                                      std::size_t* bytes) {
  *bytes = kWorkspace;
  return algorithm == kAlgorithm ? statusFor(Convolution(x, w, how, y).isValid()) : CUDNN_STATUS_NOT_SUPPORTED;
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t input,
                                      const void* x, cudnnFilterDescriptor_t filters, const void* w,
                                      cudnnConvolutionDescriptor_t how, cudnnConvolutionFwdAlgo_t algorithm,
                                      void* workspace, std::size_t bytes, const void* beta,
                                      cudnnTensorDescriptor_t output, void* y) {
  const Convolution convolution(input, filters, how, output);
  if (!convolution.isValid() || algorithm != kAlgorithm || bytes < kWorkspace) return CUDNN_STATUS_BAD_PARAM;
  const cudnnDataType_t type = convolution.x.type;
  require(type != CUDNN_DATA_FLOAT || convolution.how.math == CUDNN_FMA_MATH, "cuDNN might round float32 to TF32");
  const auto make = type == CUDNN_DATA_HALF       ? convolving<_Float16, float>
                    : type == CUDNN_DATA_BFLOAT16 ? convolving<BFloat16, float>
                    : type == CUDNN_DATA_FLOAT    ? convolving<float, float>
                                                  : convolving<double, double>;
  Stream& stream = streamOf(as<cudaStream_t>(handle));
  stream.add([=] { std::memset(memory::at(workspace, bytes), 0xFF, bytes); });
  stream.add(make(convolution, x, w, y, alpha, beta));
  return CUDNN_STATUS_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
