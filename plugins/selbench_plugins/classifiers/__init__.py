"""Classifiers. A module that starts with _ holds kernels or shared parts."""
