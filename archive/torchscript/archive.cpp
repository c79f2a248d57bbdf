#include "archive/torchscript/archive.h"

#include <charconv>

#include "archive/torchscript/translate.h"
#include "runtime/error.h"
#include "runtime/sequences.h"

namespace taper::archive::torchscript {
namespace {

constexpr std::string_view kExtra = "extra/";

zip::Reader open(const std::string& path, const Content& content) {
  const auto refuse = [&](std::string_view why) {
    rt::raise(rt::ErrorKind::RuntimeError, "{} is not a TorchScript archive: {}", path, why);
  };
  const Format format = formatOf(content);
  if (format == Format::Unknown) refuse(content.bytes.empty() ? "it is empty" : "it is not a zip file");
  if (format == Format::Safetensors) refuse("read it with safetensors.torch.load_file");
  if (format == Format::OldCheckpoint) refuse("read it with torch.load");
  zip::Reader zip(path, content);
  if (zip.has("model.json")) refuse("it has the format from before PyTorch 1.3");
  if (!isArchive(zip)) refuse("its record 'constants.pkl' is missing. If torch.save wrote it, read it with torch.load");
  return zip;
}

int versionOf(zip::Reader& zip) {
  const std::string_view record = zip.has(".data/version") ? ".data/version" : "version";
  const std::string text = zip.text(record);
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version <= 0) zip.fail(record, "does not hold a format version");
  if (version > kNewestVersion)
    zip.fail(record,
             fmt::format("gives the format version {}, but Taper reads only up to {}", version, kNewestVersion));
  return version;
}

}  // namespace

std::map<std::string, std::string> extraFilesIn(const std::string& path, const Content& content) {
  zip::Reader zip(path, content);
  std::map<std::string, std::string> files;
  for (const auto& [name, record] : zip.records()) {
    if (name.starts_with(kExtra)) files[name.substr(kExtra.size())] = zip.text(name);
  }
  return files;
}

Archive::Archive(const std::string& path, const Content& content)
    : zip_(open(path, content)), version_(versionOf(zip_)), code_(zip_) {}

std::vector<rt::Value> Archive::readConstants(pickle::Objects& objects) {
  const rt::Value constants = readPickle(zip_, "constants", objects, Loading::Mapped);
  if (!constants.is(rt::Tag::Tuple)) zip_.fail("constants.pkl", "does not hold a tuple");
  return rt::itemsOf(constants);
}

Archive::Translation Archive::translate(const Library& library, const std::vector<rt::Value>& constants) {
  Output out(zip_, code_, library, version_, constants);
  torchscript::translate(out);
  std::set<std::string> unsupported = std::move(out.unsupported);
  return {std::move(out).finish(), std::move(unsupported)};
}

rt::Value Archive::readData(pickle::Objects& objects) { return readPickle(zip_, "data", objects, Loading::Mapped); }

std::string Archive::extraFile(std::string_view name) {
  const std::string record = fmt::format("{}{}", kExtra, name);
  return zip_.has(record) ? zip_.text(record) : "";
}

}  // namespace taper::archive::torchscript
