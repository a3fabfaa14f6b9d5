"""Several test folders and the benchmarks share these helpers."""
