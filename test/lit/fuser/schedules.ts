# DEFINE: %{loops} = env TAPER_MAX_ISA=sse2 taper opt %s --emit=loops --entry
import torch


# The exponentials are computed once, and kept in a row for the last pass.
# RUN: %{loops} rows --input 'float32[100,64]' | FileCheck %s --check-prefix=ROWS
# ROWS:      parallel for i0 < 100
# ROWS:        starts at -inf
# ROWS:        starts at 0
# ROWS:          scale
# ROWS:          row{{[0-9]}}[i1] =
# ROWS-NOT:    {{scale|nest}}
# ROWS:          = row{{[0-9]}}[i1]
def rows(x):
    return x.softmax(-1)


# The means are not recomputed for each row: an earlier nest stores them, with vectors across the columns.
# RUN: %{loops} columns --input 'float32[100,64]' | FileCheck %s --check-prefix=COLUMNS
# COLUMNS:      nest
# COLUMNS-NEXT:   parallel for i0 < 64 by vectors
# COLUMNS-NEXT:     starts at 0
# COLUMNS:          temporary{{[0-9]}}[i0] =
# COLUMNS:        parallel for i0 < 100
def columns(x):
    return x - x.mean(0)


# The halves share one loop, which has no test in it.
# RUN: %{loops} swap --input 'float32[100,64]' | FileCheck %s --check-prefix=SWAP --implicit-check-not=select
# SWAP:     for i1 < 32
# SWAP-NOT: for
# SWAP:       out1[64*i0 + i1] =
# SWAP-NOT: for
# SWAP:       out1[64*i0 + i1 + 32] =
def swap(x):
    return torch.cat([-x[:, 32:], x[:, :32]], 1) * x


# Contiguous dimensions become one loop.
# RUN: %{loops} flat --input 'float32[10,7,3]' | FileCheck %s --check-prefix=FLAT
# FLAT:      nest
# FLAT-NEXT:   for i2 < 210 by vectors
def flat(x):
    return (x + 1).reshape(10, 7, 3) * 2


# A reduction to one number is shared out among threads, and then their parts are combined.
# RUN: %{loops} total --input 'float32[1048576]' | FileCheck %s --check-prefix=TOTAL
# TOTAL:      nest
# TOTAL-NEXT:   parallel for i0 < 256
# TOTAL:      nest
def total(x):
    return (x * x).sum()
