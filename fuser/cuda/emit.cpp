#include "fuser/cuda/emit.h"

#include <fmt/format.h>

#include <set>

#include "ir/cuda_text.h"

namespace taper::fuser::cuda {
namespace {

using Int = std::int64_t;
using ir::ScalarId;
using ir::ScalarOp;
using Kind = Statement::Kind;

constexpr int kUnrolledTrips = 4;

// The functions that reductions combine with, which all the nests share.
class Combiners {
 public:
  std::string nameOf(const ir::TensorRule& rule, rt::DType dtype) {
    const auto [entry, isNew] = names_.try_emplace({&rule, dtype}, fmt::format("combine{}", names_.size()));
    if (isNew) definitions += "\n" + ir::cuda::function(entry->second, rule, dtype);
    return entry->second;
  }

  std::string definitions;

 private:
  std::map<std::pair<const ir::TensorRule*, rt::DType>, std::string> names_;
};

class NestEmitter {
 public:
  NestEmitter(const Plan& plan, std::size_t index, Combiners& combiners, std::string& out)
      : plan_(plan),
        kernel_(plan.kernel),
        nest_(plan.kernel.nests[index]),
        mapping_(plan.mappings[index]),
        scalars_(nest_.expressions->scalars),
        combiners_(combiners),
        out_(out) {
    out_ += '\n';
    open("extern \"C\" __global__ void __launch_bounds__({}) nest{}({})", mapping_.threads, index, parameters());
    findItem();
    declareRows();
    emitChain(mapping_.items, "item");
    close();
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.append(2 * depth_, ' ').append(fmt::format(format, std::forward<Arguments>(arguments)...)) += '\n';
  }

  template <typename... Arguments>
  void open(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    const std::string head = fmt::format(format, std::forward<Arguments>(arguments)...);
    line("{}{}{{", head, head.empty() ? "" : " ");
    ++depth_;
  }

  void close() { --depth_, line("}}"); }

  std::string number(Int value) const {
    const std::string text = spell(value, kernel_.symbols);
    return text.find('*') == std::string::npos ? text : "(" + text + ")";
  }

  std::string parameters() const {
    std::set<int> written;
    forEachStatement(nest_.body, nullptr, [&](const Statement& statement, const Loop* /*loop*/) {
      if (statement.kind == Kind::Store) written.insert(statement.access.buffer);
    });
    std::vector<std::string> texts;
    for (const std::size_t slot : parametersOf(kernel_, nest_)) {
      if (slot >= kernel_.buffers.size()) {
        texts.push_back(fmt::format("int64 n{}", slot - kernel_.buffers.size()));
      } else if (const Buffer& buffer = kernel_.buffers[slot]; buffer.role == Buffer::Role::Number) {
        texts.push_back(
            fmt::format("{} {}", rt::isFloating(buffer.dtype) ? "float64" : "int64", nameOfBuffer(kernel_, slot)));
      } else {
        texts.push_back(fmt::format("{}{}* __restrict__ {}", written.contains(static_cast<int>(slot)) ? "" : "const ",
                                    rt::nameOf(buffer.dtype), nameOfBuffer(kernel_, slot)));
      }
    }
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  // Arithmetic in 32 bits is several times as quick.
  bool hasSmallIndices() const {
    bool isSmall = kernel_.symbols.primes.empty() && mapping_.items.count() < INT32_MAX / mapping_.team;
    for (const Buffer& buffer : kernel_.buffers) isSmall = isSmall && buffer.count < INT32_MAX;
    for (const Int extent : nest_.expressions->extents) isSmall = isSmall && extent < INT32_MAX;
    for (const auto& pass : mapping_.passes) isSmall = isSmall && pass.second.count() < INT32_MAX;
    return isSmall;
  }

  void findItem() {
    line("using Index = {};", hasSmallIndices() ? "uint32" : "uint64");
    const std::string items = number(mapping_.items.count());
    const std::string team = number(mapping_.team);
    const Int across = mapping_.threads / mapping_.team;
    if (mapping_.team > 1 && !mapping_.teamIsAdjacent) {
      line("const Index lane = threadIdx.x / {};", across);
      line("Index item = Index(blockIdx.x) * {0} + threadIdx.x % {0};", across);
    } else {
      line("Index item = Index(blockIdx.x) * {} + threadIdx.x;", mapping_.threads);
      if (mapping_.team > 1) line("const Index lane = item % {};", team), line("item /= {};", team);
    }
    // Every thread has to reach a barrier, so the spare ones repeat the last item.
    mapping_.cooperates ? line("if (item >= {0}) item = {0} - 1;", items) : line("if (item >= {}) return;", items);
  }

  Int tripsOf(const Chain& pass) const { return (pass.count() + mapping_.team - 1) / mapping_.team; }

  void declareRows() {
    forEachStatement(nest_.body, nullptr, [&](const Statement& statement, const Loop* loop) {
      if (statement.kind != Kind::Store || !isRow(statement.access)) return;
      const Chain& pass = mapping_.passes.at(loop);
      line("{} {}[{}][{}];", typeOf(statement.value), nameOfBuffer(kernel_, statement.access.buffer), tripsOf(pass),
           pass.pack);
    });
  }

  bool isRow(const Access& access) const { return kernel_.buffers[access.buffer].role == Buffer::Role::Row; }
  std::string_view typeOf(ScalarId id) const { return rt::nameOf(scalars_[id].type); }
  std::string valueOf(ScalarId id) const { return ir::cuda::operand(scalars_, id); }
  std::string text(const Affine& affine) const { return spell(affine, *nest_.expressions, kernel_.symbols); }

  std::string placeOf(const Statement& statement) const {
    const Access& access = statement.access;
    if (const auto pack = packs_.find(&statement); pack != packs_.end()) return pack->second + ".items[k]";
    const std::string buffer = nameOfBuffer(kernel_, access.buffer);
    return isRow(access) ? fmt::format("{}[trip][{}]", buffer, isInPack_ ? "k" : "0")
                         : fmt::format("{}[{}]", buffer, text(access.address));
  }

  void emitChain(const Chain& chain, std::string_view position) {
    Int inner = chain.count();
    for (const Loop* loop : chain.loops) {
      const int pack = loop == chain.loops.back() ? chain.pack : 1;
      inner /= loop->extent / pack;
      line("{}Index i{} = {}{}{}{};", pack > 1 ? "" : "const ", loop->variable, position,
           inner > 1 ? " / " + number(inner) : "",
           loop == chain.loops.front() ? "" : " % " + number(loop->extent / pack),
           pack > 1 ? fmt::format(" * {}", pack) : "");
    }
    for (const Statements* preamble : chain.preambles) {
      for (const Statement& statement : *preamble) {
        if (!statement.loop) emit(statement, false);
      }
    }
    chain.pack > 1 ? emitPacked(chain) : emit(*chain.body, &chain == &mapping_.items);
  }

  // All the wide loads come first, so that they are in flight together.
  void emitPacked(const Chain& chain) {
    const Variable variable = chain.loops.back()->variable;
    std::vector<std::string> stores;
    for (const Statement& statement : *chain.body) {
      if (!isAccess(statement) || !plan_.isPacked(nest_, statement.access, variable, chain.pack)) continue;
      const std::string& name = packs_[&statement] = fmt::format("pack{}", packs_.size());
      const std::string type = fmt::format("Pack<{}, {}>", typeOf(statement.value), chain.pack);
      const std::string place =
          fmt::format("{} + ({})", nameOfBuffer(kernel_, statement.access.buffer), text(statement.access.address));
      if (statement.kind == Kind::Fetch) {
        line("const auto {} = {}::at({});", name, type, place);
      } else {
        line("{} {};", type, name);
        stores.push_back(fmt::format("{}::at({}) = {};", type, place, name));
      }
    }
    line("#pragma unroll");
    open("for (int k = 0; k < {}; ++k, ++i{})", chain.pack, variable);
    isInPack_ = true;
    emit(*chain.body, false);
    isInPack_ = false;
    close();
    if (!stores.empty()) line("i{} -= {};", variable, chain.pack);
    for (const std::string& store : stores) line("{}", store);
  }

  void emitPass(const Chain& pass) {
    const Int count = pass.count();
    const std::string first = mapping_.team > 1 ? "lane" : "0";
    const bool isFixed = !kernel_.symbols.areIn(count) && !kernel_.symbols.areIn(mapping_.team);
    if (isFixed && tripsOf(pass) * pass.pack <= kMostKept + pass.pack) {
      line("#pragma unroll");
      open("for (int trip = 0; trip < {}; ++trip)", tripsOf(pass));
      line("const Index at = {} + trip * {};", first, mapping_.team);
      if (count % mapping_.team != 0) line("if (at >= {}) continue;", count);
    } else {
      line("#pragma unroll {}", kUnrolledTrips);
      open("for (Index at = {}; at < {}; at += {})", first, number(count), number(mapping_.team));
    }
    emitChain(pass, "at");
    close();
  }

  // A team's threads each add up only a part, so a long sum seldom needs the wider type that the schedule gave it.
  rt::DType accumulatorFor(const Statement& start, bool isShared) const {
    const ir::Scalar& scalar = scalars_[start.value];
    Int length = 1;
    for (const Variable variable : nest_.expressions->reductions[scalar.payload].variables)
      length *= nest_.expressions->extents[variable];
    return isShared && length / mapping_.team <= kLongestNarrowSum ? scalar.type : start.dtype;
  }

  const ir::TensorRule& ruleOf(ScalarId id) const { return *nest_.expressions->reductions[scalars_[id].payload].rule; }

  void finish(ScalarId id, bool isShared) {
    const rt::DType dtype = accumulators_.at(id);
    const std::string combine = fmt::format("[]({0} a, {0} b) {{ return {1}(a, b); }}", rt::nameOf(dtype),
                                            combiners_.nameOf(ruleOf(id), dtype));
    if (!isShared) return line("const {} v{} = total{};", typeOf(id), id, id);
    if (mapping_.teamIsAdjacent)
      return line("const {} v{} = acrossAdjacent<{}, {}>(total{}, {});", typeOf(id), id, mapping_.team,
                  mapping_.threads, id, combine);
    line("const {} v{} = acrossSpaced<{}>(total{}, lane, {}, {}, {});", typeOf(id), id, mapping_.threads, id,
         mapping_.team, mapping_.threads / mapping_.team, combine);
  }

  std::string computation(ScalarId id) const {
    const ir::Scalar& scalar = scalars_[id];
    if (scalar.op == ScalarOp::Parameter) return nameOfBuffer(kernel_, scalar.payload);
    return scalar.op == ScalarOp::Index ? text(nest_.expressions->accesses[scalar.payload].address)
                                        : ir::cuda::expression(scalars_, id);
  }

  void emit(const Statements& statements, bool isOfItem) {
    for (const Statement& statement : statements) emit(statement, isOfItem);
  }

  void emit(const Statement& statement, bool isOfItem) {
    const ScalarId id = statement.value;
    const bool isShared = isOfItem && mapping_.team > 1;
    switch (statement.kind) {
      case Kind::Compute: return line("const {} v{} = {};", typeOf(id), id, computation(id));
      case Kind::Fetch: return line("const {} v{} = {};", typeOf(id), id, placeOf(statement));
      case Kind::Store: return line("{}{} = {};", isShared ? "if (lane == 0) " : "", placeOf(statement), valueOf(id));
      case Kind::Start: {
        const rt::DType dtype = accumulators_[id] = accumulatorFor(statement, isShared);
        return line("{} total{} = {};", rt::nameOf(dtype), id, ir::cuda::constant(ruleOf(id).identityIn(dtype), dtype));
      }
      case Kind::Accumulate:
        return line("total{0} = {1}(total{0}, {2});", id, combiners_.nameOf(ruleOf(id), accumulators_.at(id)),
                    valueOf(scalars_[id].operands[0]));
      case Kind::Finish: return finish(id, isShared);
      case Kind::Prefetch: return;
      case Kind::Loop:
        if (isOfItem) return emitPass(mapping_.passes.at(statement.loop.get()));
        open("for (Index i{0} = 0; i{0} < {1}; ++i{0})", statement.loop->variable, number(statement.loop->extent));
        emit(statement.loop->body, false);
        close();
    }
  }

  const Plan& plan_;
  const Kernel& kernel_;
  const Nest& nest_;
  const Mapping& mapping_;
  const ir::ScalarGraph& scalars_;
  Combiners& combiners_;
  std::string& out_;
  std::size_t depth_ = 0;
  std::map<const Statement*, std::string> packs_;
  std::map<ScalarId, rt::DType> accumulators_;
  bool isInPack_ = false;
};

}  // namespace

std::vector<std::size_t> parametersOf(const Kernel& kernel, const Nest& nest) {
  std::set<std::size_t> slots;
  forEachStatement(nest.body, nullptr, [&](const Statement& statement, const Loop* /*loop*/) {
    if (isAccess(statement) && kernel.buffers[statement.access.buffer].role != Buffer::Role::Row)
      slots.insert(statement.access.buffer);
    if (statement.kind != Kind::Compute) return;
    if (const ir::Scalar& scalar = nest.expressions->scalars[statement.value]; scalar.op == ScalarOp::Parameter)
      slots.insert(scalar.payload);
  });
  for (std::size_t symbol = 0; symbol < kernel.symbols.primes.size(); ++symbol)
    slots.insert(kernel.buffers.size() + symbol);
  return {slots.begin(), slots.end()};
}

std::string emit(const Plan& plan) {
  Combiners combiners;
  std::string nests;
  for (std::size_t index = 0; index < plan.mappings.size(); ++index)
    const NestEmitter emitter(plan, index, combiners, nests);
  return "#include \"runtime/cuda/kernels/prelude.cuh\"\n" + ir::cuda::includesFor(nests) + combiners.definitions +
         nests;
}

}  // namespace taper::fuser::cuda
