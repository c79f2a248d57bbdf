// The state that a program keeps in its thread's variables. An instance that moves between threads takes it along.
#pragma once

#include "runtime/collector.h"
#include "runtime/tensor/print.h"
#include "runtime/tensor/random.h"

namespace taper::rt {

struct Ambient {
  // Doing this twice puts everything back.
  void swapWithThread();

  CollectorState collector;
  Mode mode;
  PrintOptions printOptions;
  std::unique_ptr<RandomStream> random;
};

}  // namespace taper::rt
