// What libFuzzer calls. A changed byte nearly always makes a syntax error, so most of the mutations of a program move
// whole words and lines instead, and reach the checker.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>

#include "test/fuzz/parsers/target.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);
int LLVMFuzzerInitialize(const int* argc, char*** argv);
int LLVMFuzzerTestOneInput(const char* data, std::size_t size);
std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed);
}
// NOLINTEND(readability-identifier-naming)

namespace {

using Pieces = std::vector<std::string_view>;

taper::fuzz::Target target = nullptr;

Pieces runsOf(std::string_view text, bool (*belongs)(char)) {
  Pieces runs;
  for (const char* at = text.begin(); (at = std::find_if(at, text.end(), belongs)) != text.end();) {
    const char* const end = std::find_if_not(at, text.end(), belongs);
    runs.emplace_back(std::exchange(at, end), end);
  }
  return runs;
}

Pieces wordsOf(std::string_view text) {
  return runsOf(text, [](char each) { return std::isalnum(each & 0xFF) != 0 || each == '_'; });
}

// With no indentation, so that each fits in another's place.
Pieces linesOf(std::string_view text) {
  Pieces lines = runsOf(text, [](char each) { return each != '\n'; });
  for (std::string_view& line : lines) line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return lines;
}

// What each pair of brackets holds.
Pieces groupsOf(std::string_view text) {
  Pieces groups;
  std::vector<const char*> open;
  for (const char& each : text) {
    if (each == '(' || each == '[' || each == '{') open.push_back(&each + 1);
    if ((each == ')' || each == ']' || each == '}') && !open.empty())
      groups.emplace_back(open.back(), &each), open.pop_back();
  }
  return groups;
}

// Puts a piece of `donor` in the place of a piece of `text`.
std::string transplant(std::string_view text, std::string_view donor, std::minstd_rand& random) {
  constexpr std::array kCuts{wordsOf, wordsOf, linesOf, groupsOf};
  const auto cut = kCuts[random() % kCuts.size()];
  const Pieces places = cut(text);
  const Pieces pieces = (random() % 4 == 0 ? groupsOf : cut)(donor);
  std::string result(text);
  if (places.empty() || pieces.empty()) return result;
  const std::string_view place = places[random() % places.size()];
  return result.replace(place.data() - text.data(), place.size(), pieces[random() % pieces.size()]);
}

}  // namespace

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  target = taper::fuzz::targetFor(*argc > 1 ? (*argv)[1] : "");
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  taper::fuzz::run(target, {data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  using namespace taper::fuzz;
  std::minstd_rand random(seed);
  const bool isCode = target == checkSource || target == parseIr || target == loadModel;
  if (!isCode || random() % 4 == 0) return LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(data), size, room);
  static std::array<std::string, 64> earlier;
  const std::string_view text(data, size);
  if (random() % 16 == 0) earlier[random() % earlier.size()] = text;
  const std::string result = transplant(text, random() % 2 == 0 ? text : earlier[random() % earlier.size()], random);
  return result.copy(data, room);
}
