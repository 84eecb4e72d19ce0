"""The native engine: weighted sums of small trees, searched by compiled kernels."""
