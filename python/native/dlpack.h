// Tensors to and from other libraries, by DLPack and with no copy.
#pragma once

#include <nanobind/nanobind.h>
#include <optional>

#include "taper/tensor.h"

namespace taper::python {

// Takes over what a capsule holds. Empty if its strides are negative or it is not aligned, so that it needs a copy.
std::optional<Tensor> fromCapsule(nanobind::handle capsule);

// Only a versioned capsule can say that it is writable.
nanobind::object toCapsule(const Tensor& tensor, bool isVersioned);

}  // namespace taper::python
