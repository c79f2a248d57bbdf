// Dates and times of day, through the C library. Fields are in the order and ranges of Python's `struct_time`.
#include <ctime>
#include <utility>

#include "ir/bind.h"
#include "runtime/sequences.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using rt::ErrorKind;

constexpr Int kFirstYear = 1900;
constexpr std::size_t kFieldCount = 9;

rt::Ref<rt::Tuple> split(std::time_t seconds, bool local) {
  std::tm time{};
  if ((local ? localtime_r(&seconds, &time) : gmtime_r(&seconds, &time)) == nullptr) {
    rt::raise(ErrorKind::OSError, "the year of timestamp {} is out of range", seconds);
  }
  const auto number = rt::Value::ofInt;
  return rt::Tuple::of({number(time.tm_year + kFirstYear), number(time.tm_mon + 1), number(time.tm_mday),
                        number(time.tm_hour), number(time.tm_min), number(time.tm_sec), number((time.tm_wday + 6) % 7),
                        number(time.tm_yday + 1), number(time.tm_isdst), number(time.tm_gmtoff),
                        rt::decodeLeniently(time.tm_zone)});
}

std::tm fromFields(rt::Tuple& fields) {
  if (fields.size != kFieldCount) rt::raise(ErrorKind::TypeError, "a time tuple has {} fields", kFieldCount);
  const auto field = [&](std::size_t index, Int origin = 0) {
    const Int value = fields.items()[index].asInt();
    if (!std::in_range<int>(value) || !std::in_range<int>(value - origin)) {
      rt::raise(ErrorKind::OverflowError, "a field of the time tuple is out of range");
    }
    return static_cast<int>(value - origin);
  };
  std::tm time{};
  time.tm_year = field(0, kFirstYear);
  time.tm_mon = field(1, 1);
  time.tm_mday = field(2);
  time.tm_hour = field(3);
  time.tm_min = field(4);
  time.tm_sec = field(5);
  time.tm_wday = field(6, -1) % 7;
  time.tm_yday = field(7, 1);
  time.tm_isdst = field(8);
  return time;
}

Int join(std::tm time) {
  time.tm_wday = -1;  // Success sets it, whereas a result of -1 is also a valid time.
  const std::time_t seconds = std::mktime(&time);
  if (time.tm_wday < 0) rt::raise(ErrorKind::OverflowError, "mktime argument out of range");
  return seconds;
}

// A zero where counting starts at one stands for the first.
void checkRange(int& field, int first, int last, std::string_view name, bool countsFromOne = false) {
  if (countsFromOne && field == first - 1) field = first;
  if (field < first || field > last) rt::raise(ErrorKind::ValueError, "{} out of range", name);
}

rt::Ref<rt::Str> format(const std::string& pattern, std::tm time, Int offset, const std::string& zone) {
  if (pattern.find('\0') != std::string::npos) rt::raise(ErrorKind::ValueError, "embedded null character");
  checkRange(time.tm_mon, 0, 11, "month", true);
  checkRange(time.tm_mday, 1, 31, "day of month", true);
  checkRange(time.tm_hour, 0, 23, "hour");
  checkRange(time.tm_min, 0, 59, "minute");
  checkRange(time.tm_sec, 0, 61, "seconds");
  checkRange(time.tm_wday, 0, 6, "day of week");
  checkRange(time.tm_yday, 0, 365, "day of year", true);
  time.tm_gmtoff = offset;
  time.tm_zone = zone.empty() ? nullptr : zone.c_str();
  std::string text(1024 + 256 * pattern.size(), '\0');
  text.resize(std::strftime(text.data(), text.size(), pattern.c_str(), &time));
  return rt::decodeLeniently(text);
}

}  // namespace

void addCalendarBindings(ir::Registry& ops) {
  define(ops,
         "calendar.split(seconds: int, local: bool) -> tuple[int, int, int, int, int, int, int, int, int, int, str]",
         kMayFail, [](Int seconds, bool local) { return split(seconds, local); });
  define(ops, "calendar.join(fields: tuple[T, ...]) -> int", kMayFail,
         [](rt::Tuple& fields) { return join(fromFields(fields)); });
  define(ops, "calendar.format(pattern: str, fields: tuple[T, ...], offset: int, zone: str) -> str", kMayFail,
         [](std::string_view pattern, rt::Tuple& fields, Int offset, std::string_view zone) {
           return format(std::string(pattern), fromFields(fields), offset, std::string(zone));
         });
}

}  // namespace taper::stdlib
