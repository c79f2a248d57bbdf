#include "runtime/cpu/attention.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/dense/product.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using dense::Int;
using dense::PackedMatrix;

constexpr Int kQueriesAtOnce = 24;

// A tensor of four dimensions, whose rows are dense.
struct Heads {
  explicit Heads(Tensor& given)
      : tensor(given.layout.strides[3] == 1 || given.layout.sizes[3] == 1 ? Ref<Tensor>(given)
                                                                          : contiguousAs(given, DType::Float32)),
        data(tensor->elements<float>()),
        strides(tensor->layout.strides) {}

  float* row(Int batch, Int head, Int position) const {
    return data + batch * strides[0] + head * strides[1] + position * strides[2];
  }

  Ref<Tensor> tensor;
  float* data;
  const Dims& strides;
};

class Attention {
 public:
  Attention(Tensor& query, Tensor& key, Tensor& value, Tensor* mask, const Scoring& scoring, Tensor& out)
      : query_(query), key_(key), value_(value), out_(out), scoring_(scoring) {
    if (mask) mask_.emplace(*mask);
  }

  void run() const {
    const Int blocks = dense::piecesOf(queries_, height_);
    const Int count = query_.tensor->layout.sizes[0] * heads_ * blocks;
    const Int work = count * (height_ + 8) * keys_ * (features_ + outputs_);
    const Int shares = std::clamp<Int>(work / dense::kProductGrain, 1, std::min<Int>(threadCount(), count));
    const Int keyRoom = packs_ ? PackedMatrix::countFor(features_, keys_) : 0;
    const Int valueRoom = packs_ ? PackedMatrix::countFor(keys_, outputs_) : 0;
    const Int room = keyRoom + valueRoom + height_ * scoreStride_;
    const Storage scratch = Storage::allocate(shares * room * sizeof(float));
    std::vector<Int> packedHead(shares, -1);
    shareOut(count, shares, [&](Int share, Int item) {
      float* const keys = reinterpret_cast<float*>(scratch.data()) + share * room;
      const Int first = item % blocks * height_;
      const Block block{item / blocks / heads_, item / blocks % heads_, first, std::min(height_, queries_ - first),
                        keys + keyRoom + valueRoom};
      if (!packs_) return runInPlace(block);
      if (const Int head = item / blocks / sharing_; std::exchange(packedHead[share], head) != head) {
        PackedMatrix::pack(keysOf(block, keys_), keys);
        PackedMatrix::pack(valuesOf(block, keys_), keys + keyRoom);
      }
      runPacked(block, {keys, features_, keys_}, {keys + keyRoom, keys_, outputs_});
    });
  }

 private:
  struct Block {
    Int batch;
    Int head;
    Int first;
    Int count;
    float* scores;
  };

  Int visibleTo(Int queries) const { return scoring_.isCausal ? std::min(queries, keys_) : keys_; }

  dense::Rows queriesOf(const Block& block) const {
    return {query_.row(block.batch, block.head, block.first), block.count, features_, query_.strides[2]};
  }

  dense::Matrix keysOf(const Block& block, Int count) const {
    return {key_.row(block.batch, block.head / sharing_, 0), features_, count, 1, key_.strides[2]};
  }

  dense::Matrix valuesOf(const Block& block, Int count) const {
    return {value_.row(block.batch, block.head / sharing_, 0), count, outputs_, value_.strides[2], 1};
  }

  // Turns the scores into weights.
  dense::Rows normalise(const Block& block) const {
    const Int visible = visibleTo(block.first + block.count);
    for (Int row = 0; row < block.count; ++row) {
      float* scores = block.scores + row * scoreStride_;
      const Int own = visibleTo(block.first + row + 1);
      dense::kernels().softmax(scores, mask_ ? mask_->row(block.batch, block.head, block.first + row) : nullptr, own,
                               static_cast<float>(scoring_.scale));
      std::fill(scores + own, scores + visible, 0.0F);
    }
    return {block.scores, block.count, visible, scoreStride_};
  }

  void runInPlace(const Block& block) const {
    const Int visible = visibleTo(block.first + block.count);
    dense::kernels().multiplyRows(queriesOf(block), keysOf(block, visible).data, key_.strides[2], visible, block.scores,
                                  scoreStride_);
    dense::multiply(normalise(block), valuesOf(block, visible),
                    {out_.row(block.batch, block.head, block.first), out_.strides[2]});
  }

  // The left side may be shallower than the right, and the columns from `wanted` on may be left out.
  static void multiply(const dense::Rows& left, const PackedMatrix& right, Int wanted, float* out, Int outStride) {
    const dense::Panels& panels = right.panels();
    for (Int panel = 0; panel < panels.count() && panels.start(panel) < wanted; ++panel)
      dense::kernels().multiplyPanel(
          {left, right.panel(panel), panels.stride(panel), panels.width(panel), out + panels.start(panel), outStride});
  }

  void runPacked(const Block& block, const PackedMatrix& keys, const PackedMatrix& values) const {
    multiply(queriesOf(block), keys, visibleTo(block.first + block.count), block.scores, scoreStride_);
    multiply(normalise(block), values, outputs_, out_.row(block.batch, block.head, block.first), out_.strides[2]);
  }

  Heads query_;
  Heads key_;
  Heads value_;
  Heads out_;
  std::optional<Heads> mask_;
  const Scoring& scoring_;
  const Int heads_ = query_.tensor->layout.sizes[1];
  const Int queries_ = query_.tensor->layout.sizes[2];
  const Int features_ = query_.tensor->layout.sizes[3];
  const Int sharing_ = heads_ / key_.tensor->layout.sizes[1];
  const Int keys_ = key_.tensor->layout.sizes[2];
  const Int outputs_ = value_.tensor->layout.sizes[3];
  const Int height_ = std::min(queries_, kQueriesAtOnce);
  const Int scoreStride_ = dense::wholeVectors(keys_);
  const bool packs_ = queries_ > dense::kFewRows;
};

}  // namespace

Ref<Tensor> attend(Tensor& query, Tensor& key, Tensor& value, const Scoring& scoring) {
  for (const Tensor* each : {&query, &key, &value}) {
    if (each->rank() != 4 || each->dtype() != DType::Float32 || each->layout.count() == 0)
      raise(ErrorKind::RuntimeError, "attention needs float32 tensors with four dimensions and with elements");
  }
  const Dims& q = query.layout.sizes;
  const Dims& k = key.layout.sizes;
  const Dims& v = value.layout.sizes;
  if (k[0] != q[0] || v[0] != q[0] || k[1] != v[1] || q[1] % k[1] != 0 || k[2] != v[2] || k[3] != q[3])
    raise(ErrorKind::RuntimeError, "a query of size {} cannot attend to keys of size {} and values of size {}",
          toString(q), toString(k), toString(v));
  Ref<Tensor> mask;
  if (scoring.mask) {
    if (scoring.mask->dtype() != DType::Float32) raise(ErrorKind::RuntimeError, "the mask must be float32");
    const Dims scores{q[0], q[1], q[2], k[2]};
    mask = scoring.mask->view(scores, broadcastStrides(scoring.mask->layout, scores));
  }
  const bool interleaves = q[3] == v[3] && q[1] > 1 && q[2] > 1 && query.layout.strides[1] < query.layout.strides[2];
  Ref<Tensor> out = Tensor::result(
      Layout::dense(DType::Float32, {q[0], q[1], q[2], v[3]}, interleaves ? Dims{0, 2, 1, 3} : Dims{0, 1, 2, 3}));
  if (!out->isAbstract()) Attention(query, key, value, mask.get(), scoring, *out).run();
  return out;
}

}  // namespace taper::rt
