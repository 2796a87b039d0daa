"""Training the reader: its examples, the pairs constructed for it, and the fitting of its adapter."""
