# The GPU's kernels count and shift in `int` on purpose, and their emulation defines CUDA's reserved names.
Checks: >
  bugprone-*, clang-analyzer-core.*, performance-*,
  -bugprone-easily-swappable-parameters, -bugprone-implicit-widening-of-multiplication-result,
  -bugprone-reserved-identifier, -bugprone-signed-bitwise
WarningsAsErrors: "*"
