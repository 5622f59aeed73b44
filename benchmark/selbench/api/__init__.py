"""What a plugin sees: components, options, the data set, errors and kernels."""
