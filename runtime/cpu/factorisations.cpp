#include "runtime/cpu/factorisations.h"

#include <complex>
#include <numeric>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/libraries.h"
#include "runtime/error.h"
#include "runtime/sequences.h"

namespace taper::rt {
namespace {

using Int = std::int64_t;

Ref<Tensor> zeros(const Layout& layout) {
  Ref<Tensor> tensor = Tensor::result(layout);
  copyElements(Value::ofInt(0), *tensor);
  return tensor;
}

// The shape of one call's operand, which all its results and routines follow.
class Batch {
 public:
  explicit Batch(const Tensor& matrices, bool isSquare) : dtype(matrices.dtype()), sizes_(matrices.layout.sizes) {
    if (matrices.rank() < 2) raise(ErrorKind::RuntimeError, "the input must have at least 2 dimensions");
    if (dtype < DType::Float32)
      raise(ErrorKind::RuntimeError, "expected float32, float64 or complex matrices, but got {}", nameOf(dtype));
    rows = sizes_[sizes_.size() - 2];
    columns = sizes_[sizes_.size() - 1];
    if (isSquare && rows != columns)
      raise(ErrorKind::RuntimeError, "the matrices must be square, but they are {} by {}", rows, columns);
    if (rows * columns > INT32_MAX / 8)
      raise(ErrorKind::RuntimeError, "a matrix of {} by {} is too large to factor", rows, columns);
    for (int last = 0; last < 2; ++last) sizes_.erase(sizes_.size() - 1);
  }

  Int least() const { return std::min(rows, columns); }

  // How many matrices there is work to do on.
  Int count() const { return AbstractScope::isActive() || least() == 0 ? 0 : checkedCount(sizes_); }

  Ref<Tensor> statuses() const { return zeros(Layout::contiguous(DType::Int32, sizes_)); }

  Ref<Tensor> vectors(DType type, Int length) const {
    Dims sizes = sizes_;
    sizes.append(length);
    return zeros(Layout::contiguous(type, sizes));
  }

  Ref<Tensor> matrices(Int height, Int width, std::optional<DType> type = {}) const {
    Dims sizes = sizes_;
    sizes.append(height);
    sizes.append(width);
    Dims order = Dims::filled(sizes.size(), 0);
    std::iota(order.begin(), order.end(), 0);
    std::iter_swap(order.end() - 2, order.end() - 1);
    return zeros(Layout::dense(type.value_or(dtype), sizes, order));
  }

  Ref<Tensor> copyOf(Tensor& tensor) const {
    if (tensor.dtype() != dtype || tensor.rank() != sizes_.size() + 2 || tensor.layout.sizes[sizes_.size()] != rows)
      raise(ErrorKind::RuntimeError, "{} matrices of {} by {} do not suit a {} tensor of size {}", nameOf(dtype), rows,
            columns, nameOf(tensor.dtype()), toString(tensor.layout.sizes));
    Ref<Tensor> copy = matrices(rows, tensor.layout.sizes[tensor.rank() - 1]);
    copyElements(Value::ofObject(tensor), *copy);
    return copy;
  }

  Ref<Tensor> identities(Int height, Int width) const {
    Ref<Tensor> made = matrices(height, width);
    copyElements(Value::ofInt(1),
                 *made->view({checkedCount(sizes_), std::min(height, width)}, {height * width, height + 1}));
    return made;
  }

  std::byte* at(const Ref<Tensor>& tensor, Int index) const {
    return tensor->data() + index * (tensor->layout.count() / checkedCount(sizes_)) * sizeOf(tensor->dtype());
  }

  // Some routines never return from a matrix that holds NaN.
  bool isFinite(const Ref<Tensor>& tensor, Int index) const {
    const auto check = [&]<typename T>(T) {
      return std::all_of(reinterpret_cast<T*>(at(tensor, index)), reinterpret_cast<T*>(at(tensor, index + 1)),
                         [](T x) { return std::isfinite(x); });
    };
    return realType(dtype) == DType::Float32 ? check(0.0F) : check(0.0);
  }

  // Calls the version of a routine for this dtype.
  template <typename... Arguments>
  void call(std::string_view name, Arguments... arguments) const {
    const char prefix = "sdcz"[static_cast<int>(dtype) - static_cast<int>(DType::Float32)];
    void* routine = findFunction(Library::Lapack, fmt::format("{}{}_", prefix, name).c_str());
    if (!routine)
      raise(ErrorKind::RuntimeError,
            "torch.linalg needs LAPACK, but neither libopenblas.so.0 nor liblapack.so.3 can be loaded");
    callFortran(routine, arguments...);
  }

  // Calls `run(work, length)` first to ask how much room a routine wants, and then with that room.
  template <typename Run>
  void withWorkspace(const Run& run) const {
    std::array<std::byte, sizeOf(DType::Complex128)> answer{};
    run(answer.data(), Int{-1});
    // A float32 answer may have been rounded down.
    const auto length = static_cast<Int>(loadElement(answer.data(), realType(dtype)).asFloat() * 1.000001) + 1;
    run(Storage::allocate(length * sizeOf(dtype)).data(), length);
  }

  DType dtype;
  Int rows = 0;
  Int columns = 0;

 private:
  Dims sizes_;
};

void markFailed(std::byte* status) { storeElement(status, DType::Int32, Value::ofInt(1)); }

// LAPACK gives a conjugate pair of a real matrix's vectors as two columns: their real part, and the first's imaginary
// part.
template <typename T>
void unpackPairs(Int size, const std::byte* parts, const std::byte* packed, std::byte* values, std::byte* vectors) {
  const auto* real = reinterpret_cast<const T*>(parts);
  const T* imaginary = real + size;
  for (Int column = 0; column < size; ++column) {
    reinterpret_cast<std::complex<T>*>(values)[column] = {real[column], imaginary[column]};
    const T* first = reinterpret_cast<const T*>(packed) + (column - (imaginary[column] < 0 ? 1 : 0)) * size;
    for (Int row = 0; row < size; ++row) {
      const T other = imaginary[column] == 0 ? 0 : imaginary[column] > 0 ? first[size + row] : -first[size + row];
      reinterpret_cast<std::complex<T>*>(vectors)[column * size + row] = {first[row], other};
    }
  }
}

}  // namespace

Value factorLu(Tensor& matrices) {
  const Batch batch(matrices, false);
  const Ref<Tensor> factors = batch.copyOf(matrices);
  const Ref<Tensor> swaps = batch.vectors(DType::Int32, batch.least());
  const Ref<Tensor> statuses = batch.statuses();
  for (Int index = 0; index < batch.count(); ++index)
    batch.call("getrf", batch.rows, batch.columns, batch.at(factors, index), batch.rows, batch.at(swaps, index),
               batch.at(statuses, index));
  return Tuple::of({factors, swaps, statuses});
}

Value factorCholesky(Tensor& matrices) {
  const Batch batch(matrices, true);
  const Ref<Tensor> factors = batch.copyOf(matrices);
  const Ref<Tensor> statuses = batch.statuses();
  for (Int index = 0; index < batch.count(); ++index)
    batch.call("potrf", 'L', batch.rows, batch.at(factors, index), batch.rows, batch.at(statuses, index));
  return Tuple::of({factors, statuses});
}

Value factorQr(Tensor& matrices, bool isComplete) {
  const Batch batch(matrices, false);
  const Int rows = batch.rows;
  const Int width = isComplete ? rows : batch.least();
  const Ref<Tensor> r = batch.copyOf(matrices);
  const Ref<Tensor> q = batch.identities(rows, width);
  const Storage scales = Storage::allocate(batch.least() * sizeOf(batch.dtype));
  int status = 0;
  for (Int index = 0; index < batch.count(); ++index) {
    batch.withWorkspace([&](std::byte* work, Int length) {
      batch.call("geqrf", rows, batch.columns, batch.at(r, index), rows, scales.data(), work, length, &status);
    });
    std::copy_n(batch.at(r, index), rows * batch.least() * sizeOf(batch.dtype), batch.at(q, index));
    batch.withWorkspace([&](std::byte* work, Int length) {
      batch.call(isComplex(batch.dtype) ? "ungqr" : "orgqr", rows, width, batch.least(), batch.at(q, index), rows,
                 scales.data(), work, length, &status);
    });
  }
  return Tuple::of({q, r});
}

Value factorSingular(Tensor& matrices, Vectors wanted) {
  const Batch batch(matrices, false);
  const Int rows = batch.rows;
  const Int columns = batch.columns;
  const Int least = batch.least();
  const auto kept = [&](Int size) { return wanted == Vectors::All ? size : wanted == Vectors::Reduced ? least : 0; };
  const Ref<Tensor> copy = batch.copyOf(matrices);
  const Ref<Tensor> u = batch.identities(rows, kept(rows));
  const Ref<Tensor> vh = batch.identities(kept(columns), columns);
  const Ref<Tensor> values = batch.vectors(realType(batch.dtype), least);
  const Ref<Tensor> statuses = batch.statuses();
  const Int realRoom = isComplex(batch.dtype) ? least * (5 * least + 2 * std::max(rows, columns) + 7) : 0;
  const Storage reals = Storage::allocate(realRoom * sizeof(double));
  const Storage integers = Storage::allocate(8 * least * sizeof(int));
  for (Int index = 0; index < batch.count(); ++index) {
    if (!batch.isFinite(copy, index)) {
      markFailed(batch.at(statuses, index));
      continue;
    }
    batch.withWorkspace([&](std::byte* work, Int length) {
      const auto run = [&](auto... rooms) {
        batch.call("gesdd", "NSA"[static_cast<int>(wanted)], rows, columns, batch.at(copy, index), rows,
                   batch.at(values, index), batch.at(u, index), rows, batch.at(vh, index),
                   std::max<Int>(kept(columns), 1), work, length, rooms..., batch.at(statuses, index));
      };
      isComplex(batch.dtype) ? run(reals.data(), integers.data()) : run(integers.data());
    });
  }
  return Tuple::of({u, values, vh, statuses});
}

Value factorHermitian(Tensor& matrices, bool hasVectors) {
  const Batch batch(matrices, true);
  const Int size = batch.rows;
  const Ref<Tensor> vectors = batch.copyOf(matrices);
  const Ref<Tensor> values = batch.vectors(realType(batch.dtype), size);
  const Ref<Tensor> statuses = batch.statuses();
  const Int realRoom = isComplex(batch.dtype) ? 1 + size * (2 * size + 5) : 0;
  const Int integerRoom = 3 + 5 * size;
  const Storage reals = Storage::allocate(realRoom * sizeof(double));
  const Storage integers = Storage::allocate(integerRoom * sizeof(int));
  for (Int index = 0; index < batch.count(); ++index) {
    batch.withWorkspace([&](std::byte* work, Int length) {
      const auto run = [&](std::string_view name, auto... rooms) {
        batch.call(name, hasVectors ? 'V' : 'N', 'L', size, batch.at(vectors, index), size, batch.at(values, index),
                   work, length, rooms..., integers.data(), integerRoom, batch.at(statuses, index));
      };
      isComplex(batch.dtype) ? run("heevd", reals.data(), realRoom) : run("syevd");
    });
  }
  return Tuple::of({values, vectors, statuses});
}

Value factorEigen(Tensor& matrices) {
  const Batch batch(matrices, true);
  const Int size = batch.rows;
  const DType complex = promote(batch.dtype, DType::Complex64);
  const Ref<Tensor> copy = batch.copyOf(matrices);
  const Ref<Tensor> values = batch.vectors(complex, size);
  const Ref<Tensor> vectors = batch.matrices(size, size, complex);
  const Ref<Tensor> statuses = batch.statuses();
  const Storage parts = Storage::allocate(2 * size * sizeof(double));
  const Storage packed = Storage::allocate(size * size * sizeof(double));
  for (Int index = 0; index < batch.count(); ++index) {
    std::byte* const status = batch.at(statuses, index);
    if (!batch.isFinite(copy, index)) {
      markFailed(status);
    } else if (isComplex(batch.dtype)) {
      batch.withWorkspace([&](std::byte* work, Int length) {
        batch.call("geev", 'N', 'V', size, batch.at(copy, index), size, batch.at(values, index), packed.data(), 1,
                   batch.at(vectors, index), size, work, length, parts.data(), status);
      });
    } else {
      batch.withWorkspace([&](std::byte* work, Int length) {
        batch.call("geev", 'N', 'V', size, batch.at(copy, index), size, parts.data(),
                   parts.data() + size * sizeOf(batch.dtype), packed.data(), 1, packed.data(), size, work, length,
                   status);
      });
      if (loadElement(status, DType::Int32).asInt() != 0) continue;
      (batch.dtype == DType::Float32 ? unpackPairs<float> : unpackPairs<double>)(size, parts.data(), packed.data(),
                                                                                 batch.at(values, index),
                                                                                 batch.at(vectors, index));
    }
  }
  return Tuple::of({values, vectors, statuses});
}

Ref<Tensor> solveTriangular(Tensor& matrices, Tensor& sides, bool isUpper, bool hasUnitDiagonal) {
  const Batch batch(matrices, true);
  const Ref<Tensor> triangles = batch.copyOf(matrices);
  Ref<Tensor> solutions = batch.copyOf(sides);
  const Int width = Batch(sides, false).columns;
  std::array<std::byte, sizeOf(DType::Complex128)> one{};
  storeElement(one.data(), batch.dtype, Value::ofInt(1));
  for (Int index = 0; index < batch.count(); ++index) {
    batch.call("trsm", 'L', isUpper ? 'U' : 'L', 'N', hasUnitDiagonal ? 'U' : 'N', batch.rows, width, one.data(),
               batch.at(triangles, index), batch.rows, batch.at(solutions, index), batch.rows);
  }
  return solutions;
}

Ref<Tensor> solveLu(Tensor& factors, Tensor& swaps, Tensor& sides) {
  const Batch batch(factors, true);
  const Ref<Tensor> copy = batch.copyOf(factors);
  const Ref<Tensor> order = batch.vectors(DType::Int32, batch.rows);
  copyElements(Value::ofObject(swaps), *order);
  Ref<Tensor> solutions = batch.copyOf(sides);
  const Int width = Batch(sides, false).columns;
  int status = 0;
  for (Int index = 0; index < batch.count(); ++index) {
    const auto* rows = reinterpret_cast<const int*>(batch.at(order, index));
    if (!std::all_of(rows, rows + batch.rows, [&](int row) { return row >= 1 && row <= batch.rows; }))
      raise(ErrorKind::RuntimeError, "the pivots must be between 1 and {}", batch.rows);
    batch.call("getrs", 'N', batch.rows, width, batch.at(copy, index), batch.rows, rows, batch.at(solutions, index),
               batch.rows, &status);
  }
  return solutions;
}

}  // namespace taper::rt
