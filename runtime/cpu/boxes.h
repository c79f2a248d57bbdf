// Non-maximum suppression.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// `boxes` has a row (x1, y1, x2, y2) for each, with the best first. Marks those that no kept box before them overlaps
// with an intersection over union above the threshold.
Ref<Tensor> suppressOverlaps(Tensor& boxes, double threshold);

}  // namespace taper::rt
