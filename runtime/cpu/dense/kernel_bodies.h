// The kernels of kernels.h. The file that includes this has already defined, in an unnamed namespace: `Vector`, kLanes,
// kRegisters, splat, loadFirst, storeFirst and multiplyAdd.
#pragma once

#include "runtime/cpu/dense/bodies/depthwise.h"
#include "runtime/cpu/dense/bodies/products.h"
#include "runtime/cpu/dense/bodies/softmax.h"
#include "runtime/cpu/dense/bodies/transpose.h"
#include "runtime/cpu/dense/bodies/winograd.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

constexpr Int kPanelWidth = kPanelVectors * kLanes;
constexpr Kernels kKernels{kLanes,
                           kPanelWidth,
                           multiplyPanel<>,
                           multiplyStreams,
                           multiplyRows,
                           copyPanel,
                           transpose,
                           depthwise,
                           {spreadTile<4>, gatherTile<4>},
                           {spreadTile<6>, gatherTile<6>},
                           softmax};

}  // namespace
}  // namespace taper::rt::dense
