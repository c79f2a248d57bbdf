#include "archive/bundle/file.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "archive/zip/reader.h"
#include "archive/zip/writer.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::archive::bundle {
namespace {

using nlohmann::json;

constexpr std::string_view kFolder = "bundle/";
constexpr std::string_view kVersionRecord = "taper-bundle";
constexpr std::string_view kManifest = "manifest.json";
constexpr std::string_view kExtra = "extra/";

std::string codeRecord(std::size_t number, bool isArchive) {
  return fmt::format("code/{}.{}", number, isArchive ? "zip" : "ts");
}

// JSON has only Unicode text and finite numbers.
json encodeText(const std::string& text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; }) ||
      rt::decodeLeniently(text)->view() == text)
    return text;
  std::string digits;
  for (const char byte : text) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return {{"hex", digits}};
}

json encode(const Item& item) {
  if (const auto* text = std::get_if<std::string>(&item)) return encodeText(*text);
  if (const auto* reference = std::get_if<Reference>(&item)) return json::array({reference->node});
  if (const auto* integer = std::get_if<std::int64_t>(&item)) return *integer;
  if (const auto* truth = std::get_if<bool>(&item)) return *truth;
  const auto* number = std::get_if<double>(&item);
  if (!number) return nullptr;
  return std::isfinite(*number) ? json(*number)
                                : json{{"float", std::isnan(*number) ? "nan"
                                                 : *number > 0       ? "inf"
                                                                     : "-inf"}};
}

[[noreturn]] void malformed(const char* problem) { throw std::invalid_argument(problem); }

const json::array_t& listIn(const json& value) {
  if (!value.is_array()) malformed("a list is expected");
  return value.get_ref<const json::array_t&>();
}

std::string decodeDigits(const std::string& digits) {
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    unsigned byte = 0;
    const char* const end = digits.data() + std::min(at + 2, digits.size());
    if (std::from_chars(digits.data() + at, end, byte, 16).ptr != digits.data() + at + 2) malformed("bad hex digits");
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Item decode(const json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX) malformed("an int has more than 64 bits");
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) {
    if (!value.at(0).is_number_unsigned()) malformed("a reference is not a node's number");
    return Reference{value.at(0).get<std::size_t>()};
  }
  if (value.contains("hex")) return decodeDigits(value.at("hex").get<std::string>());
  const std::string name = value.at("float").get<std::string>();
  if (name != "nan" && name != "inf" && name != "-inf") malformed("a float has an unknown name");
  return std::strtod(name.c_str(), nullptr);
}

json encode(const Module& module) {
  if (module.archiveConstants) {
    json constants = json::array();
    for (const std::optional<std::int64_t>& each : *module.archiveConstants)
      constants.push_back(each ? json(*each) : json());
    return {{"archive", std::move(constants)}};
  }
  json variables = json::object();
  for (const auto& [name, item] : module.variables) variables[name] = encode(item);
  return {{"name", module.name},
          {"path", module.path},
          {"space", module.space},
          {"variables", std::move(variables)},
          {"absent", module.absences}};
}

Module decodeModule(const json& fields) {
  Module module;
  if (fields.contains("archive")) {
    auto& constants = module.archiveConstants.emplace();
    for (const json& each : listIn(fields.at("archive"))) {
      const Item item = decode(each);
      constants.push_back(std::holds_alternative<std::int64_t>(item) ? std::optional(std::get<std::int64_t>(item))
                                                                     : std::nullopt);
    }
    return module;
  }
  fields.at("name").get_to(module.name);
  fields.at("path").get_to(module.path);
  module.space = static_cast<std::int64_t>(fields.at("space").get<std::uint64_t>());
  fields.at("absent").get_to(module.absences);
  for (const auto& [name, value] : fields.at("variables").get_ref<const json::object_t&>())
    module.variables.emplace_back(name, decode(value));
  return module;
}

void decodeManifest(const json& manifest, Image& image) {
  for (const json& module : listIn(manifest.at("modules"))) image.modules.push_back(decodeModule(module));
  for (const json& each : listIn(manifest.at("nodes"))) {
    if (listIn(each).empty()) malformed("a node has no kind");
    Node& node = image.nodes.emplace_back(Node{each.front().get<std::string>()});
    std::transform(each.begin() + 1, each.end(), std::back_inserter(node.parts), decode);
  }
  image.root = decode(manifest.at("root"));
}

void checkVersion(zip::Reader& zip) {
  const std::string text = zip.text(kVersionRecord);
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version <= 0) zip.fail(kVersionRecord, "does not hold a format version");
  if (version > kVersion) {
    zip.fail(
        kVersionRecord,
        fmt::format("gives the bundle format version {}, but this Taper reads only up to version {}. Upgrade Taper",
                    version, kVersion));
  }
}

}  // namespace

bool isBundle(const std::string& path, const Content& content) {
  return zip::isZip(content) && zip::Reader(path, content).has(kVersionRecord);
}

Image read(const std::string& path, const Content& content) {
  zip::Reader zip(path, content);
  checkVersion(zip);
  Image image{.path = path};
  try {
    decodeManifest(json::parse(zip.text(kManifest)), image);
  } catch (const json::exception& error) {
    zip.fail(kManifest, fmt::format("is malformed: {}", rt::decodeLeniently(error.what())->view()));
  } catch (const std::invalid_argument& error) {
    zip.fail(kManifest, fmt::format("is malformed: {}", error.what()));
  }
  for (std::size_t number = 0; Module & module : image.modules)
    module.text = zip.text(codeRecord(number++, module.archiveConstants.has_value()));
  for (std::string name; zip.has(name = fmt::format("data/{}", image.storages.size()));)
    image.storages.push_back(storageOn(zip.data(name), rt::DType::Complex128));
  for (const auto& [name, record] : zip.records()) {
    if (name.starts_with(kExtra)) image.extraFiles[name.substr(kExtra.size())] = zip.text(name);
  }
  return image;
}

void write(const Image& image, const Sink& sink) {
  zip::Writer zip(sink);
  const auto add = [&](std::string_view name, std::string_view bytes) {
    zip.add(fmt::format("{}{}", kFolder, name), bytes);
  };
  json manifest{{"modules", json::array()}, {"nodes", json::array()}, {"root", encode(image.root)}};
  for (const Module& module : image.modules) manifest["modules"].push_back(encode(module));
  for (json& nodes = manifest["nodes"]; const Node& node : image.nodes) {
    json& parts = nodes.emplace_back(json::array({node.kind}));
    for (const Item& part : node.parts) parts.push_back(encode(part));
  }
  add(kVersionRecord, fmt::format("{}\n", kVersion));
  add(kManifest, manifest.dump(-1, ' ', false, json::error_handler_t::replace));
  for (std::size_t number = 0; const Module& module : image.modules)
    add(codeRecord(number++, module.archiveConstants.has_value()), module.text);
  for (const auto& [name, bytes] : image.extraFiles) add(fmt::format("{}{}", kExtra, name), bytes);
  for (std::size_t number = 0; const rt::Storage& storage : image.storages) {
    const rt::Storage near = storage.on(rt::Device::Cpu);
    add(fmt::format("data/{}", number++), {reinterpret_cast<const char*>(near.data()), near.size()});
  }
  zip.finish();
}

}  // namespace taper::archive::bundle
