"""The distributions of the cluster model, and its limiting degree laws."""
