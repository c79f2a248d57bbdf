// The C++ side of the parity check: parity-host STEM...
//
// Calls STEM.taper on the tensors in STEM.in, and writes those of its result to STEM.out. A tensor there is a line with
// its dtype's number, its rank and its sizes, and then its elements.
#include <taper/taper.h>

#include <fstream>
#include <iostream>

namespace {

using taper::Tensor;
using taper::Value;

std::streamsize bytesOf(const Tensor& tensor) {
  return tensor.count() * static_cast<std::streamsize>(sizeOf(tensor.dtype()));
}

taper::List readTensors(std::istream& in) {
  taper::List tensors;
  for (int dtype = 0, rank = 0; in >> dtype >> rank;) {
    std::vector<std::int64_t> shape(rank);
    for (std::int64_t& size : shape) in >> size;
    const Tensor tensor = Tensor::zeros(shape, static_cast<taper::DType>(dtype));
    in.ignore().read(static_cast<char*>(tensor.address()), bytesOf(tensor));
    tensors.emplace_back(tensor);
  }
  return tensors;
}

void writeTensors(std::ostream& out, const Value& value) {
  if (value.kind() != Value::Kind::Tensor) {
    for (std::size_t index = 0; !value.isNone() && index < value.size(); ++index) writeTensors(out, value[index]);
    return;
  }
  const Tensor tensor = value.as<Tensor>().contiguous();
  out << static_cast<int>(tensor.dtype()) << ' ' << tensor.shape().size();
  for (const std::int64_t size : tensor.shape()) out << ' ' << size;
  (out << '\n').write(static_cast<const char*>(tensor.address()), bytesOf(tensor));
}

Tensor shiftedSquare(const Tensor& x, double shift) {
  std::vector<float> elements = x.toVector<float>();
  for (float& element : elements) element = element * element + static_cast<float>(shift);
  return Tensor::of(std::move(elements), x.shape());
}

}  // namespace

int main(int count, char** words) try {
  taper::registerOperator("parity::shifted_square", shiftedSquare);
  taper::registerOperator("parity::wrong",
                          [](const Tensor& x, double shift) { return shiftedSquare(x, shift + 0.01); });
  for (const std::string& stem : std::vector<std::string>(words + 1, words + count)) {
    std::ifstream in(stem + ".in", std::ios::binary);
    std::ofstream out(stem + ".out", std::ios::binary);
    writeTensors(out, taper::Model::load(stem + ".taper").invoke("", readTensors(in)));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
