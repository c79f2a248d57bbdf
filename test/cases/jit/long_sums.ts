# Long float32 sums keep their accuracy, along rows, down columns and across threads.
# tolerance: 1e-5
import torch


def sums(x):
    y = x * 1
    return y.sum(), y.sum(0)[0], y.t().sum(1)[1], (y + 1).mean()


for threads in [1, 3]:
    torch.set_num_threads(threads)
    for rows in [1_000_000, 999_983]:
        print([total.item() for total in sums(torch.full((rows, 20), 0.1))])
