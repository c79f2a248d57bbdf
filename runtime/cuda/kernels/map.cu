// One pointwise operator. Defined before it: `Compute`, `kArity` and `formula`.

inline Compute operandAt(const MapArguments::Input& input, Long at) {
  if (!input.data) return reinterpret<Compute>(input.bits);
  const Compute value = load<Compute>(input.data, input.dtype, at);
  if (input.roundedTo == input.dtype) return value;
  return withElementType(input.roundedTo, [&](auto zero) { return convert<Compute>(convert<decltype(zero)>(value)); });
}

TAPER_KERNEL(map, MapArguments) {
  forEach(given.walk.count, [&](Long at) {
    const Offsets<4> offsets(given.walk, at);
    Compute operands[3] = {};
#pragma unroll
    for (int index = 0; index < kArity; ++index)
      operands[index] = operandAt(given.inputs[index], offsets.of[index + 1]);
    store(given.output, given.outputType, offsets.of[0], formula(operands[0], operands[1], operands[2]));
  });
}
