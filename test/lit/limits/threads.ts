# With no room for all the threads that were asked for, a loop runs on those that can start.
# REQUIRES: address-limit
# RUN: ulimit -s 8192 && ulimit -v 2000000
# RUN: timeout 300 taper run %s | FileCheck %s --match-full-lines
import torch

torch.set_num_threads(1000)
# CHECK: 33554432 True
print(int(torch.ones(2**25, dtype=torch.int8).sum()), torch.get_num_threads() < 1000)
