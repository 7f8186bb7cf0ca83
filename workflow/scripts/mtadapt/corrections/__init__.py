"""Teaching a system: what people corrected holds at once, and the model learns it."""
