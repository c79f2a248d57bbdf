#include "dlpack.h"

#include <algorithm>
#include <array>

namespace taper::python {
namespace {

namespace nb = nanobind;

// The layouts that the DLPack standard fixes.
struct Kind {
  bool operator==(const Kind&) const = default;

  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes = 1;
};

struct View {
  void* data;
  std::int32_t deviceType;
  std::int32_t deviceNumber;
  std::int32_t rank;
  Kind kind;
  const std::int64_t* shape;
  const std::int64_t* strides;
  std::uint64_t byteOffset;
};

struct Plain {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";

  View view;
  void* context;
  void (*deleter)(Plain*);
};

struct Versioned {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";
  static constexpr std::uint64_t kReadOnly = 1;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  View view;
};

constexpr std::int32_t kCpu = 1;
constexpr std::int32_t kPinnedHost = 3;

// By DType. The codes are 0 for int, 1 for unsigned, 2 for float, 4 for bfloat, 5 for complex and 6 for bool.
constexpr auto kKinds = std::to_array<Kind>({{6, 8},
                                             {1, 8},
                                             {0, 8},
                                             {0, 16},
                                             {0, 32},
                                             {0, 64},
                                             {1, 16},
                                             {1, 32},
                                             {1, 64},
                                             {2, 16},
                                             {4, 16},
                                             {2, 32},
                                             {2, 64},
                                             {5, 64},
                                             {5, 128}});

template <typename Managed>
std::optional<Tensor> take(nb::handle capsule) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::kName));
  if (!managed) throw nb::python_error();
  bool isReadOnly = false;
  if constexpr (std::is_same_v<Managed, Versioned>) {
    if (managed->major != 1) throw nb::buffer_error("the tensor has a later version of DLPack than 1");
    isReadOnly = (managed->flags & Versioned::kReadOnly) != 0;
  }
  const View& view = managed->view;
  if (view.deviceType != kCpu && view.deviceType != kPinnedHost)
    throw nb::value_error("a tensor that is passed to a Taper model must be on the CPU; the script can move it");
  const auto* kind = std::ranges::find(kKinds, view.kind);
  if (kind == kKinds.end()) throw nb::type_error("the tensor has a dtype that Taper lacks");
  const auto dtype = static_cast<DType>(kind - kKinds.begin());
  const std::span strides(view.strides, view.strides ? view.rank : 0);
  const void* const address = static_cast<const std::byte*>(view.data) + view.byteOffset;
  const std::size_t alignment = sizeOf(dtype) / (dtype >= DType::Complex64 ? 2 : 1);
  if (std::ranges::any_of(strides, [](std::int64_t stride) { return stride < 0; }) ||
      reinterpret_cast<std::uintptr_t>(address) % alignment != 0)
    return std::nullopt;
  PyCapsule_SetName(capsule.ptr(), Managed::kUsedName);
  std::shared_ptr<void> owner(managed, [](Managed* own) {
    if (own->deleter) own->deleter(own);
  });
  return Tensor::wrap({address, dtype, isReadOnly, std::move(owner)}, std::span(view.shape, view.rank), strides);
}

template <typename Managed>
nb::object give(const Tensor& tensor) {
  struct Loan {
    Managed managed;
    Tensor tensor;
  };
  auto* const loan = new Loan{{}, tensor};
  loan->managed.view = {tensor.address(),
                        kCpu,
                        0,
                        static_cast<std::int32_t>(tensor.shape().size()),
                        kKinds[static_cast<int>(tensor.dtype())],
                        tensor.shape().data(),
                        tensor.strides().data(),
                        0};
  loan->managed.context = loan;
  loan->managed.deleter = [](Managed* own) { delete static_cast<Loan*>(own->context); };
  PyObject* const capsule = PyCapsule_New(&loan->managed, Managed::kName, [](PyObject* own) {
    if (PyCapsule_IsValid(own, Managed::kName) == 0) return;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(own, Managed::kName));
    unused->deleter(unused);
  });
  if (capsule) return nb::steal(capsule);
  delete loan;
  throw nb::python_error();
}

}  // namespace

std::optional<Tensor> fromCapsule(nb::handle capsule) {
  return PyCapsule_IsValid(capsule.ptr(), Versioned::kName) != 0 ? take<Versioned>(capsule) : take<Plain>(capsule);
}

nb::object toCapsule(const Tensor& tensor, bool isVersioned) {
  return isVersioned ? give<Versioned>(tensor) : give<Plain>(tensor);
}

}  // namespace taper::python
