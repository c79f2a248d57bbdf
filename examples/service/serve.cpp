// Calls one model from several threads, each on a clone of its own, and prints what the first call gave.
//
//   serve MODEL [--method NAME] [--threads N] [--calls N] [ARGUMENT...]
//
// An argument is a number, a text, or a tensor such as float32[1,3,8,8]. Its elements are 0, 1, ... 6, 0, 1, ... in
// sevenths or, for int64, as they are. With float32[1,3,8,8]=FILE they are the bytes of that file.
#include <taper/taper.h>

#include <fstream>
#include <future>
#include <iostream>
#include <regex>
#include <sstream>

namespace {

template <typename Element>
taper::Tensor makeTensor(const std::vector<std::int64_t>& shape, const std::string& path) {
  const taper::Tensor tensor = taper::Tensor::zeros(shape, taper::dtypeOf<Element>());
  const std::span<Element> elements = tensor.elements<Element>();
  for (std::size_t index = 0; index < elements.size(); ++index)
    elements[index] = static_cast<Element>(index % 7) / (std::is_integral_v<Element> ? 1 : 7);
  const auto bytes = static_cast<std::streamsize>(elements.size_bytes());
  if (!path.empty() && !std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(elements.data()), bytes))
    throw std::runtime_error("cannot read " + std::to_string(bytes) + " bytes from " + path);
  return tensor;
}

taper::Value parseArgument(const std::string& text) {
  std::smatch parts;
  if (std::regex_match(text, std::regex(R"(-?\d+)"))) return std::stoll(text);
  if (std::regex_match(text, std::regex(R"(-?\d*\.\d+)"))) return std::stod(text);
  if (!std::regex_match(text, parts, std::regex(R"((float32|int64)\[([\d,]*)\](?:=(.+))?)"))) return text;
  std::vector<std::int64_t> shape;
  std::istringstream sizes(parts[2]);
  for (std::string size; std::getline(sizes, size, ',');) shape.push_back(std::stoll(size));
  return parts[1] == "int64" ? makeTensor<std::int64_t>(shape, parts[3]) : makeTensor<float>(shape, parts[3]);
}

struct Request {
  std::string path;
  std::string method;
  int threads = 4;
  int calls = 10;
  std::vector<std::string> arguments;
};

Request parseRequest(const std::vector<std::string>& words) {
  Request request{words.at(0), "", 4, 10, {}};
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at] == "--method") {
      request.method = words.at(++at);
    } else if (words[at] == "--threads" || words[at] == "--calls") {
      int& count = words[at] == "--threads" ? request.threads : request.calls;
      count = std::max(std::stoi(words.at(++at)), 1);
    } else {
      request.arguments.push_back(words[at]);
    }
  }
  return request;
}

taper::Value work(const taper::Model& model, const Request& request) {
  taper::List arguments;
  for (const std::string& text : request.arguments) arguments.push_back(parseArgument(text));
  const taper::Value first = model.invoke(request.method, arguments);
  for (int call = 1; call < request.calls; ++call) model.invoke(request.method, arguments);
  return first;
}

void serve(const Request& request) {
  const taper::Model model = taper::Model::load(request.path, {.threads = 1, .timeout = std::chrono::minutes(1)});
  std::vector<std::future<taper::Value>> results;
  results.reserve(request.threads);
  for (int thread = 0; thread < request.threads; ++thread)
    results.push_back(std::async(std::launch::async, work, model.clone(), request));
  for (std::future<taper::Value>& result : results) {
    const taper::Value value = result.get();
    if (&result == results.data()) std::cout << value.toString() << '\n';
  }
  std::cerr << request.threads << " threads made " << request.calls << " calls each\n";
}

}  // namespace

int main(int count, char** words) {
  if (count < 2) {
    std::cerr << "usage: serve MODEL [--method NAME] [--threads N] [--calls N] [ARGUMENT...]\n";
    return 2;
  }
  try {
    serve(parseRequest({words + 1, words + count}));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
