"""The cluster model: trees that grow by attachment to clusters of random mass."""
