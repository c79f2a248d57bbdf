// A target gives arbitrary bytes to one of Taper's parsers. It may refuse them with an error, but nothing else may go
// wrong: no crash, hang, leak or internal error.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "taper/taper.h"

namespace taper::fuzz {

using Target = void (*)(std::string_view input);

void checkSource(std::string_view input);
void parseIr(std::string_view input);
void readPickle(std::string_view input);
void loadModel(std::string_view input);
void readSafetensors(std::string_view input);
void applyFormat(std::string_view input);
void readText(std::string_view input);

// Ends the process if `argument` is not --target=NAME.
Target targetFor(std::string_view argument);

// Runs a target on the deep stack, as Taper runs its parsers.
void run(Target target, std::string_view input);

[[noreturn]] void fail(std::string_view problem);

// False if `body` raised an error that bad input may cause. Any other ends the process.
bool succeeds(const std::function<void()>& body);

// For a script that handles the input: interpreted, quiet, and with limits on its time and memory.
ModelOptions confined();

// Calls the function of `script` that the input's first line names, with the rest as bytes.
void dispatch(const Model& script, std::string_view input);

}  // namespace taper::fuzz
