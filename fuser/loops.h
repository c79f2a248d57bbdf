// The loop IR: the one description of a kernel, which a back end only has to print.
// A kernel is a sequence of nests. Statements name the scalars of their nest's Expressions, each after its operands.
#pragma once

#include <memory>
#include <string>

#include "fuser/affine.h"
#include "fuser/symbols.h"
#include "ir/tensor_rule.h"

namespace taper::fuser {

struct Buffer {
  // A Number is a scalar operand. A Row is private to a thread, and carries values from one inner loop to the next.
  enum class Role : std::uint8_t { Input, Number, Output, Temporary, Row };

  std::int64_t bytes() const { return count * rt::sizeOf(dtype); }

  Role role;
  rt::DType dtype;
  std::int64_t count;
};

struct Access {
  auto operator<=>(const Access&) const = default;

  int buffer = 0;
  Affine address;  // In elements.
};

struct Reduction {
  auto operator<=>(const Reduction&) const = default;

  const ir::TensorRule* rule;
  std::vector<Variable> variables;  // Outermost first.
};

// The payload of a Load or Index is one of the accesses, of a Reduce one of the reductions, and of a Parameter a
// buffer. A Reduce binds its variables in its one operand.
struct Expressions {
  ir::ScalarGraph scalars;
  std::vector<Access> accesses;
  std::vector<Reduction> reductions;
  std::vector<std::int64_t> extents;  // Of each variable. One whose extent is 1 is always 0, and has no loop.
  std::vector<int> depths;
};

struct Loop;

struct Statement {
  enum class Kind : std::uint8_t {
    Compute,     // `value`, from its operands
    Fetch,       // `value`, from `access`
    Store,       // `value`, to `access`
    Prefetch,    // `access` will soon be fetched
    Start,       // the Reduce `value`, whose accumulator has `width` lanes of `dtype`
    Accumulate,  // its operand into it
    Finish,      // it, combining the lanes if its own loop made them
    Loop,
  };

  Kind kind;
  ir::ScalarId value = ir::kNoScalar;
  Access access;
  rt::DType dtype{};
  int width = 1;
  bool isStreaming = false;  // Of a store: bypass the caches.
  std::unique_ptr<Loop> loop;
};

using Statements = std::vector<Statement>;

struct Loop {
  std::int64_t trips() const { return (extent + width - 1) / width; }

  Variable variable;
  std::int64_t extent;
  int width = 1;            // Iterations done at once, as the lanes of vectors. The last trip may be masked.
  bool isParallel = false;  // Each thread is given a range of its trips.
  Statements body;
};

struct Nest {
  std::shared_ptr<const Expressions> expressions;
  Statements body;
  std::int64_t parallelExtent = 1;
  int parallelWidth = 1;
  std::int64_t iterations = 1;  // Of the innermost loop that has most.
  std::int64_t work = 0;        // Roughly, the scalar operations in it.
};

struct Kernel {
  std::vector<Buffer> buffers;  // The group's operands, then its results, then the rest.
  std::vector<Nest> nests;
  Symbols symbols;  // They may be factors of any extent, count or coefficient, but not of an address's constant.
};

// The most buffers and symbols that a kernel has together.
inline constexpr std::size_t kMostSlots = 256;

// A float32 sum of more terms than this in one lane accumulates in float64.
inline constexpr std::int64_t kLongestNarrowSum = 512;

// In the terms that every printer uses: `i0` is a variable, `n0` a symbol and `in0` a buffer.
std::string spell(std::int64_t number, const Symbols& symbols);
std::string spell(const Affine& affine, const Expressions& expressions, const Symbols& symbols);
std::string nameOfBuffer(const Kernel& kernel, std::size_t buffer);

// Complete: equal text means equal code.
std::string print(const Kernel& kernel);

}  // namespace taper::fuser
