// The kernels of kernels.h. The file that includes this has already defined, in an unnamed namespace: `Vector`, kLanes,
// kRegisters, splat, loadFirst, storeFirst and multiplyAdd.
#pragma once

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

constexpr int kPanelVectors = kRegisters / 8;

// As many rows as leave registers for a row of the panel, and an address register for each.
constexpr int mostRows(int vectors) { return std::min(8, (kRegisters - 2 - vectors) / vectors); }

[[gnu::always_inline]] inline Vector load(const float* from) {
  Vector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

[[gnu::always_inline]] inline void store(float* to, Vector value) { __builtin_memcpy(to, &value, sizeof value); }

[[gnu::always_inline]] inline Vector load(const float* from, Int count) {
  return count >= kLanes ? load(from) : loadFirst(from, count);
}

[[gnu::always_inline]] inline void store(float* to, Vector value, Int count) {
  count >= kLanes ? store(to, value) : storeFirst(to, value, count);
}

// NaN passes through.
[[gnu::always_inline]] inline Vector clamp(Vector value, Vector low, Vector high) {
  const Vector raised = value < low ? low : value;
  return raised > high ? high : raised;
}

#define TAPER_UNROLLED _Pragma("GCC unroll 32") for

template <int R, int V>
[[gnu::always_inline]] inline void storeTile(Vector (&sums)[R][V], const PanelProduct& product, Int first) {
  const Int last = product.columns - (V - 1) * kLanes;
  const auto lanesOf = [last](int vector) { return vector == V - 1 ? last : kLanes; };
  float* const out = product.out + first * product.outStride;
  const Int outStride = product.outStride;
  if (product.accumulates) {
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] += load(out + r * outStride + v * kLanes, lanesOf(v));
  }
  if (const Epilogue* epilogue = product.epilogue) {
    if (epilogue->bias) {
      TAPER_UNROLLED(int v = 0; v < V; ++v) {
        const Vector bias = load(epilogue->bias + v * kLanes, lanesOf(v));
        TAPER_UNROLLED(int r = 0; r < R; ++r) sums[r][v] += bias;
      }
    }
    if (epilogue->addend) {
      TAPER_UNROLLED(int r = 0; r < R; ++r) {
        const float* addend = epilogue->addend + (first + r) * epilogue->addendStride;
        TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] += load(addend + v * kLanes, lanesOf(v));
      }
    }
    if (epilogue->low != Epilogue().low || epilogue->high != Epilogue().high) {
      const Vector low = splat(epilogue->low);
      const Vector high = splat(epilogue->high);
      TAPER_UNROLLED(int r = 0; r < R; ++r)
      TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] = clamp(sums[r][v], low, high);
    }
  }
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) store(out + r * outStride + v * kLanes, sums[r][v], lanesOf(v));
}

template <int R, int V>
[[gnu::always_inline]] inline void addProducts(Vector (&sums)[R][V], const float* const (&rows)[R], Int at,
                                               const float* panel) {
  Vector factors[V];
  TAPER_UNROLLED(int v = 0; v < V; ++v) factors[v] = load(panel + v * kLanes);
  TAPER_UNROLLED(int r = 0; r < R; ++r) {
    const Vector element = splat(rows[r][at]);
    TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] = multiplyAdd(element, factors[v], sums[r][v]);
  }
}

// R rows by V vectors of sums stay in registers. `upcoming` moves on by `pace` bytes at each step.
template <int R, int V>
[[gnu::noinline]] void multiplyTile(const PanelProduct& product, Int first, const char* upcoming, Int pace) {
  // A small tile has several sets of sums, or each step would wait for the one before.
  constexpr int kChains = R * V >= 8 ? 1 : R * V >= 4 ? 2 : 4;
  const Rows& left = product.left;
  Vector sums[kChains][R][V] = {};
  const float* panel = product.panel;
  const Int panelStride = product.panelStride;
  const Int depth = left.depth;
  for (Int run = 0; run < left.runCount; ++run) {
    const float* rows[R];
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    rows[r] = left.data + left.runs[run] + (left.starts ? left.starts[first + r] : (first + r) * left.stride);
    Int at = 0;
    for (; at + kChains <= depth; at += kChains) {
      TAPER_UNROLLED(int chain = 0; chain < kChains; ++chain, panel += panelStride)
      addProducts(sums[chain], rows, at + chain, panel);
      if constexpr (R > 2) __builtin_prefetch(upcoming += pace, 0, 2);
    }
    for (; kChains > 1 && at < depth; ++at, panel += panelStride) addProducts(sums[0], rows, at, panel);
  }
  TAPER_UNROLLED(int chain = 1; chain < kChains; ++chain)
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) sums[0][r][v] += sums[chain][r][v];
  storeTile(sums[0], product, first);
}

template <int V, int... Row>
void multiplyTiles(const PanelProduct& product, std::integer_sequence<int, Row...> /*heights*/) {
  static constexpr decltype(&multiplyTile<1, V>) kTiles[] = {multiplyTile<Row + 1, V>...};
  const Int rows = product.left.count;
  const Int tiles = (rows + mostRows(V) - 1) / mostRows(V);
  const Int steps = product.left.depth * product.left.runCount;
  const Int bytes = product.upcomingCount * Int{sizeof(float)};
  const Int pace = bytes > 0 ? std::min<Int>(64, (bytes + tiles * steps - 1) / (tiles * steps)) : 0;
  const auto* upcoming = reinterpret_cast<const char*>(pace > 0 ? product.upcoming : product.panel);
  // The rows are shared out evenly, since a last tile of one or two would take nearly as long as a full one.
  const Int shorter = rows / tiles;
  const Int taller = rows % tiles;
  for (Int tile = 0, first = 0; tile < tiles; ++tile, upcoming += pace * steps) {
    const Int height = shorter + (tile < taller ? 1 : 0);
    kTiles[height - 1](product, first, upcoming, pace);
    first += height;
  }
}

template <int V = kPanelVectors>
void multiplyPanel(const PanelProduct& product) {
  if constexpr (V > 1) {
    if (product.columns <= (V - 1) * kLanes) return multiplyPanel<V - 1>(product);
  }
  multiplyTiles<V>(product, std::make_integer_sequence<int, mostRows(V)>());
}

template <int Width, std::size_t... Lane>
[[gnu::always_inline]] inline Vector withHalvesAdded(Vector value, std::index_sequence<Lane...> lanes) {
  if constexpr (Width == 0) {
    return value;
  } else {
    return withHalvesAdded<Width / 2>(value + __builtin_shufflevector(value, value, (Lane ^ Width)...), lanes);
  }
}

[[gnu::always_inline]] inline float sumOf(Vector value) {
  return withHalvesAdded<kLanes / 2>(value, std::make_index_sequence<kLanes>())[0];
}

template <int R, int C>
[[gnu::always_inline]] inline void addDotProducts(Vector (&sums)[R][C], const float* left, Int leftStride,
                                                  const float* right, Int rightStride, Int count) {
  TAPER_UNROLLED(int c = 0; c < C; ++c) {
    const Vector factor = load(right + c * rightStride, count);
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    sums[r][c] = multiplyAdd(load(left + r * leftStride, count), factor, sums[r][c]);
  }
}

template <int R, int C>
void dotTile(const float* left, Int leftStride, const float* right, Int rightStride, Int depth, float* out,
             Int outStride) {
  Vector sums[R][C] = {};
  Int at = 0;
  for (; at + kLanes <= depth; at += kLanes)
    addDotProducts(sums, left + at, leftStride, right + at, rightStride, kLanes);
  if (at < depth) addDotProducts(sums, left + at, leftStride, right + at, rightStride, depth - at);
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int c = 0; c < C; ++c) out[r * outStride + c] = sumOf(sums[r][c]);
}

template <int C>
void dotColumns(const Rows& left, const float* right, Int rightStride, float* out, Int outStride) {
  for (Int row = 0; row < left.count; row += 2) {
    (row + 1 < left.count ? dotTile<2, C> : dotTile<1, C>)(left.data + row * left.stride, left.stride, right,
                                                           rightStride, left.depth, out + row * outStride, outStride);
  }
}

void multiplyRows(const Rows& left, const float* right, Int rightStride, Int columns, float* out, Int outStride) {
  Int column = 0;
  for (; column + 4 <= columns; column += 4)
    dotColumns<4>(left, right + column * rightStride, rightStride, out + column, outStride);
  for (; column < columns; ++column)
    dotColumns<1>(left, right + column * rightStride, rightStride, out + column, outStride);
}

// Swaps the blocks of this width on either side of the diagonal, and then the smaller ones inside them.
template <int Width, std::size_t... Lane>
[[gnu::always_inline]] inline void transposeSquare(Vector (&rows)[kLanes], std::index_sequence<Lane...> lanes) {
  if constexpr (Width > 0) {
    TAPER_UNROLLED(int row = 0; row < kLanes; ++row) {
      if ((row & Width) != 0) continue;
      const Vector upper = rows[row];
      const Vector lower = rows[row | Width];
      rows[row] = __builtin_shufflevector(upper, lower, ((Lane & Width) != 0 ? kLanes + Lane - Width : Lane)...);
      rows[row | Width] =
          __builtin_shufflevector(upper, lower, ((Lane & Width) != 0 ? kLanes + Lane : Lane + Width)...);
    }
    transposeSquare<Width / 2>(rows, lanes);
  }
}

[[gnu::always_inline]] inline void transposeBlock(const float* from, Int fromStride, Int rows, Int columns, float* to,
                                                  Int toStride) {
  Vector square[kLanes];
  TAPER_UNROLLED(int row = 0; row < kLanes; ++row)
  square[row] = row < rows ? load(from + row * fromStride, columns) : Vector{};
  transposeSquare<kLanes / 2>(square, std::make_index_sequence<kLanes>());
  TAPER_UNROLLED(int column = 0; column < kLanes; ++column) {
    if (column < columns) store(to + column * toStride, square[column], rows);
  }
}

void transpose(const float* from, Int fromStride, Int rows, Int columns, float* to, Int toStride) {
  // A band is tall enough to write whole cache lines, and short enough for its rows to stay in the cache.
  constexpr Int kBand = 32;
  for (Int band = 0; band < rows; band += kBand) {
    for (Int column = 0; column < columns; column += kLanes) {
      for (Int row = band; row < std::min(rows, band + kBand); row += kLanes) {
        const float* source = from + row * fromStride + column;
        float* target = to + column * toStride + row;
        if (row + kLanes <= rows && column + kLanes <= columns) {
          transposeBlock(source, fromStride, kLanes, kLanes, target, toStride);
        } else {
          transposeBlock(source, fromStride, rows - row, columns - column, target, toStride);
        }
      }
    }
  }
}

// Finishes and stores some channels of the pixels of a row.
class ChannelWriter {
 public:
  [[gnu::always_inline]] ChannelWriter(const DepthwiseRow& row, Int channel, Int count)
      : bias(row.epilogue.bias ? load(row.epilogue.bias + channel, count) : Vector{}),
        low_(splat(row.epilogue.low)),
        high_(splat(row.epilogue.high)),
        addend_(row.epilogue.at(0, channel).addend),
        addendStride_(row.epilogue.addendStride),
        out_(row.out + channel),
        channels_(row.channels),
        count_(count) {}

  [[gnu::always_inline]] void write(Int x, Vector sum) const {
    if (addend_) sum += load(addend_ + x * addendStride_, count_);
    store(out_ + x * channels_, clamp(sum, low_, high_), count_);
  }

  Vector bias;

 private:
  Vector low_;
  Vector high_;
  const float* addend_;
  Int addendStride_;
  float* out_;
  Int channels_;
  Int count_;
};

// P pixels from `x` on. With more than one, no window may reach the padding at the sides.
template <int P>
[[gnu::always_inline]] inline void depthwisePixels(const DepthwiseRow& row, Int x, Int channel, Int count,
                                                   const ChannelWriter& writer) {
  Vector sums[P];
  TAPER_UNROLLED(int p = 0; p < P; ++p) sums[p] = writer.bias;
  const float* weight = row.weights + channel;
  const Int step = row.stride * row.channels;
  for (Int y = 0; y < row.windowHeight; ++y) {
    for (Int tap = 0; tap < row.windowWidth; ++tap, weight += row.channels) {
      const Int place = x * row.stride + tap * row.dilation - row.padding;
      if (P == 1 && (place < 0 || place >= row.inputWidth)) continue;
      const Vector factor = load(weight, count);
      const float* input = row.inputs[y] + place * row.channels + channel;
      TAPER_UNROLLED(int p = 0; p < P; ++p) sums[p] = multiplyAdd(load(input + p * step, count), factor, sums[p]);
    }
  }
  TAPER_UNROLLED(int p = 0; p < P; ++p) writer.write(x + p, sums[p]);
}

[[gnu::always_inline]] inline void depthwiseChannels(const DepthwiseRow& row, Int channel, Int count) {
  constexpr int kPixels = 6;
  const ChannelWriter writer(row, channel, count);
  const Int reach = (kPixels - 1) * row.stride + (row.windowWidth - 1) * row.dilation;
  for (Int x = 0; x < row.outputWidth;) {
    const Int first = x * row.stride - row.padding;
    if (first >= 0 && first + reach < row.inputWidth && x + kPixels <= row.outputWidth) {
      depthwisePixels<kPixels>(row, x, channel, count, writer);
      x += kPixels;
    } else {
      depthwisePixels<1>(row, x++, channel, count, writer);
    }
  }
}

// The usual window: 3 by 3 with a padding of 1. The weights stay in registers, and each input is loaded once: a column
// of it is the end of one window, the middle of the next and the start of a third.
template <int Stride>
void depthwiseSliding(const DepthwiseRow& row, Int channel) {
  const ChannelWriter writer(row, channel, kLanes);
  const Int channels = row.channels;
  const Int width = row.inputWidth;
  Vector weights[3][3];
  const float* inputs[3];
  TAPER_UNROLLED(int y = 0; y < 3; ++y) {
    inputs[y] = row.inputs[y] + channel;
    TAPER_UNROLLED(int tap = 0; tap < 3; ++tap)
    weights[y][tap] = load(row.weights + (3 * y + tap) * channels + channel);
  }
  Vector current = writer.bias;
  Vector previous = {};
  for (Int x = 0; x < width; x += Stride) {
    Vector next = writer.bias;
    TAPER_UNROLLED(int y = 0; y < 3; ++y) {
      const Vector middle = load(inputs[y] + x * channels);
      current = multiplyAdd(middle, weights[y][1], current);
      if (Stride == 2 && x + 1 == width) continue;
      const Vector side = Stride == 1 ? middle : load(inputs[y] + (x + 1) * channels);
      Vector& ending = Stride == 1 ? previous : current;
      ending = multiplyAdd(side, weights[y][2], ending);
      next = multiplyAdd(side, weights[y][0], next);
    }
    if (Stride == 2) writer.write(x / 2, current);
    if (Stride == 1 && x > 0) writer.write(x - 1, previous);
    previous = current;
    current = next;
  }
  if (Stride == 1) writer.write(width - 1, previous);
}

void depthwise(const DepthwiseRow& row) {
  const bool slides =
      row.windowHeight == 3 && row.windowWidth == 3 && row.dilation == 1 && row.padding == 1 && row.stride <= 2;
  Int channel = 0;
  for (; channel + kLanes <= row.channels; channel += kLanes) {
    if (slides) {
      (row.stride == 1 ? depthwiseSliding<1> : depthwiseSliding<2>)(row, channel);
    } else {
      depthwiseChannels(row, channel, kLanes);
    }
  }
  if (channel < row.channels) depthwiseChannels(row, channel, row.channels - channel);
}

#undef TAPER_UNROLLED

constexpr Kernels kKernels{kLanes, kPanelVectors* kLanes, multiplyPanel<>, multiplyRows, transpose, depthwise};

}  // namespace
}  // namespace taper::rt::dense
