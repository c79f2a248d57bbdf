// The arithmetic behind the stand-ins for cuBLAS and cuDNN.
#pragma once

#include <bit>
#include <cmath>
#include <complex>

#include "device.h"

namespace standin {

struct BFloat16 {
  explicit BFloat16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    bits = std::isnan(value) ? 0x7FC0 : (wide + 0x7FFF + (wide >> 16U & 1U)) >> 16U;
  }
  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

  std::uint16_t bits;
};

// `count` elements of device memory.
template <typename Element>
Element* elementsAt(const void* pointer, std::int64_t count) {
  require(std::bit_cast<std::uintptr_t>(pointer) % sizeof(Element) == 0, "a library is given a misaligned pointer");
  return reinterpret_cast<Element*>(memory::at(pointer, count * sizeof(Element)));
}

// The product of two dense matrices by rows.
template <typename T>
std::vector<T> product(const std::vector<T>& left, const std::vector<T>& right, std::int64_t rows, std::int64_t depth,
                       std::int64_t columns) {
  std::vector<T> sums(rows * columns);
  for (std::int64_t row = 0; row < rows; ++row) {
    T* __restrict out = sums.data() + row * columns;
    for (std::int64_t inner = 0; inner < depth; ++inner) {
      const T factor = left[row * depth + inner];
      for (std::int64_t column = 0; column < columns; ++column) out[column] += factor * right[inner * columns + column];
    }
  }
  return sums;
}

// As both libraries do, it does not read what a factor of zero would multiply.
template <typename Element, typename T>
void blend(Element& place, T sum, T alpha, T beta) {
  place = static_cast<Element>(beta == T() ? alpha * sum : alpha * sum + beta * static_cast<T>(place));
}

}  // namespace standin
