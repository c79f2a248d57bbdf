#pragma once

#include <gtest/gtest.h>
#include <taper/taper.h>

namespace taper {

// The error that `body` throws.
template <typename Body>
Error errorOf(const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    return error;
  }
  return {"nothing", "nothing was thrown"};
}

using Floats = std::vector<float>;

inline Floats floatsOf(const Value& value) { return value.as<Tensor>().toVector<float>(); }

}  // namespace taper
