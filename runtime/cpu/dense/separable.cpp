#include "runtime/cpu/dense/separable.h"

#include <array>

#include "runtime/cpu/parallel.h"
#include "runtime/tensor/storage.h"

namespace taper::rt::dense {
namespace {

constexpr Int kBandPixels = 48;  // Enough rows for a product to run at full speed.

// Runs some rows of the output, which are numbered through all the images.
class Bands {
 public:
  Bands(const Separable& job, const float* input, float* out) : job_(job), input_(input), out_(out) {}

  Int scratchCount() const { return (1 + ringRows_) * inputRoom_ + (job_.after ? bandRows_ * outputRoom_ : 0); }

  void run(Int begin, Int end, float* scratch) const {
    const float* zeros = scratch;
    std::fill_n(scratch, inputRoom_, 0.0F);
    Ring ring{scratch + inputRoom_};
    float* const band = ring.rows + ringRows_ * inputRoom_;
    std::array<const float*, Separable::kTallestWindow> inputs;
    DepthwiseRow row = job_.row;
    row.inputs = inputs.data();
    for (Int index = begin, first = begin; index < end; ++index) {
      for (Int tap = 0; tap < row.windowHeight; ++tap) {
        const Int y = index % job_.outputHeight * job_.stride + tap * job_.dilation - job_.padding;
        inputs[tap] =
            y < 0 || y >= job_.inputHeight ? zeros : inputRow(index / job_.outputHeight * job_.inputHeight + y, ring);
      }
      row.out = job_.after ? band + (index - first) * outputCount_ : out_ + index * outputCount_;
      row.epilogue = job_.row.epilogue.at(index * row.outputWidth, 0);
      kernels().depthwise(row);
      if (!job_.after || (index + 1 - first < bandRows_ && index + 1 < end)) continue;
      const Int pixel = first * row.outputWidth;
      const Int columns = job_.after->weights.columns();
      multiply({band, (index + 1 - first) * row.outputWidth, row.channels, row.channels}, job_.after->weights,
               {out_ + pixel * columns, columns, job_.after->epilogue.at(pixel, 0)});
      first = index + 1;
    }
  }

 private:
  // The latest rows of the first product. Those of one window all have places of their own.
  struct Ring {
    float* rows;
    std::array<Int, Separable::kTallestWindow> held{};  // One more than the number of the row in each place.
  };

  const float* inputRow(Int index, Ring& ring) const {
    const Int width = job_.row.inputWidth;
    if (!job_.before) return input_ + index * width * job_.row.channels;
    float* const place = ring.rows + index % ringRows_ * inputRoom_;
    const Int depth = job_.before->weights.rows();
    if (std::exchange(ring.held[index % ringRows_], index + 1) != index + 1)
      multiply({input_ + index * width * depth, width, depth, depth}, job_.before->weights,
               {place, job_.row.channels, job_.before->epilogue});
    return place;
  }

  const Separable& job_;
  const float* input_;
  float* out_;
  const Int inputRoom_ = wholeVectors(job_.row.inputWidth * job_.row.channels);
  const Int outputCount_ = job_.row.outputWidth * job_.row.channels;
  const Int outputRoom_ = wholeVectors(outputCount_);
  const Int ringRows_ = job_.before ? job_.row.windowHeight : 0;
  const Int bandRows_ = piecesOf(kBandPixels, job_.row.outputWidth);
};

}  // namespace

void Separable::convolve(const float* input, float* out) const {
  const Int rows = images * outputHeight;
  const Int perChannel = 4 * row.windowHeight * row.windowWidth + (before ? before->weights.rows() : 0) +
                         (after ? after->weights.columns() : 0);
  const Int shares = std::clamp<Int>(rows * row.outputWidth * row.channels * perChannel / kProductGrain, 1,
                                     std::min<Int>(threadCount(), rows));
  const Bands bands(*this, input, out);
  const Storage scratch = Storage::allocate(shares * bands.scratchCount() * sizeof(float));
  shareOut(shares, shares, [&](Int /*thread*/, Int share) {
    bands.run(rows * share / shares, rows * (share + 1) / shares,
              reinterpret_cast<float*>(scratch.data()) + share * bands.scratchCount());
  });
}

}  // namespace taper::rt::dense
