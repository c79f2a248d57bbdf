// A rectangular part of a tensor, as the loops that visit it.
#pragma once

#include <vector>

#include "runtime/tensor/layout.h"

namespace taper::fuser {

struct Box {
  // One loop. Its variable, times `step`, is added to the index in `dimension`.
  struct Axis {
    std::int64_t dimension;
    std::int64_t extent;
    std::int64_t step;
  };

  // The elements at index 0 in every dimension that is not `wanted`, in memory order.
  static Box over(const rt::Layout& layout, const auto& wanted) {
    Box box{rt::Dims::filled(layout.rank(), 0)};
    for (const std::int64_t dimension : rt::memoryOrder(layout.sizes, {&layout.strides, 1})) {
      if (layout.sizes[dimension] > 1 && wanted(dimension)) box.axes.push_back({dimension, layout.sizes[dimension], 1});
    }
    return box;
  }

  // Makes one loop two, of which the inner has the extent `factor`.
  void split(std::size_t axis, std::int64_t factor) {
    const Axis whole = std::exchange(axes[axis], {axes[axis].dimension, factor, axes[axis].step});
    axes.insert(axes.begin() + static_cast<std::ptrdiff_t>(axis),
                {whole.dimension, whole.extent / factor, whole.step * factor});
  }

  // Keeps the iterations of one loop before `at`, and returns the rest.
  Box cut(std::size_t axis, std::int64_t at) {
    Box rest = *this;
    rest.starts[axes[axis].dimension] += at * axes[axis].step;
    rest.axes[axis].extent -= at;
    axes[axis].extent = at;
    for (Box* part : {this, &rest}) std::erase_if(part->axes, [](const Axis& each) { return each.extent == 1; });
    return rest;
  }

  rt::Dims starts;
  std::vector<Axis> axes;  // Outermost first. None has the extent 1.
};

}  // namespace taper::fuser
