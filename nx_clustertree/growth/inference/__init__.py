"""The likelihood of the cluster model, and its fit."""
