// Sizes and strides that are known only when a kernel is launched. Each is stood for by a prime that divides none of
// the kernel's fixed numbers. Lowering only multiplies such numbers and compares the products, so it needs no second
// form for them, and a product's factors say what it stands for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace taper::fuser {

struct Symbols {
  struct Product {
    std::int64_t valueFor(const std::uint64_t* values) const {
      std::int64_t value = factor;
      for (const int symbol : symbols) value *= static_cast<std::int64_t>(values[symbol]);
      return value;
    }

    std::int64_t factor;
    std::vector<int> symbols;
  };

  bool areIn(std::int64_t number) const {
    return number != 0 && std::ranges::any_of(primes, [&](std::int64_t prime) { return number % prime == 0; });
  }

  Product factorise(std::int64_t number) const {
    Product product{number};
    for (int symbol = 0; number != 0 && symbol < std::ssize(primes); ++symbol) {
      for (; product.factor % primes[symbol] == 0; product.factor /= primes[symbol]) product.symbols.push_back(symbol);
    }
    return product;
  }

  std::vector<std::int64_t> primes;
};

}  // namespace taper::fuser
