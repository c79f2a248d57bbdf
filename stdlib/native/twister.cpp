// The Mersenne Twister behind `random`. A state is a list of 624 words and then the position of the next, which is
// what `getstate` shows; std::mt19937 has no way to be given one, nor Python's seeding from a key of any length.
#include <array>
#include <bit>
#include <random>

#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/sequences.h"
#include "runtime/sha512.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using Word = std::uint32_t;
using Engine = std::mt19937;

constexpr Int kWords = Engine::state_size;
constexpr Int kShift = Engine::shift_size;

// The key's least significant word is first.
rt::Ref<rt::List> stateFromKey(std::vector<Word> key) {
  while (key.size() > 1 && key.back() == 0) key.pop_back();
  std::array<Word, kWords> words{19650218};
  const auto spread = [&](Word at, Word factor) { return (words[at - 1] ^ words[at - 1] >> 30) * factor; };
  for (Word at = 1; at < kWords; ++at) words[at] = spread(at, Engine::initialization_multiplier) + at;

  Word at = 1;
  const auto stir = [&](Word factor, Word addend) {
    words[at] = (words[at] ^ spread(at, factor)) + addend;
    if (++at < kWords) return;
    words.front() = words.back();
    at = 1;
  };
  for (std::size_t step = 0; step < std::max(words.size(), key.size()); ++step) {
    stir(1664525, key[step % key.size()] + static_cast<Word>(step % key.size()));
  }
  for (Int step = 1; step < kWords; ++step) stir(1566083941, -at);
  words.front() = 0x80000000;

  rt::Ref<rt::List> state = rt::List::make();
  for (const Word word : words) state->append(rt::Value::ofInt(word));
  state->append(rt::Value::ofInt(kWords));
  return state;
}

// The text and then its digest, read as one big-endian number.
std::vector<Word> keyFromText(std::string_view text) {
  const std::string bytes = std::string(text) + rt::sha512(text);
  std::vector<Word> key((bytes.size() + 3) / 4);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    key[i / 4] |= Word{static_cast<unsigned char>(bytes[bytes.size() - 1 - i])} << (i % 4 * 8);
  }
  return key;
}

Word wordAt(const rt::List& state, Int index) { return static_cast<Word>(state.at(index).asInt()); }

void twist(rt::List& state) {
  for (Int i = 0; i < kWords; ++i) {
    const Word joined = (wordAt(state, i) & 0x80000000) | (wordAt(state, (i + 1) % kWords) & 0x7FFFFFFF);
    const Word mixed = joined >> 1 ^ (joined & 1) * static_cast<Word>(Engine::xor_mask);
    state.set(i, rt::Value::ofInt(wordAt(state, (i + kShift) % kWords) ^ mixed));
  }
}

Word nextWord(rt::List& state) {
  if (state.size() != kWords + 1) rt::raise(rt::ErrorKind::ValueError, "state vector is the wrong size");
  Int position = wordAt(state, kWords);
  if (position >= kWords) {
    twist(state);
    position = 0;
  }
  state.set(kWords, rt::Value::ofInt(position + 1));
  Word word = wordAt(state, position);
  word ^= word >> Engine::tempering_u;
  word ^= word << Engine::tempering_s & Engine::tempering_b;
  word ^= word << Engine::tempering_t & Engine::tempering_c;
  return word ^ word >> Engine::tempering_l;
}

double nextFraction(rt::List& state) {
  const Int high = nextWord(state) >> 5;
  return static_cast<double>(high << 26 | nextWord(state) >> 6) * 0x1p-53;
}

// From 1 to 63 of them.
Int nextBits(rt::List& state, Int count) {
  const Int low = nextWord(state);
  return count <= 32 ? low >> (32 - count) : low | Int{nextWord(state) >> (64 - count)} << 32;
}

Int nextBelow(rt::List& state, Int limit) {
  if (limit <= 0) rt::raise(rt::ErrorKind::ValueError, "empty range for randrange()");
  const Int count = std::bit_width(static_cast<std::uint64_t>(limit));
  while (true) {
    if (const Int drawn = nextBits(state, count); drawn < limit) return drawn;
  }
}

}  // namespace

void addTwisterBindings(ir::Registry& ops) {
  constexpr ir::Effects kDraws = ir::kReads | ir::kWrites | ir::kRaises;
  define(ops, "twister.from_bits(seed: int) -> list[int]", ir::kAllocates,
         [](Int seed) { return stateFromKey({static_cast<Word>(seed), static_cast<Word>(seed >> 32)}); });
  define(ops, "twister.from_text(seed: str | bytes | bytearray) -> list[int]", ir::kAllocates,
         [](const rt::Value& seed) {
           return stateFromKey(keyFromText(rt::isBinary(seed) ? seed.as<rt::Bytes>().data : rt::textOf(seed)));
         });
  define(ops, "twister.from_entropy() -> list[int]", ir::kAllocates | ir::kWorld | ir::kRaises, [] {
    std::random_device device;
    return stateFromKey({device(), device(), device(), device()});
  });
  define(ops, "twister.word(state: list[T]) -> int", kDraws, [](rt::List& state) { return nextWord(state); });
  define(ops, "twister.fraction(state: list[T]) -> float", kDraws, [](rt::List& state) { return nextFraction(state); });
  define(ops, "twister.below(state: list[T], limit: int) -> int", kDraws,
         [](rt::List& state, Int limit) { return nextBelow(state, limit); });
}

}  // namespace taper::stdlib
