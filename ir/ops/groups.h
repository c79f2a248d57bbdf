// The groups of built-in operators, one per file.
#pragma once

namespace taper::ir {

class Registry;

void addNumberOps(Registry& ops);
void addStringOps(Registry& ops);
void addBytesOps(Registry& ops);
void addContainerOps(Registry& ops);
void addObjectOps(Registry& ops);
void addTensorOps(Registry& ops);
void addArithmeticOps(Registry& ops);
void addElementaryOps(Registry& ops);
void addReductionOps(Registry& ops);
void addComplexFormulas(Registry& ops);
void addIndexingOps(Registry& ops);
void addAlgorithmOps(Registry& ops);
void addRecurrenceOps(Registry& ops);
void addRandomOps(Registry& ops);
void addCudaOps(Registry& ops);
void addSettingOps(Registry& ops);
void addTapeOps(Registry& ops);

}  // namespace taper::ir
