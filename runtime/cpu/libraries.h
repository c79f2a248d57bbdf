// The large libraries, which are opened when first needed so that start-up stays quick.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

namespace taper::rt {

enum class Library : std::uint8_t { OneDnn, Lapack };  // The second has BLAS too.

// Opens the first that is installed, or gives null. A package's own copy comes before the system's.
void* openLibrary(std::initializer_list<std::string_view> names);

// Null if the library is not installed. Raises RuntimeError if there is no room for it to work in.
void* findFunction(Library library, const char* name);

namespace fortran {

template <typename T>
auto narrowed(T value) {
  return std::conditional_t<std::is_same_v<T, std::int64_t>, int, T>(value);
}

template <typename T>
const void* addressOf(const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return value;
  } else {
    return &value;
  }
}

template <typename T>
using Address = const void*;

}  // namespace fortran

// Fortran takes each argument by address, integers in 32 bits, and after the rest the length of each character.
template <typename... Arguments>
void callFortran(void* routine, Arguments... arguments) {
  using Routine = void (*)(fortran::Address<Arguments>..., std::size_t, std::size_t, std::size_t, std::size_t);
  reinterpret_cast<Routine>(routine)(fortran::addressOf(fortran::narrowed(arguments))..., 1, 1, 1, 1);
}

}  // namespace taper::rt
