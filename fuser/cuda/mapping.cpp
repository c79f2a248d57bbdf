#include "fuser/cuda/mapping.h"

#include "fuser/schedule.h"
#include "runtime/cuda/kernels/arguments.h"

namespace taper::fuser::cuda {
namespace {

using Int = std::int64_t;
using Kind = Statement::Kind;
using rt::cuda::kBlockThreads;
using rt::cuda::kWarp;

constexpr int kWidestPack = 8;
constexpr Int kLargestBlock = 1024;
constexpr Int kBusyThreads = 1 << 16;  // So many keep any device busy.
constexpr Int kTripsPerThread = 4;     // Enough loads at once to hide their latency.
constexpr Int kShortPass = 16;         // Not worth combining.

Int powerOfTwo(Int least) { return static_cast<Int>(std::bit_ceil<std::uint64_t>(least)); }

bool isLeaf(const Statements& body) { return std::ranges::count(body, Kind::Loop, &Statement::kind) == 0; }

class Mapper {
 public:
  Mapper(const Plan& plan, const Nest& nest) : plan_(plan), nest_(nest) {}

  // Empty if a row buffer would not stay in registers.
  std::optional<Mapping> run() {
    mapping_.items = chainFrom({.body = &nest_.body});
    for (const Statement& statement : *mapping_.items.body) {
      mapping_.cooperates = mapping_.cooperates || statement.kind == Kind::Start;
      const Loop* loop = statement.loop.get();
      if (loop) mapping_.passes[loop] = chainFrom({.loops = {loop}, .body = &loop->body});
    }
    chooseTeam();
    bool fits = true;
    forEachStatement(nest_.body, nullptr, [&](const Statement& statement, const Loop* loop) {
      if (!usesRow(statement)) return;
      const auto pass = mapping_.passes.find(loop);
      fits = fits && pass != mapping_.passes.end() && isLeaf(loop->body) && loop->extent <= kMostKept * mapping_.team &&
             !plan_.kernel.symbols.areIn(mapping_.team);
    });
    return fits ? std::optional(mapping_) : std::nullopt;
  }

 private:
  bool usesRow(const Statement& statement) const {
    return isAccess(statement) && plan_.kernel.buffers[statement.access.buffer].role == Buffer::Role::Row;
  }

  Chain chainFrom(Chain chain) const {
    const auto isPreamble = [&](const Statement& statement) {
      return statement.kind == Kind::Compute || (statement.kind == Kind::Fetch && !usesRow(statement));
    };
    while (!isLeaf(*chain.body) && std::ranges::count_if(*chain.body, isPreamble) + 1 == std::ssize(*chain.body)) {
      const Loop* loop = std::ranges::find(*chain.body, Kind::Loop, &Statement::kind)->loop.get();
      chain.loops.push_back(loop);
      chain.preambles.push_back(std::exchange(chain.body, &loop->body));
    }
    if (!chain.loops.empty() && isLeaf(*chain.body)) chain.pack = packFor(*chain.loops.back());
    return chain;
  }

  // The same for all loops over one variable, so that a thread meets the same elements in each pass.
  int packFor(const Loop& loop) const {
    Int pack = kWidestPack;
    std::vector<const Access*> dense;
    forEachStatement(nest_.body, nullptr, [&](const Statement& statement, const Loop* /*loop*/) {
      if (!isAccess(statement) || usesRow(statement) || statement.access.address.coefficient(loop.variable) != 1)
        return;
      dense.push_back(&statement.access);
      pack = std::min(pack, kPackBytes / rt::sizeOf(plan_.kernel.buffers[statement.access.buffer].dtype));
    });
    const auto isPacked = [&](const Access* access) {
      return plan_.isPacked(nest_, *access, loop.variable, static_cast<int>(pack));
    };
    while (pack > 1 && (loop.extent % pack != 0 || std::ranges::none_of(dense, isPacked))) pack /= 2;
    return static_cast<int>(pack);
  }

  // Whether more of the passes' reads run along the items than along the passes themselves.
  bool readsAcrossItems() const {
    if (mapping_.items.loops.empty()) return false;
    const Variable across = mapping_.items.loops.back()->variable;
    int votes = 0;
    for (const auto& [loop, pass] : mapping_.passes) {
      const Variable along = pass.loops.back()->variable;
      forEachStatement(*pass.body, loop, [&](const Statement& statement, const Loop* /*loop*/) {
        if (!isAccess(statement) || usesRow(statement)) return;
        const Affine& address = statement.access.address;
        votes += (address.coefficient(across) == 1 ? 1 : 0) - (address.coefficient(along) == 1 ? 1 : 0);
      });
    }
    return votes > 0;
  }

  void chooseTeam() {
    Int longest = 1;
    for (const auto& pass : mapping_.passes) longest = std::max(longest, pass.second.count());
    const Int items = mapping_.items.count();
    mapping_.threads = kBlockThreads;
    if (!mapping_.cooperates) return void(mapping_.team = longest);
    const Int usual = powerOfTwo((longest + kTripsPerThread - 1) / kTripsPerThread);
    const Int filling = powerOfTwo((kBusyThreads + items - 1) / items);
    if (readsAcrossItems()) {
      const Int width = std::min<Int>(powerOfTwo(items), kWarp);
      mapping_.team = longest <= kShortPass ? 1 : std::min({usual, filling, kLargestBlock / width});
      mapping_.teamIsAdjacent = false;
      mapping_.threads = static_cast<int>(std::max<Int>(mapping_.team * width, kBlockThreads));
    } else {
      // A short pass whose length is no power of two would leave many of a team idle.
      const Int widest = std::min(powerOfTwo(longest), kLargestBlock);
      const bool isAlone = longest <= kShortPass && widest != longest;
      mapping_.team = isAlone ? 1 : std::min(std::max({usual, filling, Int{kWarp}}), widest);
      mapping_.threads = static_cast<int>(std::max<Int>(mapping_.team, kBlockThreads));
    }
    mapping_.cooperates = mapping_.team > 1;
  }

  const Plan& plan_;
  const Nest& nest_;
  Mapping mapping_;
};

}  // namespace

Int Chain::count() const {
  Int count = 1;
  for (const Loop* loop : loops) count *= loop->extent;
  return count / pack;
}

bool Plan::isPacked(const Nest& nest, const Access& access, Variable variable, int pack) const {
  const auto keepsAlignment = [&](const auto& term) {
    return term.first == variable || nest.expressions->extents[term.first] == 1 || term.second % pack == 0;
  };
  const bool startsAligned = access.buffer >= std::ssize(starts) || starts[access.buffer] % kPackBytes == 0;
  return pack > 1 && kernel.buffers[access.buffer].role != Buffer::Role::Row && startsAligned &&
         access.address.coefficient(variable) == 1 && access.address.constant % pack == 0 &&
         std::ranges::all_of(access.address.terms, keepsAlignment);
}

void forEachStatement(const Statements& statements, const Loop* loop,
                      const std::function<void(const Statement&, const Loop*)>& visit) {
  for (const Statement& statement : statements) {
    visit(statement, loop);
    if (statement.loop) forEachStatement(statement.loop->body, statement.loop.get(), visit);
  }
}

std::optional<Plan> plan(const Outline& outline) {
  for (const bool keepsRows : {true, false}) {
    std::optional<Kernel> kernel = fuser::plan(outline, {1, true, keepsRows});
    if (!kernel) break;
    Plan made{std::move(*kernel), outline.starts};
    for (const Nest& nest : made.kernel.nests) {
      if (const std::optional<Mapping> mapping = Mapper(made, nest).run()) made.mappings.push_back(*mapping);
    }
    if (made.mappings.size() == made.kernel.nests.size()) return made;
  }
  return std::nullopt;
}

}  // namespace taper::fuser::cuda
