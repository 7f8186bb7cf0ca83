"""A Transformer with ON-LSTM layers."""
