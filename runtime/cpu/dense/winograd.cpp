#include "runtime/cpu/dense/winograd.h"

#include <array>
#include <atomic>
#include <vector>

#include "runtime/cpu/parallel.h"
#include "runtime/tensor/storage.h"

namespace taper::rt::dense {
namespace {

constexpr Int kTaps = 3;
constexpr Int kMostPoints = 36;

// In floats. A block of transformed tiles is read once for each panel, so it is to stay in the second-level cache. But
// all the filters are read once for each block, so a block has at least a few tiles.
constexpr Int kBlock = Int{96} * 1024;
constexpr Int kFewestTiles = 30;

// Keeps planes whose size is a power of two out of each other's cache sets.
constexpr Int kPlaneGap = 16;

using Weights = std::array<float, kTaps>;

// What each tap adds to a filter's value at each point.
std::vector<Weights> filterTransform(Int tile) {
  if (tile == 2) return {{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}};
  const std::array<double, 5> points{0, kNearPoint, -kNearPoint, kFarPoint, -kFarPoint};
  std::vector<Weights> rows;
  for (const double point : points) {
    double scale = 1;
    for (const double other : points) scale /= other == point ? 1 : point - other;
    rows.push_back(
        {static_cast<float>(scale), static_cast<float>(scale * point), static_cast<float>(scale * point * point)});
  }
  rows.push_back({0, 0, 1});
  return rows;
}

// `from` is three arrays, `stride` apart.
void mix(const Weights& weights, const float* from, Int stride, Int count, float* __restrict to) {
  const auto [first, second, third] = weights;
  for (Int at = 0; at < count; ++at)
    to[at] = first * from[at] + second * from[stride + at] + third * from[2 * stride + at];
}

class Convolver {
 public:
  Convolver(const Winograd& method, const Images& images, const float* packed, const Output& out)
      : method_(method), images_(images), packed_(packed), out_(out) {}

  // With blocks enough, each thread has its own. Otherwise the threads share each block's tiles and then its panels.
  bool run() {
    const Int threads = tiles_ * method_.packedCount() < 2 * kProductGrain ? 1 : threadCount();
    Int blocks = piecesOf(tiles_, std::max(kBlock / (method_.points() * method_.inputs), kFewestTiles));
    const bool sharesBlocks = blocks >= threads || panels_.count() < threads;
    if (sharesBlocks) blocks = std::min(tiles_, piecesOf(blocks, threads) * threads);
    inputPlane_ = piecesOf(tiles_, blocks) * rowStride_ + kPlaneGap;
    outputPlane_ = piecesOf(tiles_, blocks) * kernels().panelWidth + kPlaneGap;
    const Int share = method_.points() * (inputPlane_ + outputPlane_);
    const Storage scratch = Storage::allocate(threads * share * sizeof(float));
    const auto spreadOf = [&](Int thread) { return reinterpret_cast<float*>(scratch.data()) + thread * share; };
    const auto sumsOf = [&](Int thread) { return spreadOf(thread) + method_.points() * inputPlane_; };
    const auto blockAt = [&](Int index, Int thread) {
      return Block{tiles_ * index / blocks, tiles_ * (index + 1) / blocks - tiles_ * index / blocks, spreadOf(thread)};
    };
    if (sharesBlocks) {
      shareOut(blocks, threads, [&](Int thread, Int index) {
        const Block block = blockAt(index, thread);
        for (Int tile = 0; tile < block.count; ++tile) spread(block, tile);
        for (Int panel = 0; panel < panels_.count(); ++panel) finish(block, panel, sumsOf(thread));
      });
    }
    for (Int index = 0; !sharesBlocks && index < blocks; ++index) {
      const Block block = blockAt(index, 0);
      shareOut(block.count, threads, [&](Int /*thread*/, Int tile) { spread(block, tile); });
      shareOut(panels_.count(), threads, [&](Int thread, Int panel) { finish(block, panel, sumsOf(thread)); });
    }
    return isAccurate_;
  }

 private:
  struct Block {
    Int first;
    Int count;
    float* planes;
  };

  struct Corner {
    Int image;
    Int y;
    Int x;
  };

  Corner cornerOf(Int tile) const {
    return {tile / (across_ * down_), tile / across_ % down_ * method_.tile, tile % across_ * method_.tile};
  }

  void spread(const Block& block, Int tile) {
    const auto [image, top, left] = cornerOf(block.first + tile);
    std::array<const float*, kMostPoints> pixels;
    const float** pixel = pixels.data();
    for (Int y = top - images_.rowPadding; y < top - images_.rowPadding + method_.side(); ++y) {
      for (Int x = left - images_.columnPadding; x < left - images_.columnPadding + method_.side(); ++x) {
        const bool isInside = y >= 0 && y < images_.height && x >= 0 && x < images_.width;
        *pixel++ = isInside ? images_.data + ((image * images_.height + y) * images_.width + x) * method_.inputs
                            : zeros_.data();
      }
    }
    if (!tileKernels_.spread({pixels.data(), method_.inputs, block.planes + tile * rowStride_, inputPlane_}))
      isAccurate_ = false;
  }

  void finish(const Block& block, Int panel, float* sums) {
    const Int stride = panels_.stride(panel);
    const Int column = panels_.start(panel);
    const Int count = method_.inputs * stride;
    const float* filters = packed_ + column * method_.points() * method_.inputs;
    for (Int point = 0; point < method_.points(); ++point, filters += count) {
      const bool isLast = panel + 1 == panels_.count() && point + 1 == method_.points();
      kernels().multiplyPanel({.left = {block.planes + point * inputPlane_, block.count, method_.inputs, rowStride_},
                               .panel = filters,
                               .panelStride = stride,
                               .columns = stride,
                               .out = sums + point * outputPlane_,
                               .outStride = stride,
                               .upcoming = isLast ? packed_ : filters + count,
                               .upcomingCount = count});
    }
    for (Int tile = 0; tile < block.count; ++tile) {
      const auto [image, y, x] = cornerOf(block.first + tile);
      const Int pixel = (image * height_ + y) * width_ + x;
      if (!tileKernels_.gather({sums + tile * stride, outputPlane_, panels_.width(panel), height_ - y, width_ - x,
                                width_, out_.data + pixel * out_.stride + column, out_.stride,
                                out_.epilogue.at(pixel, column)}))
        isAccurate_ = false;
    }
  }

  const Winograd& method_;
  const Images& images_;
  const float* packed_;
  const Output& out_;
  const TileKernels& tileKernels_ = method_.tile == 2 ? kernels().smallTiles : kernels().largeTiles;
  const Panels panels_{method_.outputs};
  const std::vector<float> zeros_ = std::vector<float>(method_.inputs);
  const Int height_ = images_.height + 2 * images_.rowPadding - 2;
  const Int width_ = images_.width + 2 * images_.columnPadding - 2;
  const Int down_ = piecesOf(height_, method_.tile);
  const Int across_ = piecesOf(width_, method_.tile);
  const Int tiles_ = images_.count * down_ * across_;
  const Int rowStride_ = wholeVectors(method_.inputs);
  Int inputPlane_ = 0;
  Int outputPlane_ = 0;
  std::atomic<bool> isAccurate_ = true;
};

}  // namespace

void Winograd::pack(const Filters& filters, float* to) const {
  const std::vector<Weights> transform = filterTransform(tile);
  const Panels panels(outputs);
  const Int depth = kTaps * kTaps * inputs;
  const Int threads = std::min<Int>(threadCount(), panels.count());
  const Int share = (depth + kTaps * inputs) * kernels().panelWidth;
  std::vector<float> scratch(threads * share);
  shareOut(panels.count(), threads, [&](Int thread, Int panel) {
    float* const taps = scratch.data() + thread * share;
    float* const row = taps + depth * kernels().panelWidth;
    filters.packPanel(panels, panel, taps);
    const Int count = inputs * panels.stride(panel);
    float* plane = to + panels.start(panel) * points() * inputs;
    for (const Weights& down : transform) {
      mix(down, taps, kTaps * count, kTaps * count, row);
      for (const Weights& across : transform) mix(across, row, count, count, std::exchange(plane, plane + count));
    }
  });
}

bool Winograd::convolve(const Images& images, const float* packed, const Output& out) const {
  return Convolver(*this, images, packed, out).run();
}

}  // namespace taper::rt::dense
