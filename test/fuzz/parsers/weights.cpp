// The formats that hold data and no code: pickles and safetensors.
#include "archive/pickle/reader.h"
#include "archive/safetensors.h"
#include "archive/survey.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "test/fuzz/parsers/target.h"

namespace taper::fuzz {
namespace {

constexpr std::int64_t kLargestStorage = 1 << 16;

// Accepts any class whose name is an archive's.
class AnyObjects final : public archive::pickle::Objects {
 public:
  rt::Value allocate(std::string_view type) override {
    return type.starts_with("__torch__") ? survey.makeRecord(std::string(type), true, {}) : rt::Value();
  }
  void restore(const rt::Value& object, const rt::Value& state) override {
    object.as<archive::Survey::Record>().state = state;
  }

  archive::Survey survey;
};

rt::Storage zerosFor(const archive::pickle::StorageId& id) {
  if (id.bytes > kLargestStorage) rt::raise(rt::ErrorKind::RuntimeError, "there is no such storage");
  return archive::copyToStorage(std::vector<std::byte>(id.bytes));
}

}  // namespace

void readPickle(std::string_view input) {
  AnyObjects objects;
  succeeds([&] { objects.survey.add("", archive::pickle::read(input, "input", zerosFor, objects)); });
}

// What it accepts must survive being written and read again.
void readSafetensors(std::string_view input) {
  const auto read = [](std::string bytes) {
    return archive::readSafetensors("input", archive::Content::ofBytes(std::move(bytes)));
  };
  const auto written = [](const archive::NamedTensors& tensors) {
    return archive::collect([&](const archive::Sink& sink) { archive::writeSafetensors(tensors, {}, sink); });
  };
  archive::NamedTensors tensors;
  if (!succeeds([&] { tensors = read(std::string(input)); })) return;
  const std::string bytes = written(tensors);
  if (written(read(bytes)) != bytes) fail("a file changes when it is read and written again");
}

}  // namespace taper::fuzz
