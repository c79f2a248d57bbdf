// For the C library's functions on text. A program that embeds Taper may have chosen a locale that writes 1,5.
#pragma once

#include <clocale>
#include <cstdlib>
#include <string>

namespace taper::rt {

inline locale_t cLocale() {
  static const locale_t kLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  return kLocale;
}

// As `strtod`.
inline double readDouble(const std::string& text, char** end = nullptr) {
  return strtod_l(text.c_str(), end, cLocale());
}

}  // namespace taper::rt
