// What the host passes to the kernels in this folder. NVRTC compiles it too, so it includes nothing.
#pragma once

namespace taper::rt::cuda {

using Long = long long;

inline constexpr int kWarp = 32;
inline constexpr int kBlockThreads = 256;
inline constexpr int kMostAxes = 24;

// The elements of some operands with the same sizes, from the innermost axis outwards.
template <int Operands>
struct Walk {
  Long count;
  int rank;
  Long sizes[kMostAxes];
  Long strides[kMostAxes][Operands];
};

// A kernel cannot raise. It records the first bad index here, and carries on harmlessly.
struct Fault {
  int code;  // 0, or one more than an ErrorKind.
  Long index;
  Long dimension;  // Negative if the index is an offset that is out of order.
  Long size;
};

struct MapArguments {
  struct Input {
    const void* data;  // Null for a number, whose bits are in the compute type.
    Long bits;
    int dtype;
    int roundedTo;
  };

  Walk<4> walk;  // The output comes first.
  void* output;
  int outputType;
  Input inputs[3];
};

struct CopyArguments {
  Walk<2> walk;
  void* output;
  const void* input;
  Long bits[2];  // Of the element to fill with.
};

struct FoldArguments {
  Walk<1> kept;
  Walk<1> reduced;
  const void* input;
  int inputType;
  void* output;  // [shares, kept]
  Long identity;
  int team;  // The threads that share one result.
  bool teamIsAdjacent;
};

inline constexpr int kScannedByThread = 4;
inline constexpr int kScanTile = kBlockThreads * kScannedByThread;

// Of [lines / inner, length, inner], along the middle.
struct ScanArguments {
  void* values;
  void* totals;  // Of each tile, or null.
  Long lines;
  Long length;
  Long inner;
  Long identity;
};

struct ResolveArguments {
  Walk<2> walk;
  Long* offsets;
  const void* indices;
  int indexType;
  int faultCode;
  bool adds;
  Long lowest;
  Long dimension;
  Long size;
  Long stride;
  Fault* fault;
};

struct PickArguments {
  Walk<3> walk;
  void* values;
  void* table;
  const Long* offsets;
};

struct NonzeroArguments {
  Walk<1> walk;  // Each axis of the mask.
  const Long* totals;
  Long* rows;
};

inline constexpr int kSortTile = 2048;

struct SortEntry {
  unsigned long long key;
  Long position;
};

struct SortArguments {
  SortEntry* entries;
  Long count;  // Whole tiles.
  Long width;  // Of a row of entries: a power of two.
  Long rows;
  Long length;  // Of a row of the input or the output.
  const void* input;
  void* output;
  int inputType;
  bool descends;
  Long half;  // The distance that one step compares over.
  bool flips;
};

struct SearchArguments {
  const void* rows;
  const void* sought;
  Long* places;
  Long count;
  Long length;
  Long perRow;  // The values that one row serves.
  bool afterEqual;
};

struct RandomArguments {
  Walk<1> walk;
  void* output;
  int outputType;
  unsigned long long seed;
  unsigned long long draw;
  double shift;
  double scale;
  unsigned long long low;
  unsigned long long range;  // 0 stands for 2^64.
};

struct BagArguments {
  const void* table;
  int tableType;
  const Long* indices;
  const Long* offsets;
  const void* weights;
  void* output;
  Long rows;
  Long width;
  Long indexCount;
  Long offsetCount;
  Long bags;
  Long padding;
  bool averages;
  bool maximises;
  int faultCode;
  Fault* fault;
};

inline constexpr int kBoxesInWord = 64;

struct BoxArguments {
  const void* corners;
  unsigned long long* overlaps;  // A row of words for each box, and one more for the boxes removed.
  bool* kept;
  Long count;
  Long words;
  double threshold;
};

}  // namespace taper::rt::cuda
