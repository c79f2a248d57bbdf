// Takes the place of the kernels' file of this name, which is two instructions of PTX.
#pragma once

inline float widenHalf(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
inline unsigned short narrowToHalf(float value) { return __builtin_bit_cast(unsigned short, _Float16(value)); }
