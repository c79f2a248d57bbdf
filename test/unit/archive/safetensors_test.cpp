#include "archive/safetensors.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "runtime/error.h"
#include "runtime/repr.h"

namespace taper::archive {
namespace {

NamedTensors load(const std::string& path) { return readSafetensors(path, Content::ofFile(path)); }

void save(const std::string& path, const NamedTensors& tensors) {
  replaceFile(path, [&](const Sink& sink) { writeSafetensors(tensors, {}, sink); });
}

class Safetensors : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  void write(const std::string& header, const std::string& data) const {
    const std::uint64_t length = header.size();
    std::ofstream(path, std::ios::binary)
        << std::string(reinterpret_cast<const char*>(&length), sizeof length) << header << data;
  }

  // The name of the error, if loading raises one.
  std::string_view failure() const {
    return rt::guarded([&] { load(path); }) ? "" : rt::errorName(rt::takePending().kind);
  }

  const std::string path = testing::TempDir() + "taper_" + std::to_string(getpid()) + ".safetensors";
};

TEST_F(Safetensors, ReadsWhatTheFormatSpecifiesAndWhatItWrote) {
  write(R"({"__metadata__":{"k":"v"},"b":{"dtype":"I16","shape":[1,2],"data_offsets":[1,5]},)"
        R"("a":{"dtype":"BOOL","shape":[],"data_offsets":[0,1]}})",
        "\x07\x01\x02\xFF\xFF");
  save(path, load(path));
  const NamedTensors tensors = load(path);
  ASSERT_EQ(tensors.size(), 2);
  EXPECT_EQ(tensors[0].first + " " + rt::repr(tensors[0].second), "b tensor([[513,  -1]], dtype=torch.int16)");
  EXPECT_EQ(tensors[1].first + " " + rt::repr(tensors[1].second), "a tensor(True)");
}

TEST_F(Safetensors, RefusesMalformedFiles) {
  EXPECT_EQ(failure(), "FileNotFoundError");
  for (const std::string& header : std::initializer_list<std::string>{
           "",
           "[]",
           R"({"a":1})",
           std::string(100000, '['),
           R"({"a":{"dtype":"U8","shape":[5],"data_offsets":[0,5]}})",
           R"({"a":{"dtype":"U8","shape":[3],"data_offsets":[0,4]}})",
           R"({"a":{"dtype":"U8","shape":[-4],"data_offsets":[0,4]}})",
           R"({"a":{"dtype":"U8","shape":[3],"data_offsets":[1,4]}})",
           R"({"a":{"dtype":"U8","shape":[1000000000000],"data_offsets":[0,1000000000000]}})",
       }) {
    write(header, "data");
    EXPECT_EQ(failure(), "ValueError") << header.substr(0, 80);
  }
}

TEST_F(Safetensors, AFailedSaveLeavesTheOldFile) {
  write(R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,4]}})", "data");
  const NamedTensors strided{{"a", load(path)[0].second->view({2}, {2})}};
  EXPECT_THROW(save(path, strided), rt::Error);
  EXPECT_EQ(load(path)[0].second->layout.count(), 4);
}

}  // namespace
}  // namespace taper::archive
