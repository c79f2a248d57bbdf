#include "runtime/cpu/dense/product.h"

#include <algorithm>
#include <array>

#include "runtime/cpu/parallel.h"
#include "runtime/tensor/storage.h"

namespace taper::rt::dense {
namespace {

// In floats. A slab, which is some rows of a panel, is read once for each tile, and a block of the left side once for
// each panel. Both are to stay in the second-level cache.
constexpr Int kSlab = Int{32} * 1024;
constexpr Int kBlock = Int{64} * 1024;

// A right side this small costs little to read again. So its blocks are short, and memory is crossed once, in order.
constexpr Int kCachedRight = Int{32} * 1024;
constexpr Int kSmallBlock = Int{6} * 1024;

constexpr Int kRowsInPlace = 16;  // So few that copying the right side would take longer than the product.
constexpr Int kWholeTiles = 6;    // The rows of the usual tile.
constexpr Int kReadCost = 8;      // Of an element of the right side, in multiplications.

Rows someRows(Rows rows, Int first, Int count) {
  rows.count = std::min(count, rows.count - first);
  if (rows.starts) {
    rows.starts += first;
  } else {
    rows.data += first * rows.stride;
  }
  return rows;
}

// Rows of `stride` floats: the matrix's own, and zeros up to a whole vector.
void packPanel(const Matrix& matrix, float* to, Int stride) {
  if (matrix.columnStride == 1)
    return kernels().copyPanel(matrix.data, matrix.rowStride, matrix.rows, matrix.columns, to, stride);
  if (matrix.columns < stride) std::fill_n(to, matrix.rows * stride, 0.0F);
  if (matrix.rowStride == 1)
    return kernels().transpose(matrix.data, matrix.columnStride, matrix.columns, matrix.rows, to, stride);
  for (Int row = 0; row < matrix.rows; ++row, to += stride) {
    const float* from = matrix.data + row * matrix.rowStride;
    for (Int column = 0; column < matrix.columns; ++column) to[column] = from[column * matrix.columnStride];
  }
}

Matrix part(const Matrix& matrix, Int row, Int rows, Int column, Int columns) {
  return {matrix.data + row * matrix.rowStride + column * matrix.columnStride, rows, columns, matrix.rowStride,
          matrix.columnStride};
}

// Multiplies by one panel. `locate(product, first, count)` points the product at those rows of the panel.
template <typename Locate>
void multiplySlabs(const Rows& left, Int columns, Int stride, const Output& out, const Locate& locate) {
  const Int total = left.depth * left.runCount;
  const Int depth = evenShare(left.depth, kSlab / stride);
  const Int runs = depth < left.depth ? 1 : evenShare(left.runCount, kSlab / stride / depth);
  PanelProduct product{left, nullptr, stride, columns, out.data, out.stride};
  for (Int run = 0; run < left.runCount; run += runs) {
    for (Int at = 0; at < left.depth; at += depth) {
      product.left.data = left.data + at;
      product.left.depth = std::min(depth, left.depth - at);
      product.left.runs = left.runs + run;
      product.left.runCount = std::min(runs, left.runCount - run);
      const Int first = run * left.depth + at;
      const Int count = product.left.depth * product.left.runCount;
      product.accumulates = first > 0;
      product.epilogue = first + count == total ? &out.epilogue : nullptr;
      locate(product, first, count);
      kernels().multiplyPanel(product);
    }
  }
}

// Calls `body(rows, panel, out)` on each block and panel. A thread gets a share of the larger side, and all of the
// other.
template <typename Body>
void eachPiece(const Rows& left, const Panels& panels, Int columns, Int mostRows, const Output& out, const Body& body) {
  const Int depth = left.depth * left.runCount;
  const auto run = [&](Int firstRow, Int endRow, Int firstPanel, Int endPanel) {
    const Int height = piecesOf(evenShare(endRow - firstRow, mostRows), kWholeTiles) * kWholeTiles;
    for (Int row = firstRow; row < endRow; row += height) {
      for (Int panel = firstPanel; panel < endPanel; ++panel) {
        const Int column = panels.start(panel);
        body(someRows(left, row, std::min(height, endRow - row)), panel,
             Output{out.data + row * out.stride + column, out.stride, out.epilogue.at(row, column)});
      }
    }
  };
  const Int work = (left.count + kReadCost) * depth * columns;
  if (work < 2 * kProductGrain) return run(0, left.count, 0, panels.count());
  const Int threads = threadCount();
  const bool panelsDivide = panels.count() % threads == 0 || panels.count() > 8 * threads;
  if (left.count < 12 * threads || (left.count < columns && panelsDivide)) {
    const Int grain = piecesOf(kProductGrain * panels.count(), work);
    if (left.count > mostRows)
      return parallelFor(panels.count(), grain, [&](Int begin, Int end) { run(0, left.count, begin, end); });
    shareOut(panels.count(), std::min(threads, panels.count() / grain),
             [&](Int /*worker*/, Int panel) { run(0, left.count, panel, panel + 1); });
  } else {
    parallelFor(left.count, piecesOf(kProductGrain * left.count, work),
                [&](Int begin, Int end) { run(begin, end, 0, panels.count()); });
  }
}

void applyEpilogue(Int rows, Int columns, const Output& out) {
  for (Int row = 0; row < rows; ++row) {
    const Epilogue epilogue = out.epilogue.at(row, 0);
    float* sums = out.data + row * out.stride;
    for (Int column = 0; epilogue.bias && column < columns; ++column) sums[column] += epilogue.bias[column];
    for (Int column = 0; epilogue.addend && column < columns; ++column) sums[column] += epilogue.addend[column];
    for (Int column = 0; column < columns; ++column)
      sums[column] = std::min(std::max(sums[column], epilogue.low), epilogue.high);
  }
}

// Only the speed of reading the right side matters here.
void multiplyOneRow(const Rows& left, const PackedMatrix& right, const Output& out) {
  const Panels& panels = right.panels();
  const Int grain = piecesOf(kProductGrain, (1 + kReadCost) * left.depth * kernels().panelWidth);
  parallelFor(panels.count(), grain, [&](Int begin, Int end) {
    std::array<Epilogue, kStreams> epilogues;
    const auto productOf = [&](Int panel, int stream) {
      const Int column = panels.start(panel);
      epilogues[stream] = out.epilogue.at(0, column);
      return PanelProduct{
          left,  right.panel(panel), panels.stride(panel), panels.width(panel), out.data + column, out.stride,
          false, &epilogues[stream]};
    };
    const Int apart = std::max<Int>(std::min(end, panels.fullCount()) - begin, 0) / kStreams;
    for (Int panel = begin; panel < begin + apart; ++panel) {
      const std::array<PanelProduct, kStreams> products{productOf(panel, 0), productOf(panel + apart, 1),
                                                        productOf(panel + 2 * apart, 2),
                                                        productOf(panel + 3 * apart, 3)};
      kernels().multiplyStreams(products.data());
    }
    for (Int panel = begin + apart * kStreams; panel < end; ++panel) kernels().multiplyPanel(productOf(panel, 0));
  });
}

void multiplyByDots(const Rows& left, const Matrix& right, const Output& out) {
  const Int grain = piecesOf(kProductGrain, (left.count + kReadCost) * left.depth);
  parallelFor(right.columns, grain, [&](Int begin, Int end) {
    kernels().multiplyRows(left, right.data + begin * right.columnStride, right.columnStride, end - begin,
                           out.data + begin, out.stride);
  });
  applyEpilogue(left.count, right.columns, out);
}

}  // namespace

Panels::Panels(Int columns)
    : columns_(columns),
      lanes_(kernels().lanes),
      count_(piecesOf(columns, kernels().panelWidth)),
      narrow_(piecesOf(columns, lanes_) / count_),
      wider_(piecesOf(columns, lanes_) % count_) {}

Int Panels::fullCount() const {
  const Int full = kernels().panelWidth;
  return narrow_ * lanes_ == full ? count_ : stride(0) == full ? wider_ : 0;
}

void Filters::packPanel(const Panels& panels, Int panel, float* to) const {
  const Int depth = inputs * taps;
  const Int stride = panels.stride(panel);
  const Matrix whole{data + panels.start(panel) * depth, depth, panels.width(panel), 1, depth};
  if (taps == 1) return dense::packPanel(whole, to, stride);
  std::array<float, 4096> rows;
  for (Int first = 0, tap = 0, input = 0; first < depth;) {
    const Int count = std::min(std::ssize(rows) / stride, depth - first);
    dense::packPanel(part(whole, first, count, 0, whole.columns), rows.data(), stride);
    for (Int row = 0; row < count; ++row, ++first) {
      std::copy_n(rows.data() + row * stride, stride, to + (tap * inputs + input) * stride);
      if (++tap == taps) tap = 0, ++input;
    }
  }
}

PackedMatrix PackedMatrix::pack(const Matrix& matrix, float* to) {
  const Panels panels(matrix.columns);
  parallelFor(panels.count(), piecesOf(kSlab, matrix.rows * panels.stride(0)), [&](Int begin, Int end) {
    for (Int index = begin; index < end; ++index)
      packPanel(part(matrix, 0, matrix.rows, panels.start(index), panels.width(index)),
                to + panels.start(index) * matrix.rows, panels.stride(index));
  });
  return {to, matrix.rows, matrix.columns};
}

void multiply(const Rows& left, const PackedMatrix& right, const Output& out) {
  if (left.count == 1 && !left.starts) return multiplyOneRow(left, right, out);
  const Panels& panels = right.panels();
  const float* const end = right.panel(panels.count());
  // Windows overlap, so a block of them takes less room than its rows would.
  const Int rowSize = left.depth * (left.runCount > 1 ? 2 : 1);
  const bool staysCached = right.rows() * right.columns() <= kCachedRight;
  const Int mostRows =
      staysCached ? std::max<Int>(kSmallBlock / (rowSize + right.columns()), 96) : std::max<Int>(kBlock / rowSize, 144);
  eachPiece(left, panels, right.columns(), mostRows, out, [&](const Rows& rows, Int panel, const Output& piece) {
    const Int stride = panels.stride(panel);
    multiplySlabs(rows, panels.width(panel), stride, piece, [&](PanelProduct& product, Int first, Int count) {
      product.panel = right.panel(panel) + first * stride;
      product.upcoming = product.panel + count * stride;
      product.upcomingCount = std::min(count * stride, end - product.upcoming);
    });
  });
}

void multiply(const Rows& left, const Matrix& right, const Output& out) {
  if (right.rowStride == 1 && (left.count <= kFewRows || right.columns <= kFewRows) && left.depth >= kernels().lanes)
    return multiplyByDots(left, right, out);
  const Panels panels(right.columns);
  const Int mostRows = std::max<Int>(2 * kBlock / left.depth, 288);
  eachPiece(left, panels, right.columns, mostRows, out, [&](const Rows& rows, Int panel, const Output& piece) {
    const Int stride = panels.stride(panel);
    const Int width = panels.width(panel);
    const bool isUsable =
        right.columnStride == 1 && width == stride && (rows.count <= kRowsInPlace || right.rowStride == stride);
    alignas(Storage::kAlignment) std::array<float, kSlab> copy;
    multiplySlabs(rows, width, stride, piece, [&](PanelProduct& product, Int first, Int count) {
      const Matrix slab = part(right, first, count, panels.start(panel), width);
      if (!isUsable) packPanel(slab, copy.data(), stride);
      product.panel = isUsable ? slab.data : copy.data();
      product.panelStride = isUsable ? slab.rowStride : stride;
    });
  });
}

}  // namespace taper::rt::dense
