"""What several generators need: random data layouts, types and constants."""
