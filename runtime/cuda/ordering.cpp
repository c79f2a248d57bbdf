#include "runtime/cuda/ordering.h"

#include "runtime/cuda/programs.h"

namespace taper::rt::cuda {
namespace {

Long powerOfTwo(Long least) { return static_cast<Long>(std::bit_ceil<std::uint64_t>(least)); }

class Sorter {
 public:
  Sorter(const Tensor& input, Long length, bool descending) : rows_(input.layout.count() / length) {
    makeRoom(powerOfTwo(length));
    launch("makeEntries", count_,
           {.rows = rows_,
            .length = length,
            .input = input.address(),
            .inputType = static_cast<int>(input.dtype()),
            .descends = descending});
  }

  // Only a tile's first few can be among its row's, so long rows shrink before they are merged.
  void sortLeading(Long wanted) {
    const Long kept = powerOfTwo(wanted);
    while (width_ > kSortTile && kept <= kSortTile / 4) {
      sortTiles(kSortTile / 2, true);
      const Ref<Tensor> tiles = entries_;
      const Long tileCount = rows_ * width_ / kSortTile;
      makeRoom(width_ / kSortTile * kept);
      launch("keepLeading", count_, {.rows = tileCount, .length = kept, .input = tiles->address()});
    }
    sortTiles(std::min(width_, tile()) / 2, true);
    for (Long merged = kSortTile; merged < width_; merged *= 2) {
      for (Long half = merged; half >= kSortTile; half /= 2)
        launch("mergeAcrossTiles", count_ / 2, {.half = half, .flips = half == merged});
      sortTiles(kSortTile / 2, false);
    }
  }

  void list(const Tensor& positions) {
    const Long count = positions.layout.count();
    launch("listPositions", count, {.rows = rows_, .length = count / rows_, .output = positions.address()});
  }

 private:
  Long tile() const { return std::clamp<Long>(powerOfTwo(rows_ * width_), 2, kSortTile); }

  void makeRoom(Long width) {
    width_ = width;
    count_ = piecesOf(rows_ * width, tile()) * tile();
    entries_ = scratch(DType::Int8, {count_, sizeof(SortEntry)});
  }

  void launch(std::string_view name, Long items, SortArguments arguments) {
    arguments.entries = entries_->addressAs<SortEntry>();
    arguments.count = count_;
    arguments.width = width_;
    program_.launch(name, gridFor(items), arguments);
  }

  void sortTiles(Long half, bool flips) {
    program_.launch("sortTiles", {count_ / tile(), static_cast<int>(tile() / 2)},
                    SortArguments{.entries = entries_->addressAs<SortEntry>(), .half = half, .flips = flips});
  }

  Program& program_ = Program::of("sort.cu", "");
  Long rows_;
  Long width_ = 0;
  Long count_ = 0;
  Ref<Tensor> entries_;
};

}  // namespace

void sortRows(const Tensor& input, std::int64_t length, bool descending, const Tensor& positions) {
  Sorter sorter(input, length, descending);
  sorter.sortLeading(positions.layout.count() / (input.layout.count() / length));
  sorter.list(positions);
}

void search(const Tensor& rows, std::int64_t length, const Tensor& sought, std::int64_t perRow, bool afterEqual,
            const Tensor& places) {
  const SearchArguments arguments{
      rows.address(), sought.address(), places.addressAs<Long>(), places.layout.count(), length, perRow, afterEqual};
  Program::of("search.cu", alias("Element", rows.dtype())).launch("search", gridFor(arguments.count), arguments);
}

void suppressOverlaps(const Tensor& boxes, double threshold, const Tensor& kept) {
  const Long count = kept.layout.count();
  const Long words = piecesOf(count, kBoxesInWord);
  const Ref<Tensor> overlaps = scratch(DType::UInt64, {count + 1, words});
  const BoxArguments arguments{
      boxes.address(), overlaps->addressAs<unsigned long long>(), kept.addressAs<bool>(), count, words, threshold};
  Program& program = Program::of("boxes.cu", alias("Real", boxes.dtype()));
  program.launch("findOverlaps", gridFor(overlaps->layout.count()), arguments);
  program.launch("keepBest", {1, kBlockThreads}, arguments);
}

}  // namespace taper::rt::cuda
