"""Running work: progress, threads, worker processes and compiled kernels."""
