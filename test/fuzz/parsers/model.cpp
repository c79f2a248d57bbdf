// Archives, bundles and checkpoints: inspected, loaded and called.
//
// Most changes to a zip file only break its framing. So an input may instead list the records, each after a line
// "@@@ NAME", and is zipped here.
#include "api/programs.h"
#include "archive/bundle/file.h"
#include "archive/describe.h"
#include "archive/zip/writer.h"
#include "ir/graph.h"
#include "test/fuzz/parsers/target.h"

namespace taper::fuzz {
namespace {

constexpr std::string_view kMark = "\n@@@ ";

// Checking `torch` takes far longer than loading a small archive, so one instance loads many.
constexpr int kLoadsPerInstance = 200;
constexpr std::string_view kLoader = R"(
import io
import torch

def call(data: bytes) -> None:
    model = torch.jit.load(io.BytesIO(data), map_location="cpu")
    repr(model)
    model(torch.arange(4.0))

def load(data: bytes) -> None:
    torch.load(io.BytesIO(data))
)";

std::string zipped(std::string_view records) {
  return archive::collect([&](const archive::Sink& sink) {
    archive::zip::Writer zip(sink);
    while (records.starts_with(kMark)) {
      records.remove_prefix(kMark.size());
      const std::string_view record = records.substr(0, records.find(kMark));
      const std::string_view name = record.substr(0, record.find('\n'));
      zip.add("top/" + std::string(name), record.substr(std::min(name.size() + 1, record.size())));
      records.remove_prefix(record.size());
    }
    zip.finish();
  });
}

const Model& loader() {
  static std::optional<Model> model;
  static int loads = 0;
  if (loads++ % kLoadsPerInstance == 0) model = Model::compile(kLoader, confined());
  return *model;
}

bool libraryHas(std::string_view module, std::string_view name) {
  static frontend::Program program(api::optionsFor({}));
  return program.linker().hasFunction(module, name);
}

}  // namespace

void loadModel(std::string_view input) {
  const std::string bytes = input.starts_with(kMark) ? zipped(input) : std::string(input);
  const archive::Content content = archive::Content::ofBytes(bytes);
  std::string description;
  if (!succeeds([&] { description = archive::describe("input", content, libraryHas); })) return;
  succeeds([&] {
    // A bundle is a program, so it gets an instance that cannot reach files.
    if (archive::bundle::isBundle("input", content)) return void(Model::loadBytes(bytes, confined()).call("report"));
    loader().call(description.starts_with("TorchScript") ? "call" : "load", Bytes{bytes});
  });
}

}  // namespace taper::fuzz
