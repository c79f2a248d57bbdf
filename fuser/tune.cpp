#include <algorithm>

#include "fuser/schedule.h"

namespace taper::fuser {
namespace {

using Kind = Statement::Kind;

constexpr std::int64_t kCacheLine = 64;
constexpr std::int64_t kLongStep = 1024;
constexpr std::int64_t kRowsAhead = 16;
constexpr std::int64_t kTripsForAnyMachine = 64;

// A kernel that touches more than this would push its own results out of the caches before anyone read them.
constexpr std::int64_t kCachedBytes = 16 << 20;
constexpr std::int64_t kLargeBuffer = 2 << 20;

std::int64_t workOf(const Statements& statements) {
  std::int64_t work = 0;
  for (const Statement& statement : statements)
    work += statement.loop ? statement.loop->extent * workOf(statement.loop->body) : 1;
  return work;
}

std::int64_t iterationsOf(const Statements& statements) {
  std::int64_t most = 1;
  for (const Statement& statement : statements) {
    if (statement.loop) most = std::max(most, statement.loop->extent * iterationsOf(statement.loop->body));
  }
  return most;
}

bool hasEffects(const Kernel& kernel, const Statement& statement) {
  if (statement.loop)
    return std::ranges::any_of(statement.loop->body, [&](const Statement& inner) { return hasEffects(kernel, inner); });
  return statement.kind == Kind::Store && kernel.buffers[statement.access.buffer].role != Buffer::Role::Row;
}

// A loop can be shared out if every store is inside it. Each thread repeats what is outside, so the search stops where
// that would be another loop.
void chooseParallelLoop(const Kernel& kernel, Nest& nest) {
  Loop* best = nullptr;
  for (const Statements* body = &nest.body; !best || best->trips() < kTripsForAnyMachine;) {
    const auto stores = [&](const Statement& statement) { return hasEffects(kernel, statement); };
    const auto loops = std::ranges::count(*body, Kind::Loop, &Statement::kind);
    if (std::ranges::count_if(*body, stores) != 1 || (loops > 1 && best)) break;
    Loop* loop = std::ranges::find_if(*body, stores)->loop.get();
    if (!loop) break;
    if (!best || loop->trips() > best->trips()) best = loop;
    body = &loop->body;
  }
  if (!best) return;
  best->isParallel = true;
  nest.parallelExtent = best->extent;
  nest.parallelWidth = best->width;
}

// Streaming needs whole cache lines, from aligned vectors.
bool fillsLines(const Kernel& kernel, const Nest& nest, const Loop& loop, const Access& access) {
  const std::int64_t size = rt::sizeOf(kernel.buffers[access.buffer].dtype);
  const auto isAligned = [&](std::int64_t elements) { return elements * size % kCacheLine == 0; };
  const auto stepsByLines = [&](const auto& term) {
    return term.first == loop.variable || nest.expressions->extents[term.first] == 1 || isAligned(term.second);
  };
  return access.address.coefficient(loop.variable) == 1 && isAligned(loop.width) &&
         isAligned(access.address.constant) && std::ranges::all_of(access.address.terms, stepsByLines);
}

void streamOutputs(const Kernel& kernel, const Nest& nest, Statements& statements, const Loop* loop) {
  for (Statement& statement : statements) {
    if (statement.loop) streamOutputs(kernel, nest, statement.loop->body, statement.loop.get());
    if (statement.kind != Kind::Store || !loop || kernel.buffers[statement.access.buffer].role != Buffer::Role::Output)
      continue;
    statement.isStreaming = kernel.buffers[statement.access.buffer].bytes() >= kLargeBuffer &&
                            fillsLines(kernel, nest, *loop, statement.access);
  }
}

// While the later passes over a row work from the cache, memory would stand idle. So they fetch the next row.
void prefetchNextRows(const Kernel& kernel, Statements& statements, const Loop* outer) {
  std::vector<Loop*> passes;
  for (Statement& statement : statements) {
    if (statement.loop) prefetchNextRows(kernel, statement.loop->body, statement.loop.get());
    if (statement.loop && statement.loop->width > 1) passes.push_back(statement.loop.get());
  }
  if (!outer || passes.size() < 2) return;
  const Loop& first = *passes.front();
  Loop& last = *passes.back();
  for (const Statement& fetch : first.body) {
    const Affine& address = fetch.access.address;
    if (fetch.kind != Kind::Fetch || kernel.buffers[fetch.access.buffer].bytes() < kLargeBuffer) continue;
    if (address.coefficient(first.variable) != 1 || address.coefficient(outer->variable) == 0 ||
        first.extent % last.extent != 0)
      continue;
    for (std::int64_t start = 0; start < first.extent; start += last.extent) {
      Access next = fetch.access;
      next.address.constant += address.coefficient(outer->variable) + start;
      next.address.terms.erase(first.variable);
      next.address.terms[last.variable] = 1;
      last.body.push_back({.kind = Kind::Prefetch, .access = next});
    }
  }
}

// A reduction down columns steps too far for the processor's own prefetcher to follow.
void prefetchDownColumns(const Kernel& kernel, Statements& statements, const Loop* vectors) {
  for (const Statement& statement : statements) {
    Loop* loop = statement.loop.get();
    if (!loop) continue;
    prefetchDownColumns(kernel, loop->body, loop->width > 1 ? loop : vectors);
    for (std::size_t index = 0, count = vectors ? loop->body.size() : 0; index < count; ++index) {
      Access ahead = loop->body[index].access;
      const Buffer& buffer = kernel.buffers[ahead.buffer];
      const std::int64_t step = ahead.address.coefficient(loop->variable);
      if (loop->body[index].kind != Kind::Fetch || buffer.bytes() < kLargeBuffer ||
          ahead.address.coefficient(vectors->variable) != 1)
        continue;
      ahead.address.constant += kRowsAhead * step;
      if (step * rt::sizeOf(buffer.dtype) >= kLongStep && loop->extent > 2 * kRowsAhead)
        loop->body.push_back({.kind = Kind::Prefetch, .access = ahead});
    }
  }
}

}  // namespace

void tune(Kernel& kernel) {
  std::int64_t bytes = 0;
  for (const Buffer& buffer : kernel.buffers) bytes += buffer.bytes();
  for (Nest& nest : kernel.nests) {
    nest.work = workOf(nest.body);
    nest.iterations = iterationsOf(nest.body);
    chooseParallelLoop(kernel, nest);
    if (!kernel.symbols.primes.empty()) continue;  // The rest depends on how large the buffers are.
    prefetchDownColumns(kernel, nest.body, nullptr);
    if (bytes < kCachedBytes) continue;
    streamOutputs(kernel, nest, nest.body, nullptr);
    prefetchNextRows(kernel, nest.body, nullptr);
  }
}

}  // namespace taper::fuser
