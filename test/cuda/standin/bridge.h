// What the stand-in and a kernel that it has compiled know of each other.
#pragma once

namespace standin {

struct Triple {
  unsigned x, y, z;
};

struct Bridge {
  Triple thread, block, blockSize, gridSize;
  void (*check)(const void* address, unsigned long bytes, unsigned long alignment);
  void (*barrier)();
  unsigned long long (*shuffle)(unsigned mask, unsigned long long bits, unsigned lane);
};

inline constexpr int kMostParameters = 256;

struct Kernel {
  void (*call)(void** arguments);
  unsigned mostThreads;
  int count;
  unsigned long sizes[kMostParameters];
};

}  // namespace standin
