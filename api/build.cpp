#include <filesystem>

#include "api/programs.h"

namespace taper {

Outcome build(const Source& source, const std::string& output, const std::string& entry) {
  return api::callCatching([&]() -> Outcome {
    if (std::error_code absent; std::filesystem::equivalent(output, source.path, absent))
      api::misused(fmt::format("the bundle would overwrite the program, {}", source.path));
    Source whole = source;
    whole.text = api::readSource(source) + (entry.empty() ? "" : fmt::format("\n_entry_ = {}\n", entry));
    try {
      const Model module = Model::compileFile(whole);
      const Value chosen = entry.empty() ? Value(module) : module.get("_entry_");
      if (chosen.kind() != Value::Kind::Model)
        api::misused(fmt::format("the entry '{}' is data, with nothing to call", entry));
      chosen.as<Model>().save(output);
    } catch (const Error& error) {
      return {1, "", fmt::format("{}\n", error.what())};
    }
    return {};
  });
}

}  // namespace taper
