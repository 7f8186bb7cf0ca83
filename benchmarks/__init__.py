"""Speed and memory. `make bench` compares each stage with a peer."""
