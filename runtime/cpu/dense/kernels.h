// The innermost loops of float32 products, convolutions and attention. bodies/ states each once for any width of
// vector, and one small file for each instruction set compiles them.
#pragma once

#include <cstdint>
#include <limits>

namespace taper::rt::dense {

using Int = std::int64_t;

// What happens to a sum as it is stored: it gains the bias and then the addend, and is clamped.
struct Epilogue {
  Epilogue at(Int row, Int column) const {
    return {bias ? bias + column : nullptr, addend ? addend + row * addendStride + column : nullptr, addendStride, low,
            high};
  }

  const float* bias = nullptr;    // One for each column.
  const float* addend = nullptr;  // One for each sum.
  Int addendStride = 0;
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
};

// The left side of a product. A row is one or more runs of `depth` adjacent elements, so the windows of a convolution
// are read where they lie.
struct Rows {
  const float* data;
  Int count;
  Int depth;
  Int stride = 0;
  const Int* starts = nullptr;   // Where each row starts, if they are not `stride` apart.
  const Int* runs = &kWholeRow;  // Where each run starts in its row. Only with `starts`.
  Int runCount = 1;

  static constexpr Int kWholeRow = 0;
};

// Some rows times one panel: a matrix of at most `panelWidth` columns, whose rows can be read in whole vectors.
struct PanelProduct {
  Rows left;
  const float* panel;
  Int panelStride;
  Int columns;
  float* out;
  Int outStride;
  bool accumulates = false;            // The sums start from what `out` holds.
  const Epilogue* epilogue = nullptr;  // Null if more is still to be added.
  const float* upcoming = nullptr;     // Memory to bring into the cache meanwhile,
  Int upcomingCount = 0;               // and how many floats of it.
};

// Memory is read fastest from this many places at once.
inline constexpr int kStreams = 4;

// One row of the output of a convolution that keeps its channels apart. The channels are innermost.
struct DepthwiseRow {
  const float* const* inputs;  // The row that each row of the window lies on. One of padding is all zeros.
  Int windowHeight;
  Int windowWidth;
  Int inputWidth;
  Int outputWidth;
  Int channels;
  Int stride;
  Int dilation;
  Int padding;
  const float* weights;  // [windowHeight][windowWidth][channels]
  float* out;
  Epilogue epilogue;
};

// Winograd's larger tiles interpolate at 0, at infinity, and at these and their negatives. They round less than 1
// and 2.
inline constexpr float kNearPoint = 0.625F;
inline constexpr float kFarPoint = 1.5F;

// A square of input pixels, whose channels are innermost. Each place in its transform goes to a plane of its own.
struct TileInput {
  const float* const* pixels;  // By rows. One of padding is all zeros.
  Int channels;
  float* planes;
  Int planeStride;
};

struct TileOutput {
  const float* planes;
  Int planeStride;
  Int channels;
  Int height;  // Less than the tile's at the edges of the image.
  Int width;
  Int rowLength;  // The image's, in pixels.
  float* out;
  Int outStride;
  Epilogue epilogue;
};

struct TileKernels {
  bool (*spread)(const TileInput& tile);   // False if one part of the tile dwarfs another.
  bool (*gather)(const TileOutput& tile);  // False if a sum is not finite.
};

struct Kernels {
  Int lanes;
  Int panelWidth;

  void (*multiplyPanel)(const PanelProduct& product);

  // `kStreams` products of the same one row, which has one run, and packed panels of the full width.
  void (*multiplyStreams)(const PanelProduct* products);

  // out[row][column] is the dot product of a left row, which has one run, and a row of `right`.
  void (*multiplyRows)(const Rows& left, const float* right, Int rightStride, Int columns, float* out, Int outStride);

  // to[row][column] = from[row][column], and zeros up to a whole vector. There are at most `panelWidth` columns.
  void (*copyPanel)(const float* from, Int fromStride, Int rows, Int columns, float* to, Int toStride);

  // to[column][row] = from[row][column]
  void (*transpose)(const float* from, Int fromStride, Int rows, Int columns, float* to, Int toStride);

  void (*depthwise)(const DepthwiseRow& row);

  TileKernels smallTiles;
  TileKernels largeTiles;

  // Of `row * scale + mask`, in place. The mask may be null, and the row has room for whole vectors.
  void (*softmax)(float* row, const float* mask, Int count, float scale);
};

// Those for this processor.
const Kernels& kernels();

extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;

}  // namespace taper::rt::dense
